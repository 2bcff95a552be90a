#include "common/jobs.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "common/csv.hpp"
#include "common/job_columns.hpp"
#include "common/text.hpp"
#include "strokecut/io/input.hpp"

namespace strokecut::app {
namespace {

void check_row_count(std::ptrdiff_t rows) {
  if (rows > max_job_rows) {
    throw Error("it is past the limit of " + std::to_string(max_job_rows) + " lines");
  }
}

std::vector<Job> parse_jobs(std::string_view text, const std::filesystem::path& folder) {
  auto header = find_header(text, &JobColumns::likeness_to_header);
  require(header.has_value(), "it has no header row with a column \"image\"");
  auto& [columns, reader] = *header;
  columns.check();
  std::vector<Job> jobs;
  for (JobColumns::Cells cells; reader.next(cells);) {
    check_row_count(reader.row());
    jobs.push_back(columns.job_from(cells, reader.row(), folder));
  }
  require(!jobs.empty(), "it has no rows below the header");
  return jobs;
}

}  // namespace

std::string Job::description() const {
  const std::string name = id.empty() ? image.filename().string() : id;
  return "row " + std::to_string(row) + (name.empty() ? "" : " (" + name + ")");
}

std::vector<Job> load_jobs(const std::filesystem::path& list) {
  std::ptrdiff_t lines = 0;
  const std::string text = load_text(list, max_job_list_megabytes, [&](std::string_view block) {
    check_row_count(lines += std::count(block.begin(), block.end(), '\n'));
  });
  return reading(list, [&] { return parse_jobs(text, list.parent_path()); });
}

}  // namespace strokecut::app
