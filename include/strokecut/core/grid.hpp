#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "strokecut/core/geometry.hpp"

namespace strokecut {

/// A window of an image, divided into `size` working pixels. Each is a rectangle of the image's
/// pixels, and their sides differ by at most one. They cover the window and do not overlap.
struct Grid {
  Rect window;
  Size size;

  /// A working pixel for each pixel.
  static Grid of(Rect window) { return {window, window.size()}; }

  /// About `most` nearly square working pixels, or one for each pixel if that is fewer.
  static Grid with_cells(Rect window, std::ptrdiff_t most) {
    if (window.size().area() <= most) {
      return of(window);
    }
    const auto limit = static_cast<double>(most);
    const double scale = std::sqrt(limit / static_cast<double>(window.size().area()));
    const auto shrink = [&](int length) {
      return larger(1, static_cast<int>(smaller(limit, std::round(length * scale))));
    };
    return {window, {shrink(window.width), shrink(window.height)}};
  }

  [[nodiscard]] bool is_full_size() const { return size == window.size(); }
  /// The mean side of a working pixel, in pixels.
  [[nodiscard]] double pitch() const {
    return std::sqrt(static_cast<double>(window.size().area()) / static_cast<double>(size.area()));
  }

  /// The image's x at which a column begins; `size.width` gives the window's right edge.
  [[nodiscard]] int left(int column) const {
    return window.x + static_cast<int>(
                          divide_up<std::int64_t>(std::int64_t{column} * window.width, size.width));
  }
  [[nodiscard]] int top(int row) const {
    return window.y + static_cast<int>(
                          divide_up<std::int64_t>(std::int64_t{row} * window.height, size.height));
  }
  [[nodiscard]] int centre_x(int column) const { return (left(column) + left(column + 1)) / 2; }
  [[nodiscard]] int centre_y(int row) const { return (top(row) + top(row + 1)) / 2; }
  [[nodiscard]] int column_at(int x) const {
    return static_cast<int>(std::int64_t{x - window.x} * size.width / window.width);
  }
  [[nodiscard]] int row_at(int y) const {
    return static_cast<int>(std::int64_t{y - window.y} * size.height / window.height);
  }

  /// The first column whose centre is at or after x, which is in the window or on its right edge.
  [[nodiscard]] int first_centre_from(int x) const {
    if (size.width == window.width) {
      return x - window.x;
    }
    const int column = column_at(x);
    return column == size.width || centre_x(column) >= x ? column : column + 1;
  }

  [[nodiscard]] Rect pixels_of(Rect part) const {
    return Rect::from_edges(left(part.x), top(part.y), left(part.right()), top(part.bottom()));
  }
  /// The working pixels that hold any of `pixels`.
  [[nodiscard]] Rect cells_of(Rect pixels) const {
    const Rect inside = intersection(pixels, window);
    return inside.empty() ? Rect{}
                          : Rect::from_edges(column_at(inside.x), row_at(inside.y),
                                             column_at(inside.right() - 1) + 1,
                                             row_at(inside.bottom() - 1) + 1);
  }

  friend bool operator==(const Grid&, const Grid&) = default;
};

}  // namespace strokecut
