#pragma once

// Masks are mostly long runs of one byte, so a pass over their runs costs far less than a pass over
// their pixels:
//
//   for (const Run run : runs_of(plane.row(y), 0, plane.width())) { ... }

#include <cstdint>
#include <cstring>

namespace strokecut {

/// Where the run of bytes equal to `row[begin]` stops; at most `end`.
inline int end_of_stretch(const std::uint8_t* row, int begin, int end) {
  const std::uint64_t repeated = row[begin] * std::uint64_t{0x0101010101010101};
  int x = begin + 1;
  while (x + 8 <= end && std::memcmp(row + x, &repeated, 8) == 0) {
    x += 8;
  }
  while (x < end && row[x] == row[begin]) {
    ++x;
  }
  return x;
}

/// The positions from `begin` up to, but without, `end`, which all hold `value`.
struct Run {
  int begin = 0;
  int end = 0;
  std::uint8_t value = 0;

  [[nodiscard]] int length() const { return end - begin; }
};

namespace detail {

/// A range that is its own iterator.
class RunScanner {
 public:
  struct End {};

  RunScanner(const std::uint8_t* row, int begin, int end)
      : row_(row), end_(end), run_{begin, begin} {
    ++*this;
  }

  [[nodiscard]] RunScanner begin() const { return *this; }
  [[nodiscard]] static End end() { return {}; }
  bool operator==(End /*end*/) const { return run_.begin >= end_; }
  Run operator*() const { return run_; }
  RunScanner& operator++() {
    run_.begin = run_.end;
    if (run_.begin < end_) {
      run_.end = end_of_stretch(row_, run_.begin, end_);
      run_.value = row_[run_.begin];
    }
    return *this;
  }

 private:
  const std::uint8_t* row_;
  int end_;
  Run run_;
};

}  // namespace detail

/// The runs of equal bytes from `row[begin]` up to, but without, `row[end]`. Each is found only
/// when the loop reaches it, so the loop may overwrite the run that it is at.
inline detail::RunScanner runs_of(const std::uint8_t* row, int begin, int end) {
  return {row, begin, end};
}

}  // namespace strokecut
