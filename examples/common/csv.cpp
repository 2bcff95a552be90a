#include "common/csv.hpp"

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "strokecut/core/error.hpp"

namespace strokecut::app {

bool CsvReader::next(std::vector<std::string>& cells) {
  constexpr std::size_t most_columns = 16'384;  // A spreadsheet's.
  while (!rest_.empty()) {
    ++row_;
    cells.clear();
    do {
      cells.push_back(next_cell());
      if (cells.size() > most_columns) {
        throw Error("row " + std::to_string(row_) + " has more than " +
                    std::to_string(most_columns) + " cells");
      }
    } while (skip(delimiter_));
    skip('\r');
    skip('\n');
    if (std::any_of(cells.begin(), cells.end(), [](const auto& cell) { return !cell.empty(); })) {
      return true;
    }
  }
  return false;
}

std::string CsvReader::next_cell() {
  while (skip(' ')) {
  }
  std::string cell;
  while (skip('"')) {
    const std::size_t closing = rest_.find('"');
    if (closing == std::string_view::npos) {
      throw Error("row " + std::to_string(row_) + " opens a quote that is never closed");
    }
    cell += rest_.substr(0, closing);
    rest_.remove_prefix(closing + 1);
    cell += rest_.starts_with('"') ? "\"" : "";
  }
  const std::array ends = {delimiter_, '\r', '\n'};
  const std::string_view bare = rest_.substr(0, rest_.find_first_of(ends.data(), 0, ends.size()));
  rest_.remove_prefix(bare.size());
  return std::string(trimmed(cell.append(bare)));
}

bool CsvReader::skip(char expected) {
  const bool found = rest_.starts_with(expected);
  rest_.remove_prefix(found ? 1 : 0);
  return found;
}

}  // namespace strokecut::app
