#pragma once

// Suites and job lists: CSV files with a row for each image and prompt.

#include <filesystem>
#include <string>
#include <vector>

#include "common/prompt.hpp"

namespace strokecut::app {

/// A spreadsheet's limit. The header and blank rows count.
inline constexpr int max_job_rows = 1'048'576;
inline constexpr int max_job_list_megabytes = 500;

struct Job {
  int row = 0;     ///< As a spreadsheet numbers it.
  std::string id;  ///< Empty if the list gives none.
  std::filesystem::path image;
  std::filesystem::path truth;
  PromptText prompt;
  std::string class_name;  ///< Empty if the list gives none.
  std::string fault;       ///< What is wrong with the row, if anything. It spoils no other row.

  /// Such as `row 7 (cat)`.
  [[nodiscard]] std::string description() const;
};

/// docs/command-line.md lists the columns. Paths are relative to the list.
std::vector<Job> load_jobs(const std::filesystem::path& list);

}  // namespace strokecut::app
