#pragma once

#include <algorithm>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/core/spans.hpp"

namespace strokecut {

/// The labels of some of a grid's cells, from the cell `origin` on.
struct Patch {
  Grid grid;
  Point origin;
  const BytePlane& labels;

  /// Whether the cells under these pixels all have one label.
  [[nodiscard]] bool is_plain(Rect pixels) const {
    const Rect cells =
        intersection(grid.cells_of(pixels).relative_to(origin), Rect::of(labels.size()));
    for (int y = cells.y; y < cells.bottom(); ++y) {
      if (labels(cells.x, y) != labels(cells.corner()) ||
          end_of_stretch(labels.row(y), cells.x, cells.right()) < cells.right()) {
        return false;
      }
    }
    return true;
  }
};

/// Gives the `cells` of a finer grid over the same window the labels of `coarse` at their centres.
/// `out` starts as zeros, and its corner is the fine cell `origin`.
inline void enlarge(const Patch& coarse, const Grid& fine, Rect cells, BytePlane& out,
                    Point origin) {
  const Rect under = coarse.grid.cells_of(fine.pixels_of(cells)).relative_to(coarse.origin);
  const auto fine_column = [&](int x) {
    return std::clamp(fine.first_centre_from(coarse.grid.left(x + coarse.origin.x)), cells.x,
                      cells.right());
  };
  for (int y = cells.y; y < cells.bottom(); ++y) {
    const std::uint8_t* from =
        coarse.labels.row(coarse.grid.row_at(fine.centre_y(y)) - coarse.origin.y);
    std::uint8_t* to = out.row(y - origin.y);
    for (int x = under.x, end = 0; x < under.right(); x = end) {
      end = end_of_stretch(from, x, under.right());
      if (from[x] != 0) {
        std::fill(to + (fine_column(x) - origin.x), to + (fine_column(end) - origin.x), from[x]);
      }
    }
  }
}

}  // namespace strokecut
