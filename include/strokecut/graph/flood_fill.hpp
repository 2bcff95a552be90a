#pragma once

#include <vector>

#include "strokecut/core/geometry.hpp"

namespace strokecut::detail {

/// Spreads from the `open` pixels to their four neighbours. `takes(from, next)` says whether the
/// flood goes on to `next`, and must mark it so as to refuse it the next time.
template <class Takes>
void flood_fill(std::vector<Point> open, Size size, const Takes& takes) {
  while (!open.empty()) {
    const Point from = open.back();
    open.pop_back();
    for (const Point step : {Point{1, 0}, Point{-1, 0}, Point{0, 1}, Point{0, -1}}) {
      if (const Point next = from + step; Rect::of(size).contains(next) && takes(from, next)) {
        open.push_back(next);
      }
    }
  }
}

}  // namespace strokecut::detail
