#pragma once

// From pixels to cells: the seeds and an earlier mask as a method sees them.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/constraints.hpp"

namespace strokecut {

/// Sets every cell that the span, which is in the grid's window, touches.
inline void paint_touched(const Grid& grid, const Span& span, std::uint8_t value,
                          BytePlane& cells) {
  std::uint8_t* row = cells.row(grid.row_at(span.y));
  std::fill(row + grid.column_at(span.begin), row + grid.column_at(span.end - 1) + 1, value);
}

/// Gives each of the grid's `cells` whose centre is a fixed pixel that pixel's label index. `out`
/// holds just those cells. False if it gave none.
inline bool paint_fixed(const Constraints& constraints, const Grid& grid, Rect cells,
                        BytePlane& out) {
  const Rect pixels = grid.pixels_of(cells);
  bool painted = false;
  for (int y = 0; y < cells.height; ++y) {
    const Rect line{pixels.x, grid.centre_y(cells.y + y), pixels.width, 1};
    for_each_span(constraints.fixed, line, [&](const Span& span) {
      // Transparent pixels have no index where the background is not among the labels.
      if (const std::uint8_t index = constraints.index_of(span.label); index != unmarked) {
        std::fill(out.row(y) + (grid.first_centre_from(span.begin) - cells.x),
                  out.row(y) + (grid.first_centre_from(span.end) - cells.x), index);
        painted = true;
      }
    });
  }
  return painted;
}

/// A mark seeds every cell that it touches, so that no stroke is too thin to count; the region and
/// transparency seed the cells whose centres they cover.
inline Prompt shrink_seeds(const Constraints& constraints, const Grid& grid) {
  Prompt prompt;
  prompt.label_count = count_of(constraints.ids);
  prompt.has_background = constraints.has_background();
  prompt.seeds = BytePlane(grid.size, unmarked);
  prompt.drawn = BytePlane(grid.size);
  paint_fixed(constraints, grid, Rect::of(grid.size), prompt.seeds);
  const auto paint_marks = [&](bool of_background) {
    for_each_span(constraints.seeds.marked(), grid.window, [&](const Span& span) {
      if ((span.label == background) == of_background) {
        paint_touched(grid, span, constraints.index_of(span.label), prompt.seeds);
        paint_touched(grid, span, 1, prompt.drawn);
      }
    });
  };
  paint_marks(true);
  paint_marks(false);  // In a shared cell the object wins: the background has more elsewhere.

  std::ptrdiff_t enough_background = 1;
  if (const auto& region = constraints.seeds.region()) {
    prompt.region = grid.cells_of(region->box);
    enough_background = divide_up(grid.size.width + grid.size.height, 4);
  }
  prompt.border_is_hint =
      constraints.has_background() &&
      std::count(prompt.seeds.begin(), prompt.seeds.end(), 0) < enough_background;
  return prompt;
}

/// The value at the centre of each of the grid's cells.
template <class T>
Plane<T> at_centres(const Plane<T>& plane, const Grid& grid) {
  Buffer<int> columns(grid.size.width);
  for (int x = 0; x < grid.size.width; ++x) {
    columns[x] = grid.centre_x(x);
  }
  Plane<T> sampled(grid.size);
  for (int y = 0; y < grid.size.height; ++y) {
    std::transform(columns.begin(), columns.end(), sampled.row(y),
                   [row = plane.row(grid.centre_y(y))](int x) { return row[x]; });
  }
  return sampled;
}

/// The label index at each cell's centre. An id that is not among the labels counts as the first.
inline BytePlane shrink_labels(const LabelMap& labels, const Constraints& constraints,
                               const Grid& grid) {
  std::vector<std::uint8_t> index_of;
  for (const Label id : labels.ids()) {
    const std::uint8_t index = constraints.index_of(id);
    index_of.push_back(index == unmarked ? 0 : index);
  }
  BytePlane cells = at_centres(labels.indices(), grid);
  const auto count = static_cast<int>(cells.area());
  for (int i = 0, end = 0; i < count; i = end) {
    end = end_of_stretch(cells.data(), i, count);
    std::fill(&cells[i], &cells[end], index_of[cells[i]]);
  }
  return cells;
}

}  // namespace strokecut
