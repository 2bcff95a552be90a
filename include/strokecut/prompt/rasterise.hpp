#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "strokecut/core/geometry.hpp"
#include "strokecut/core/spans.hpp"

namespace strokecut::detail {

/// A closed interval of x; empty while low > high.
struct Interval {
  double low = 1e30;
  double high = -1e30;

  void include(double x) {
    low = smaller(low, x);
    high = larger(high, x);
  }
};

/// Adds the pixels of row y whose centres are in `interval` and in `clip`.
inline void add_span(std::vector<Span>& pieces, int y, Interval interval, Rect clip, Label label) {
  constexpr double rounding = 1e-7;
  const double begin = larger<double>(std::ceil(interval.low - rounding), clip.x);
  const double end = smaller<double>(std::floor(interval.high + rounding) + 1, clip.right());
  if (begin < end) {
    pieces.push_back({y, static_cast<int>(begin), static_cast<int>(end), label});
  }
}

/// Adds the pixels within `radius` of the segment from a to b. That shape is convex, so a row meets
/// it between the outermost crossings of its two discs and its two straight sides.
inline void add_capsule(std::vector<Span>& pieces, Point a, Point b, double radius, Rect clip,
                        Label label) {
  const double dx = b.x - a.x;
  const double dy = b.y - a.y;
  const double side_scale = radius / larger(std::hypot(dx, dy), 1.0);
  const int reach = static_cast<int>(radius);
  const int last = smaller(larger(a.y, b.y) + reach, clip.bottom() - 1);
  for (int y = larger(smaller(a.y, b.y) - reach, clip.y); y <= last; ++y) {
    Interval crossed;
    for (const double side : {-1.0, 1.0}) {
      for (const Point end : {a, b}) {
        if (const double room = square(radius) - square<double>(y - end.y); room >= 0) {
          crossed.include(end.x + side * std::sqrt(room));
        }
      }
      const double along = a.y == b.y ? -1 : (y - a.y - side * side_scale * dx) / dy;
      if (along >= 0 && along <= 1) {
        crossed.include(a.x - side * side_scale * dy + along * dx);
      }
    }
    add_span(pieces, y, crossed, clip, label);
  }
}

/// The pixels of `clip` within `radius` of the polyline. The thinnest line has no gaps.
inline Spans rasterise_stroke(const std::vector<Point>& polyline, double radius, Rect clip,
                              Label label) {
  std::vector<Span> pieces;
  for (int i = 0; i < count_of(polyline); ++i) {
    add_capsule(pieces, at(polyline, larger(i - 1, 0)), at(polyline, i), larger(radius, 0.5), clip,
                label);
  }
  return united(std::move(pieces));
}

/// The pixels of `clip` on the polygon's outline or inside it. A loop that the outline goes round
/// twice, as at the end of a hand-drawn lasso, is inside.
inline Spans rasterise_polygon(Polygon polygon, Rect clip, Label label) {
  struct Crossing {
    int y;
    double x;
    int turn;
  };
  polygon.push_back(polygon.front());
  std::vector<Crossing> crossings;
  for (std::size_t i = 1; i < polygon.size(); ++i) {
    const Point a = polygon[i - 1];
    const Point b = polygon[i];
    const int end = smaller(larger(a.y, b.y), clip.bottom());
    for (int y = larger(smaller(a.y, b.y), clip.y); y < end; ++y) {
      const double along = static_cast<double>(y - a.y) / (b.y - a.y);
      crossings.push_back({y, a.x + along * (b.x - a.x), a.y < b.y ? 1 : -1});
    }
  }
  std::sort(crossings.begin(), crossings.end(), [](const Crossing& a, const Crossing& b) {
    return a.y != b.y ? a.y < b.y : a.x < b.x;
  });
  std::vector<Span> pieces = rasterise_stroke(polygon, 0, clip, label);
  int winding = 0;
  for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
    winding += crossings[i].turn;
    if (winding != 0) {
      add_span(pieces, crossings[i].y, {crossings[i].x, crossings[i + 1].x}, clip, label);
    }
  }
  return united(std::move(pieces));
}

}  // namespace strokecut::detail
