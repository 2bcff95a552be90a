#pragma once

// Which part of the image to work on.

#include <algorithm>
#include <cmath>
#include <optional>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/result.hpp"

namespace strokecut::detail {

/// `rect` with `share` of its mean side added all round, and no less than a few pixels.
inline Rect with_margin(Rect rect, double share, Size image) {
  constexpr double least = 8;
  const double side = std::sqrt(static_cast<double>(rect.size().area()));
  const double margin = std::clamp<double>(share * side, least, max_coordinate);
  return intersection(rect.grown(static_cast<int>(margin)), Rect::of(image));
}

inline double area_share(Rect part, Rect whole) {
  return static_cast<double>(part.size().area()) / static_cast<double>(whole.size().area());
}

/// The rectangle round all that may be object, plus the margin.
inline Rect window_for(const Constraints& constraints, const Scale& scale) {
  const Size size = constraints.seeds.size();
  if (!constraints.has_background() || !scale.margin) {
    return Rect::of(size);
  }
  return with_margin(constraints.open_bounds(), *scale.margin, size);
}

inline ValueRange range_in(const ImageView& image, const Grid& grid, const Scale& scale) {
  return scale.range ? *scale.range : robust_range(image, grid.window);
}

/// The rectangle round the entries in `part` of a plane that are not `ignored`.
inline Rect bounds_without(const BytePlane& plane, Rect part, std::uint8_t ignored) {
  Rect bounds;
  for (int y = part.y; y < part.bottom(); ++y) {
    for (const Run run : runs_of(plane.row(y), part.x, part.right())) {
      if (run.value != ignored) {
        bounds = hull(bounds, Rect::from_edges(run.begin, y, run.end, y + 1));
      }
    }
  }
  return bounds;
}

inline Rect bounds_without(const BytePlane& plane, std::uint8_t ignored) {
  return bounds_without(plane, Rect::of(plane.size()), ignored);
}

/// Whether all entries in `part` of a plane are 0.
inline bool is_blank(const BytePlane& plane, Rect part) {
  for (int y = part.y; y < part.bottom(); ++y) {
    if (!bounds_without(plane, {part.x, y, part.width, 1}, 0).empty()) {
      return false;
    }
  }
  return true;
}

/// A closer window round `object`, if it is so small that `grid` has too few pixels for it.
inline std::optional<Rect> closer_window(const Grid& grid, Rect object, const Scale& scale,
                                         Size image) {
  constexpr double margin = 0.5;
  const Rect closer = intersection(with_margin(object, margin, image), grid.window);
  if (object.empty() || closer.empty() || area_share(closer, grid.window) >= scale.zoom_below) {
    return std::nullopt;
  }
  return closer;
}

/// The grid for a correction. That is the earlier result's, for which the method is already
/// prepared, unless the object has outgrown it.
inline Grid correction_grid(const Constraints& constraints, const Result& previous,
                            const Scale& scale) {
  const Size size = previous.labels.size();
  const Grid whole = Grid::with_cells(window_for(constraints, scale), scale.working_pixels);
  if (!constraints.has_background()) {
    return whole;
  }
  const Rect marks = bounds_of(constraints.seeds.marked(), background);
  if (previous.provenance) {
    const Rect window = previous.provenance->grid.window;
    const Rect needed =
        marks.empty() ? window : intersection(with_margin(marks, 0, size), whole.window);
    return hull(window, needed) == window ? Grid::with_cells(window, scale.working_pixels) : whole;
  }
  const Rect mask = bounds_without(previous.labels.indices(),
                                   previous.labels.index_of(background).value_or(unmarked));
  const auto closer = closer_window(whole, hull(mask, marks), scale, size);
  return closer && !mask.empty() ? Grid::with_cells(*closer, scale.working_pixels) : whole;
}

}  // namespace strokecut::detail
