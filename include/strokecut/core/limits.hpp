#pragma once

#include <cstddef>
#include <string>

#include "strokecut/core/error.hpp"
#include "strokecut/core/geometry.hpp"

namespace strokecut {

/// The largest image. Four bytes for each of its pixels can still be counted in an int.
inline constexpr std::ptrdiff_t max_pixels = 500'000'000;
/// The longest side of an image, and the farthest that a prompt may lie from its corner.
inline constexpr int max_coordinate = 1 << 24;
/// Different label ids in one prompt or mask, the background included.
inline constexpr int max_labels = 255;

/// Throws unless an image of this size is within the limits and has a pixel.
inline void check_image_size(Size size) {
  if (size.width <= 0 || size.height <= 0) {
    throw Error("the image is empty: its size is " + to_string(size));
  }
  if (size.area() > max_pixels || larger(size.width, size.height) > max_coordinate) {
    throw Error("the image is " + to_string(size) + ", past the limit of " +
                std::to_string(max_pixels / 1'000'000) + " megapixels or " +
                std::to_string(max_coordinate) + " pixels a side");
  }
}

inline void check_label_count(std::size_t count) {
  if (count > max_labels) {
    throw Error("there are more than " + std::to_string(max_labels) + " different labels");
  }
}

namespace detail {

/// Throws an Error such as "the mask is 3x1 but the image is 2x1" unless the sizes are equal.
inline void check_same_size(const char* subject, Size size, const char* other, Size other_size) {
  if (size != other_size) {
    throw Error(std::string(subject) + " " + to_string(size) + " but " + other + " " +
                to_string(other_size));
  }
}

}  // namespace detail
}  // namespace strokecut
