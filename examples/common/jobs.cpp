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

/// A header, and the reader just after it.
struct Start {
  JobColumns columns;
  CsvReader reader;
};

/// Tries each delimiter on the first rows, since titles may come before the header.
Start find_header(std::string_view text) {
  constexpr int most_title_rows = 20;
  std::optional<Start> best;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    CsvReader reader(text, delimiter);
    for (JobColumns::Cells cells; reader.row() < most_title_rows && reader.next(cells);) {
      JobColumns columns(cells);
      const int likeness = columns.likeness_to_header();
      if (likeness == JobColumns::surely_header) {
        return {std::move(columns), reader};
      }
      if (likeness > (best ? best->columns.likeness_to_header() : 0)) {
        best = {std::move(columns), reader};
      }
    }
  }
  require(best.has_value(), "it has no header row with a column \"image\"");
  return std::move(*best);
}

void check_row_count(std::ptrdiff_t rows) {
  if (rows > max_job_rows) {
    throw Error("it is past the limit of " + std::to_string(max_job_rows) + " lines");
  }
}

std::vector<Job> parse_jobs(std::string_view text, const std::filesystem::path& folder) {
  auto [columns, reader] = find_header(text);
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
