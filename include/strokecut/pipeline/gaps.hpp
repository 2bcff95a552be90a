#pragma once

// A method takes the gaps between spokes, leaves and fingers for a part of the object. Before a
// plain background they are found again, as patches of its very colour with a sharp edge all round.

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/pipeline/shrink_seeds.hpp"
#include "strokecut/pipeline/trail_colours.hpp"

namespace strokecut::detail {

/// Gives label 0, the background, to the gaps in an object. Patches are judged on a coarse lattice
/// of pixels, and only those that pass are cleared at full size.
class GapFinder {
 public:
  /// `labels` is the whole image's, as found on `grid`. What is `fixed` as object is no gap.
  GapFinder(const TrailColours& colours, const Spans& fixed, const Grid& grid, BytePlane& labels,
            const Context& context)
      : colours_(colours),
        lattice_(Grid::with_cells(grid.window, divide_up<std::ptrdiff_t>(grid.size.area(), 4))),
        labels_(labels),
        context_(context) {
    for_each_span(fixed, grid.window, [&](const Span& span) {
      if (span.label != background) {
        paint_touched(lattice_, span, kept, states_);
      }
    });
  }

  /// `object` holds the object's pixels.
  void clear_gaps(Rect object) {
    std::vector<Point> gaps;
    for (const Point start : measure(lattice_.cells_of(object))) {
      if (states_(start) != unseen) {
        continue;
      }
      const LatticePatch patch = patch_round(start);
      if (is_gap(patch)) {
        gaps.insert(gaps.end(), patch.points.begin(), patch.points.end());
      } else if (patch.is_seeded || patch.points.size() >= 16) {
        // No gap may spill into these. A few points may be a slit that the lattice only grazes.
        for (const Point point : patch.points) {
          states_(point) = kept;
        }
      }
    }
    for (const Point point : gaps) {
      clear(pixel_of(point));
    }
  }

 private:
  // Distances from the background's colours.
  static constexpr float same = 0.05F, alike = 0.12F, apart = 0.3F, no_object = -1;
  // The states of the lattice's points.
  static constexpr std::uint8_t unseen = 0, seen = 1, kept = 2;
  static constexpr std::array<Point, 4> sides = {{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

  /// Joined points of the object whose colours are alike to the background's.
  struct LatticePatch {
    std::vector<Point> points;
    int rim = 0;        ///< Their neighbours in the object.
    int sharp_rim = 0;  ///< Those of them whose colour is well apart.
    int open_rim = 0;   ///< Their neighbours in the background.
    bool is_seeded = false;
  };

  [[nodiscard]] Point pixel_of(Point point) const {
    return {lattice_.centre_x(point.x), lattice_.centre_y(point.y)};
  }

  /// Sets the distances on the object, and lists the points that have the background's colour.
  std::vector<Point> measure(Rect part) {
    std::vector<int> columns;
    for (int x = part.x; x < part.right(); ++x) {
      columns.push_back(lattice_.centre_x(x));
    }
    std::vector<Point> matches;
    for (int y = part.y; y < part.bottom(); ++y) {
      const int row = lattice_.centre_y(y);
      for (int x = part.x; x < part.right(); ++x) {
        if (const Point pixel{at(columns, x - part.x), row}; labels_(pixel) != 0) {
          distances_(x, y) = colours_.distance_to_plain(pixel);
          if (distances_(x, y) < same) {
            matches.push_back({x, y});
          }
        }
      }
    }
    return matches;
  }

  LatticePatch patch_round(Point start) {
    LatticePatch patch{{start}};
    states_(start) = seen;
    for (std::size_t i = 0; i < patch.points.size(); ++i) {
      for (const Point side : sides) {
        const Point next = patch.points[i] + side;
        if (!Rect::of(lattice_.size).contains(next) || states_(next) == seen) {
          continue;
        }
        if (distances_(next) == no_object) {
          ++patch.open_rim;
        } else if (distances_(next) >= alike) {
          ++patch.rim;
          patch.sharp_rim += static_cast<int>(distances_(next) > apart);
        } else if (states_(next) == kept) {
          patch.is_seeded = true;
        } else {
          states_(next) = seen;
          patch.points.push_back(next);
        }
      }
    }
    return patch;
  }

  /// A part of the object that only comes near the background's colour shades off gradually. Print,
  /// highlights and shadows are white or black whatever lies behind, so those must open outwards.
  [[nodiscard]] bool is_gap(const LatticePatch& patch) const {
    if (patch.is_seeded || patch.rim <= patch.open_rim || 5 * patch.sharp_rim <= 3 * patch.rim) {
      return false;
    }
    const float share = 1 / static_cast<float>(patch.points.size());
    float distance = 0;
    Colour mean = {};
    for (const Point point : patch.points) {
      distance += share * distances_(point);
      const Colour colour = colours_.colour_at(pixel_of(point));
      for (int channel = 0; channel < 3; ++channel) {
        at(mean, channel) += share * at(colour, channel);
      }
    }
    return distance < same && (patch.open_rim > 0 || !colours_.is_white_or_black(mean)) &&
           matches_outside(patch.points[patch.points.size() / 2], mean) >= 2;
  }

  /// In how many of eight directions from `start` this colour is seen just outside the object.
  [[nodiscard]] int matches_outside(Point start, const Colour& colour) const {
    const Rect all = Rect::of(lattice_.size);
    int matches = 0;
    for (const Point forward : forward_steps) {
      for (const Point step : {forward, Point{} - forward}) {
        Point point = start;
        while (all.contains(point) && distances_(point) != no_object) {
          point = point + step;
        }
        point = point + step;  // The outline's own pixels are mixed.
        matches += static_cast<int>(all.contains(point) &&
                                    squared_distance(colours_.colour_at(pixel_of(point)), colour) <
                                        square(0.06F));
      }
    }
    return matches;
  }

  /// Clears the pixels of the background's colour round `start`, unless they prove a speck, such as
  /// a glint; and then those on their edge that show more of the background than of the object.
  void clear(Point start) {
    std::vector<std::pair<Point, std::uint8_t>> cleared;  // With the label that each had.
    std::vector<std::pair<Point, Point>> edge;            // With the step that led to each.
    Rect bounds;
    const auto enter = [&](Point p, Point step) {
      if (!lattice_.window.contains(p) || labels_(p) == 0 ||
          states_(lattice_.column_at(p.x), lattice_.row_at(p.y)) == kept) {
        return;
      }
      if (colours_.distance_to_plain(p) < apart / 2) {
        cleared.emplace_back(p, std::exchange(labels_(p), 0));
        bounds = hull(bounds, {p.x, p.y, 1, 1});
      } else {
        edge.emplace_back(p, step);
      }
    };
    enter(start, {});
    for (std::size_t i = 0; i < cleared.size(); ++i) {
      if (i % 4096 == 0) {
        context_.poll();
      }
      for (const Point side : sides) {
        enter(cleared[i].first + side, side);
      }
    }
    if (larger(bounds.width, bounds.height) < 3 * lattice_.pitch()) {
      for (const auto& [pixel, label] : cleared) {
        labels_(pixel) = label;
      }
      return;
    }
    for (const auto& [pixel, step] : edge) {
      const Point beyond = pixel + step + step;
      if (lattice_.window.contains(beyond) &&
          2 * colours_.distance_to_plain(pixel) < colours_.distance_to_plain(beyond)) {
        labels_(pixel) = 0;
      }
    }
  }

  const TrailColours& colours_;
  Grid lattice_;
  BytePlane& labels_;
  const Context& context_;
  Plane<float> distances_{lattice_.size, no_object};
  BytePlane states_{lattice_.size};
};

}  // namespace strokecut::detail
