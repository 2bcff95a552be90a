#pragma once

// A correction as a small problem of its own: which working pixels near a new stroke flip to its
// label?

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "strokecut/core/grid.hpp"
#include "strokecut/image/resize.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/shrink_seeds.hpp"
#include "strokecut/prior/colour_prior.hpp"
#include "strokecut/prior/geodesic.hpp"
#include "strokecut/prior/label_planes.hpp"

namespace strokecut::detail {

/// The label indices of a patch.
inline constexpr std::uint8_t stays = 0;
inline constexpr std::uint8_t flips = 1;

/// The surroundings of one label's corrections, on a grid whose "pixels" are the prompt's working
/// pixels.
struct FlipProblem {
  Grid grid;
  ColourPlanes lab;
  BytePlane seeds;
};

/// The rectangle round the corrections, and the pixels in `reach` that do not have `label` yet.
inline Rect bounds_in_reach(const Plane<float>& distances, float reach, const BytePlane& previous,
                            std::uint8_t label) {
  Rect bounds;
  for (int y = 0; y < previous.height(); ++y) {
    const auto in_reach = [&](int x) {
      return distances(x, y) <= (previous(x, y) == label ? 0 : reach);
    };
    int left = 0;
    int right = previous.width();
    while (left < right && !in_reach(left)) {
      ++left;
    }
    while (left < right && !in_reach(right - 1)) {
      --right;
    }
    bounds = hull(bounds, Rect::from_edges(left, y, right, y + 1));
  }
  return bounds;
}

/// Gives `value` to each pixel of `shrunk`, which is on `grid`, that holds a mark which `counts`.
template <class Predicate>
void paint_marks(const BytePlane& marks, const Predicate& counts, std::uint8_t value,
                 const Grid& grid, BytePlane& shrunk) {
  for (int y = grid.window.y; y < grid.window.bottom(); ++y) {
    for (const Run run : runs_of(marks.row(y), grid.window.x, grid.window.right())) {
      if (counts(run.value)) {
        paint_touched(grid, {y, run.begin, run.end}, value, shrunk);
      }
    }
  }
}

/// A problem of about `most_pixels` at most. The corrections are seeds of `flips`, and other
/// labels' seeds are seeds of `stays`. A mask need not come with seeds, so further pixels are seeds
/// of `stays`: those far from the corrections in geodesic distance, and those whose colour neither
/// the corrections nor their label have.
inline FlipProblem patch_round(const Prompt& prompt, std::uint8_t label, const ColourPlanes& lab,
                               const GridEdges& contrast, std::ptrdiff_t most_pixels,
                               const Context& context) {
  // These were chosen on simulated clicks. Raising either flips more pixels, rightly or not.
  constexpr float reach = 100;
  constexpr float sure = 0.8F;
  constexpr int margin = 8;
  const Plane<float> distances = geodesic_distance(contrast, prompt.corrections, label, 1, context);
  const Rect window = bounds_in_reach(distances, reach, prompt.previous, label).grown(margin);
  const Grid grid = Grid::with_cells(intersection(window, Rect::of(prompt.size())), most_pixels);
  FlipProblem patch{grid, {}, BytePlane(grid.size)};
  std::transform(lab.channels.begin(), lab.channels.end(), patch.lab.channels.begin(),
                 [&](const Plane<float>& channel) { return at_centres(channel, grid); });

  constexpr std::uint8_t flipped = 2;
  const auto is_own = [=](std::uint8_t mark) { return mark == label; };
  BytePlane roles = at_centres(prompt.previous, grid);
  std::transform(roles.begin(), roles.end(), roles.begin(),
                 [=](std::uint8_t previous) { return previous == label ? flipped : stays; });
  paint_marks(prompt.corrections, is_own, flips, grid, roles);
  const LabelPlanes colour =
      colour_prior(patch.lab, roles, 3, {.clusters = 8, .samples = 256}, context);

  const Plane<float> distance = at_centres(distances, grid);
  for (std::ptrdiff_t i = 0; i < roles.area(); ++i) {
    const bool is_apart = distance[i] > reach || colour[stays][i] > sure;
    patch.seeds[i] = roles[i] == stays && is_apart ? stays : unmarked;
  }
  const auto is_other = [=](std::uint8_t mark) { return mark != label && mark != unmarked; };
  paint_marks(prompt.seeds, is_other, stays, grid, patch.seeds);
  paint_marks(prompt.corrections, is_own, flips, grid, patch.seeds);
  return patch;
}

/// The estimate that is certain of `labels`.
inline Estimate certain_of(const BytePlane& labels, int label_count, const Context& context) {
  Estimate estimate{labels, {}, 0};
  for (int label = 0; label < label_count; ++label) {
    const auto has_it = [own = static_cast<float>(label)](const auto& index)
                            STROKECUT_KERNEL { return if_equal(index, own, 1.0F, 0.0F); };
    map_pixels(estimate.probabilities.emplace_back(labels.size()), has_it, context, labels);
  }
  return estimate;
}

/// Moves each pixel's probability to `label`, in proportion to its probability of flipping.
inline void apply_patch(const Grid& grid, const Plane<float>& flip, std::uint8_t label,
                        Estimate& estimate) {
  const Rect window = grid.window;
  const Plane<float> shares = resized(flip, window.size());
  for (int y = 0; y < window.height; ++y) {
    const Point start = window.corner() + Point{0, y};
    std::uint8_t* labels = &estimate.labels(start);
    float* gaining = &estimate.probabilities[label](start);
    for (const auto [begin, end, own] : runs_of(labels, 0, window.width)) {
      float* losing = &estimate.probabilities[own](start);
      for (int x = begin; own != label && x < end; ++x) {
        const float share = shares(x, y);
        gaining[x] += share * losing[x];
        losing[x] -= share * losing[x];
        labels[x] = share > 0.5F ? label : own;
      }
    }
  }
}

}  // namespace strokecut::detail
