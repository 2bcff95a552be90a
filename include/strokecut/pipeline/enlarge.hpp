#pragma once

// Labels on parts of grids. Grids of several sizes divide the same window of the image.

#include <algorithm>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/core/spans.hpp"

namespace strokecut::detail {

/// The part of the grid `to` that overlaps `part` of the grid `from`.
inline Rect regrid(Rect part, const Grid& from, const Grid& to) {
  return to.cells_of(from.pixels_of(part));
}

/// The labels of a part of a grid, whose corner is at `origin`.
struct Patch {
  Grid grid;
  Point origin;
  const BytePlane& labels;

  [[nodiscard]] Rect area() const { return {origin.x, origin.y, labels.width(), labels.height()}; }

  /// Whether there is just one label in this part of the grid, as far as the patch covers it.
  [[nodiscard]] bool is_uniform(Rect part) const {
    const Rect own = intersection(part, area()).relative_to(origin);
    for (int y = own.y; y < own.bottom(); ++y) {
      if (labels(own.x, y) != labels(own.corner()) ||
          end_of_stretch(labels.row(y), own.x, own.right()) < own.right()) {
        return false;
      }
    }
    return true;
  }
};

/// An area of a grid whose labels are wanted, and the plane that receives them.
struct Target {
  Grid grid;
  Rect area;
  BytePlane& labels;
  Point origin = area.corner();  ///< Where the plane's corner lies in the grid.

  /// The image's `pixels` within a window. The plane's corner lies at `corner` in the image.
  static Target full_size(Rect window, Rect pixels, BytePlane& labels, Point corner) {
    return {Grid::of(window), pixels.relative_to(window.corner()), labels,
            corner - window.corner()};
  }

  [[nodiscard]] Target part(Rect smaller_area) const {
    return {grid, smaller_area, labels, origin};
  }

  /// Sets those pixels of the grid's row y whose centres lie between two columns of the image.
  void fill(int y, int left, int right, std::uint8_t label) const {
    const auto column = [&](int x) {
      return std::clamp(grid.first_centre_from(x), area.x, area.right()) - origin.x;
    };
    std::uint8_t* row = labels.row(y - origin.y);
    std::fill(row + column(left), row + column(right), label);
  }
};

/// Enlarges by nearest neighbour. The target must start as zeros, for label 0 is not written.
inline void enlarge(const Patch& coarse, const Target& fine) {
  const Rect under = regrid(fine.area, fine.grid, coarse.grid).relative_to(coarse.origin);
  const auto left_of = [&](int x) { return coarse.grid.left(x + coarse.origin.x); };
  for (int y = fine.area.y; y < fine.area.bottom(); ++y) {
    const std::uint8_t* from =
        coarse.labels.row(coarse.grid.row_at(fine.grid.centre_y(y)) - coarse.origin.y);
    for (int x = under.x, end = 0; x < under.right(); x = end) {
      end = end_of_stretch(from, x, under.right());
      if (from[x] != 0) {
        fine.fill(y, left_of(x), left_of(end), from[x]);
      }
    }
  }
}

}  // namespace strokecut::detail
