#pragma once

#include <cstddef>
#include <functional>

#include "strokecut/image/image.hpp"

namespace strokecut::detail {

/// What every format's writer takes: rows in a stored_layout(), of a type that the format has.
struct Rows {
  Size size;
  int channels = 1;
  SampleType type = SampleType::uint8;
  bool flat = false;  ///< Mostly long runs of one value, as in a mask.
  Metadata metadata = {};
  /// Fills in row y.
  std::function<void(int y, void* samples)> read = {};

  [[nodiscard]] int bits() const {
    return type == SampleType::uint8 ? 8 : (type == SampleType::uint16 ? 16 : 32);
  }
  [[nodiscard]] std::ptrdiff_t row_bytes() const {
    return std::ptrdiff_t{size.width} * channels * (bits() / 8);
  }
};

}  // namespace strokecut::detail
