#pragma once

// Finds how wide the band must be, at each place along a mask's boundary.
//
// The matte is first solved in a wide band, on a coarser grid if the object is large. Where that
// shows hair or blur, the pixels that depart from the mask stay in the band. Elsewhere it narrows.

#include <algorithm>
#include <cmath>

#include "strokecut/output/matting/edge_survey.hpp"
#include "strokecut/output/matting/mask_trimap.hpp"
#include "strokecut/output/matting/solver.hpp"

namespace strokecut::detail {

/// The settings that go by the object's size.
struct MatteScale {
  MatteEffort effort;
  double survey_extent;  ///< The most that the root of the object's area is on the coarser grid.
  float least_contrast;  ///< Of an edge that may be soft.

  /// A large object's colours change slowly from pixel to pixel, so less effort serves. But its
  /// strands do not show in the survey, which therefore needs plainer evidence.
  static MatteScale of(const ObjectMask& mask) {
    return mask.area() > 1'500'000 ? MatteScale{{16, 4, 8}, 320, 0.3F}
                                   : MatteScale{{8, 8, 25}, 400, 0.12F};
  }
};

/// Flags the pixels of a grid that need to be solved again, with a margin for what is fainter.
inline BytePlane soft_pixels(const MattePicture& picture, const ObjectMask& mask, int radius,
                             const Context& context) {
  constexpr float least_departure = 0.06F;
  constexpr int margin = 3;
  const MatteScale scale = MatteScale::of(mask);
  const Trimap trimap = trimap_of(mask, picture.grid, {radius}, context);
  const Rect all = Rect::of(trimap.size());
  EdgeSurvey survey(all.size(), radius);
  BytePlane departs(all.size());
  solve_tiles(picture, trimap, scale.effort, context, [&](Rect part, const MatteTile& tile) {
    survey.add(part, tile);
    tile.for_each_unknown(part, [&](Point p, int i) {
      departs(p) = std::abs(tile.alpha[i] - tile.guess[i]) > least_departure ? 1 : 0;
    });
  });
  const Plane<EdgeFeatures> features = survey.features(context);
  BytePlane soft(all.size());
  for (int y = 0; y < all.height; ++y) {
    for (const Run run : runs_of(departs.row(y), 0, all.width)) {
      for (int x = run.begin; run.value != 0 && x < run.end; ++x) {
        const EdgeFeatures& edge = features(survey.block_of({x, y}));
        if (edge.are_soft(scale.least_contrast)) {
          const Rect around = intersection(Rect{x, y, 1, 1}.grown(margin), all);
          for (int row = around.y; row < around.bottom(); ++row) {
            std::fill_n(&soft(around.x, row), around.width, 1);
          }
        }
      }
    }
  }
  return soft;
}

/// The full-size trimap whose band is narrow at hard edges, and as wide as the hair or the blur.
inline Trimap find_band(const MattePicture& picture, const ObjectMask& mask, const Spans& marked,
                        const Context& context) {
  // Lengths go by the object's extent, the root of its area, so that they suit any size of photo.
  const double most_extent = MatteScale::of(mask).survey_extent;
  constexpr double reach_share = 0.08;
  constexpr double most_pixels = 4e6;
  const double extent = std::sqrt(static_cast<double>(mask.area()));
  const double reach = reach_share * extent;
  const Rect window =
      intersection(mask.bounds().grown(static_cast<int>(3 * reach)), Rect::of(mask.size()));
  const auto area = static_cast<double>(window.size().area());
  const double pitch = larger(larger(extent / most_extent, std::sqrt(area / most_pixels)), 1.0);
  // This much blur is too fine to show on the coarser grid.
  const int narrow = std::clamp(static_cast<int>(pitch + 0.75), 2, 5);
  const auto radius = static_cast<int>(std::lround(reach / pitch));
  if (radius <= 2) {
    return trimap_of(mask, picture.grid, {narrow, nullptr, &marked}, context);
  }
  const Grid grid = Grid::with_cells(window, static_cast<std::ptrdiff_t>(area / square(pitch)));
  const BytePlane flags = soft_pixels({picture.image, picture.range, grid}, mask, radius, context);
  const Patch soft{grid, {}, flags};
  return trimap_of(mask, picture.grid, {narrow, &soft, &marked}, context);
}

}  // namespace strokecut::detail
