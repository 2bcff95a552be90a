#pragma once

// From the image's pixels to working pixels: the seeds and an earlier mask as a method sees them.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/pipeline/enlarge.hpp"

namespace strokecut::detail {

/// Sets every working pixel that the span touches. The span must be inside the grid's window.
inline void paint_touched(const Grid& grid, const Span& span, std::uint8_t value,
                          BytePlane& working) {
  std::uint8_t* row = working.row(grid.row_at(span.y));
  std::fill(row + grid.column_at(span.begin), row + grid.column_at(span.end - 1) + 1, value);
}

/// Gives each of the target's pixels whose centre is fixed that label, and returns whether any was.
inline bool paint_fixed(const Constraints& constraints, const Target& target) {
  const Rect pixels = target.grid.pixels_of(target.area);
  bool painted = false;
  for (int y = target.area.y; y < target.area.bottom(); ++y) {
    const Rect line{pixels.x, target.grid.centre_y(y), pixels.width, 1};
    for_each_span(constraints.fixed, line, [&](const Span& span) {
      // Transparent pixels have no index where the background is not among the labels.
      if (const std::uint8_t index = constraints.index_of(span.label); index != unmarked) {
        target.fill(y, span.begin, span.end, index);
        painted = true;
      }
    });
  }
  return painted;
}

/// A mark seeds every working pixel that it touches, so that no stroke is too thin to count. The
/// region and transparency seed those whose centres they cover.
inline Prompt shrink_seeds(const Constraints& constraints, const Grid& grid) {
  Prompt prompt;
  prompt.label_count = count_of(constraints.ids);
  prompt.has_background = constraints.has_background();
  prompt.seeds = BytePlane(grid.size, unmarked);
  prompt.drawn = BytePlane(grid.size);
  paint_fixed(constraints, {grid, Rect::of(grid.size), prompt.seeds});
  const auto paint_marks = [&](bool of_background) {
    for_each_span(constraints.seeds.marked(), grid.window, [&](const Span& span) {
      if ((span.label == background) == of_background) {
        paint_touched(grid, span, constraints.index_of(span.label), prompt.seeds);
        paint_touched(grid, span, 1, prompt.drawn);
      }
    });
  };
  // Where both touch a working pixel the object wins, since the background has more seeds
  // elsewhere.
  paint_marks(true);
  paint_marks(false);

  std::ptrdiff_t enough_background = 1;
  if (const auto& region = constraints.seeds.region()) {
    prompt.region = grid.cells_of(region->box);
    prompt.has_tight_box = region->is_tight;
    enough_background = divide_up(grid.size.width + grid.size.height, 4);
  }
  prompt.border_is_hint =
      constraints.has_background() &&
      std::count(prompt.seeds.begin(), prompt.seeds.end(), 0) < enough_background;
  return prompt;
}

/// The value at the centre of each working pixel.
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

/// The label index at each working pixel's centre. An id that is not among the labels counts as the
/// first.
inline BytePlane shrink_labels(const LabelMap& labels, const Constraints& constraints,
                               const Grid& grid) {
  std::vector<std::uint8_t> index_of;
  for (const Label id : labels.ids()) {
    const std::uint8_t index = constraints.index_of(id);
    index_of.push_back(index == unmarked ? 0 : index);
  }
  BytePlane working = at_centres(labels.indices(), grid);
  for (const Run run : runs_of(working.data(), 0, static_cast<int>(working.area()))) {
    std::fill_n(&working[run.begin], run.length(), index_of[run.value]);
  }
  return working;
}

}  // namespace strokecut::detail
