#pragma once

#include <algorithm>

#include "strokecut/core/context.hpp"
#include "strokecut/core/grid.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/core/spans.hpp"

namespace strokecut {

/// Copies each cell's label to its pixels within `part`. `out` starts as zeros, and its corner is
/// the image's pixel `origin`.
inline void enlarge(const BytePlane& labels, const Grid& grid, Rect part, BytePlane& out,
                    Point origin, const Context& context = {}) {
  const Rect cells = grid.cells_of(part);
  context.for_ranges(part.height, 8 * rows_per_task(part.width), [&](int begin, int end) {
    for (int y = part.y + begin; y < part.y + end; ++y) {
      const std::uint8_t* row = labels.row(grid.row_at(y));
      for (int x = cells.x, next = 0; x < cells.right(); x = next) {
        next = end_of_stretch(row, x, cells.right());
        if (row[x] != 0) {
          const int left = larger(grid.left(x), part.x);
          std::fill_n(&out(Point{left, y} - origin), smaller(grid.left(next), part.right()) - left,
                      row[x]);
        }
      }
    }
  });
}

}  // namespace strokecut
