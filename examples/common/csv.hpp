#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strokecut::app {

/// Reads the rows of RFC 4180 text with any delimiter and any line endings.
class CsvReader {
 public:
  CsvReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

  /// Fills `cells`, trimmed, from the next row that is not blank; false at the end.
  bool next(std::vector<std::string>& cells);

  /// The latest row's number as a spreadsheet shows it.
  [[nodiscard]] int row() const { return row_; }

 private:
  std::string next_cell();
  bool skip(char expected);

  std::string_view rest_;
  char delimiter_;
  int row_ = 0;
};

}  // namespace strokecut::app
