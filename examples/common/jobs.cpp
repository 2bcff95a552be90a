#include "common/jobs.hpp"

#include <algorithm>
#include <optional>

#include "common/csv.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "strokecut/io/input.hpp"

namespace strokecut::app {
namespace {

using Cells = std::vector<std::string>;

/// Reads on to just after the header: the first row with a cell `image`. Titles may come before.
std::optional<Cells> find_header(CsvReader& reader) {
  constexpr int most_title_rows = 20;
  for (Cells cells; reader.row() < most_title_rows && reader.next(cells);) {
    for (std::string& name : cells) {
      name = lower_case(name);
      std::replace_if(
          name.begin(), name.end(), [](char letter) { return letter == '_' || letter == ' '; },
          '-');
    }
    if (std::count(cells.begin(), cells.end(), "image") > 0) {
      return cells;
    }
  }
  return std::nullopt;
}

bool is_utf8(const std::string& text) {
  try {
    return !Json(text).dump().empty();
  } catch (const Json::type_error&) {
    return false;
  }
}

Job job_from(const Cells& header, const Cells& cells, int row,
             const std::filesystem::path& folder) {
  const auto text = [&](const char* name) {
    const auto column = std::find(header.begin(), header.end(), name);
    if (std::count(column, header.end(), name) > 1) {
      throw Error("it has two columns " + in_quotes(name));
    }
    const auto index = column - header.begin();
    return column != header.end() && index < count_of(cells) ? at(cells, index) : std::string();
  };
  const auto file = [&](const char* name) { return path_within(folder, text(name)); };
  Job job{.row = row,
          .id = text("id"),
          .image = file("image"),
          .truth = file("truth"),
          .prompt = {.box = text("box"),
                     .polygon = text("polygon"),
                     .strokes = {},
                     .trimap = file("trimap"),
                     .labels = file("labels"),
                     .scribbles = file("scribbles"),
                     .seeds = file("seeds"),
                     .from_mask = file("from-mask")},
          .fault = {}};
  for (const auto& [label, name] : {std::pair{foreground, "fg"}, std::pair{background, "bg"}}) {
    if (!text(name).empty()) {
      job.prompt.strokes.emplace_back(label, text(name));
    }
  }
  const auto beyond_header = cells.begin() + smaller(count_of(header), count_of(cells));
  if (std::any_of(beyond_header, cells.end(), [](const auto& cell) { return !cell.empty(); })) {
    job.fault = "it has more cells than the header: put quotes round a cell that holds commas";
  } else if (!is_utf8(job.id) || !is_utf8(text("image"))) {
    job.fault = "it is not UTF-8 text: save the list as UTF-8";
  } else if (job.image.empty()) {
    job.fault = "it names no image";
  }
  return job;
}

void check_row_count(std::ptrdiff_t rows) {
  if (rows > max_job_rows) {
    throw Error("it is past the limit of " + std::to_string(max_job_rows) + " lines");
  }
}

std::vector<Job> parse_jobs(std::string_view text, const std::filesystem::path& folder) {
  for (const char delimiter : {',', ';', '\t', '|'}) {
    CsvReader reader(text, delimiter);
    const std::optional<Cells> header = find_header(reader);
    if (!header) {
      continue;
    }
    std::vector<Job> jobs;
    for (Cells cells; reader.next(cells);) {
      check_row_count(reader.row());
      jobs.push_back(job_from(*header, cells, reader.row(), folder));
    }
    require(!jobs.empty(), "it has no rows below the header");
    return jobs;
  }
  throw Error("it has no header row with a column \"image\"");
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
