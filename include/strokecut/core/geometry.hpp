#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "strokecut/core/numeric.hpp"

namespace strokecut {

/// A pixel: x from the left, y from the top.
struct Point {
  int x = 0;
  int y = 0;

  friend bool operator==(const Point&, const Point&) = default;
  friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
};

/// Corners in order; the last joins the first.
using Polygon = std::vector<Point>;

struct Size {
  int width = 0;
  int height = 0;

  /// On a 32-bit target it stops at PTRDIFF_MAX, which is past every limit.
  [[nodiscard]] constexpr std::ptrdiff_t area() const {
    return static_cast<std::ptrdiff_t>(
        std::clamp<std::int64_t>(std::int64_t{width} * height, PTRDIFF_MIN, PTRDIFF_MAX));
  }
  friend bool operator==(const Size&, const Size&) = default;
};

/// Half-open: the pixels from (x, y) up to, but without, (x + width, y + height).
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  static constexpr Rect of(Size size) { return {0, 0, size.width, size.height}; }
  static constexpr Rect from_edges(int left, int top, int right, int bottom) {
    return {left, top, right - left, bottom - top};
  }

  [[nodiscard]] constexpr int right() const { return x + width; }
  [[nodiscard]] constexpr int bottom() const { return y + height; }
  [[nodiscard]] constexpr Point corner() const { return {x, y}; }
  [[nodiscard]] constexpr Size size() const { return {width, height}; }
  [[nodiscard]] constexpr bool empty() const { return width <= 0 || height <= 0; }
  [[nodiscard]] constexpr bool contains(Point p) const {
    return p.x >= x && p.y >= y && p.x < right() && p.y < bottom();
  }
  [[nodiscard]] constexpr Rect grown(int margin) const {
    return {x - margin, y - margin, width + 2 * margin, height + 2 * margin};
  }
  /// The same pixels, counted from `origin`.
  [[nodiscard]] constexpr Rect relative_to(Point origin) const {
    return {x - origin.x, y - origin.y, width, height};
  }
  friend bool operator==(const Rect&, const Rect&) = default;
};

/// The pixels in both; `Rect{}` if there are none.
constexpr Rect intersection(Rect a, Rect b) {
  const Rect both =
      Rect::from_edges(larger(a.x, b.x), larger(a.y, b.y), smaller(a.right(), b.right()),
                       smaller(a.bottom(), b.bottom()));
  return both.empty() ? Rect{} : both;
}

/// The smallest rectangle round both. An empty one adds nothing.
constexpr Rect hull(Rect a, Rect b) {
  if (a.empty() || b.empty()) {
    return a.empty() ? b : a;
  }
  return Rect::from_edges(smaller(a.x, b.x), smaller(a.y, b.y), larger(a.right(), b.right()),
                          larger(a.bottom(), b.bottom()));
}

inline std::string to_string(Point p) { return std::to_string(p.x) + "," + std::to_string(p.y); }

inline std::string to_string(Size size) {
  return std::to_string(size.width) + "x" + std::to_string(size.height);
}

inline std::string to_string(Rect r) {
  return to_string(r.corner()) + "," + to_string(Point{r.width, r.height});
}

}  // namespace strokecut
