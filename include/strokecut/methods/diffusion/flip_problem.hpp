#pragma once

// A correction as a small problem of its own: which cells near a new stroke flip to its label?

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

/// The surroundings of one label's corrections, on a grid whose "pixels" are the prompt's cells.
struct FlipProblem {
  Grid grid;
  ColourPlanes lab;
  BytePlane seeds;
};

/// The rectangle round the corrections, and the cells in `reach` that do not have `label` yet.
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

/// Gives `value` to each of the grid's `cells` that holds a mark which `counts`.
template <class Predicate>
void paint_marks(const BytePlane& marks, const Predicate& counts, std::uint8_t value,
                 const Grid& grid, BytePlane& cells) {
  for (int y = grid.window.y; y < grid.window.bottom(); ++y) {
    for (int x = grid.window.x, end = 0; x < grid.window.right(); x = end) {
      end = end_of_stretch(marks.row(y), x, grid.window.right());
      if (counts(marks(x, y))) {
        paint_touched(grid, {y, x, end, 0}, value, cells);
      }
    }
  }
}

/// A patch of about `most_cells` at most. The corrections flip, and other labels' seeds stay. As a
/// mask need not come with seeds, so does whatever a strong edge or a long way parts from the
/// corrections, and whatever has a colour that neither they nor their label have.
inline FlipProblem patch_round(const Prompt& prompt, std::uint8_t label, const ColourPlanes& lab,
                               const GridEdges& contrast, std::ptrdiff_t most_cells,
                               const Context& context) {
  // These were chosen on simulated clicks. More reach and more doubt flip more, rightly or not.
  constexpr float reach = 100;
  constexpr float sure = 0.8F;
  constexpr int margin = 8;
  const Plane<float> distances = geodesic_distance(contrast, prompt.corrections, label, 1, context);
  const Rect window = bounds_in_reach(distances, reach, prompt.previous, label).grown(margin);
  const Grid grid = Grid::with_cells(intersection(window, Rect::of(prompt.size())), most_cells);
  FlipProblem patch{grid, {}, BytePlane(grid.size)};
  std::transform(lab.channels.begin(), lab.channels.end(), patch.lab.channels.begin(),
                 [&](const Plane<float>& channel) { return at_centres(channel, grid); });

  constexpr std::uint8_t flipped = 2;
  const auto is_own = [=](std::uint8_t mark) { return mark == label; };
  BytePlane kinds = at_centres(prompt.previous, grid);
  std::transform(kinds.begin(), kinds.end(), kinds.begin(),
                 [=](std::uint8_t previous) { return previous == label ? flipped : stays; });
  paint_marks(prompt.corrections, is_own, flips, grid, kinds);
  const LabelPlanes colour =
      colour_prior(patch.lab, kinds, 3, {.clusters = 8, .samples = 256}, context);

  const Plane<float> distance = at_centres(distances, grid);
  for (std::ptrdiff_t i = 0; i < kinds.area(); ++i) {
    const bool is_apart = distance[i] > reach || colour[stays][i] > sure;
    patch.seeds[i] = kinds[i] == stays && is_apart ? stays : unmarked;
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
    float* out = estimate.probabilities.emplace_back(labels.size()).data();
    for_each_pack(labels.area(), context,
                  [=, in = labels.data()]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
                    if_equal(simd::load_floats<N>(in + i), static_cast<float>(label), 1.0F, 0.0F)
                        .store(out + i);
                  });
  }
  return estimate;
}

/// Moves each cell's probability to `label` in the measure that it flips.
inline void apply_patch(const Grid& grid, const Plane<float>& flip, std::uint8_t label,
                        Estimate& estimate) {
  const Rect window = grid.window;
  const Plane<float> shares = resized(flip, window.size());
  for (int y = 0; y < window.height; ++y) {
    const Point start = window.corner() + Point{0, y};
    std::uint8_t* labels = &estimate.labels(start);
    float* gaining = &estimate.probabilities[label](start);
    for (int x = 0, end = 0; x < window.width; x = end) {
      end = end_of_stretch(labels, x, window.width);
      const std::uint8_t own = labels[x];
      float* losing = &estimate.probabilities[own](start);
      for (; own != label && x < end; ++x) {
        const float share = shares(x, y);
        gaining[x] += share * losing[x];
        losing[x] -= share * losing[x];
        labels[x] = share > 0.5F ? label : own;
      }
    }
  }
}

}  // namespace strokecut::detail
