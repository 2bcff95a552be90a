#pragma once

// From a sighting to a grid, and to a method's prompt or straight to an estimate.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "strokecut/method.hpp"
#include "strokecut/pipeline/shrink_seeds.hpp"
#include "strokecut/pipeline/sighting.hpp"
#include "strokecut/pipeline/window.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

/// The grid for an object with these bounds: its surroundings, unless those are most of the window
/// that the prompt alone would get.
inline Grid grid_round(Rect object, const Constraints& constraints, const Scale& scale) {
  constexpr double margin = 0.5;
  constexpr double most_share = 0.7;
  const Rect whole = window_for(constraints, scale);
  const Rect closer = intersection(with_margin(object, margin, constraints.seeds.size()), whole);
  const bool is_worth_it = scale.margin && scale.zoom_below > 0 && !object.empty() &&
                           !closer.empty() && area_share(closer, whole) < most_share;
  return Grid::with_cells(is_worth_it ? closer : whole, scale.working_pixels);
}

/// Whether the object runs into a side of the grid, beyond which it may go on within `whole`.
inline bool is_cut_off(Rect object, const Grid& grid, Rect whole) {
  return !object.empty() && hull(grid.window, intersection(object.grown(1), whole)) != grid.window;
}

/// The rectangle round the object in an earlier result, judged on that result's grid.
inline Rect object_bounds(const Result& previous) {
  const BytePlane& indices = previous.labels.indices();
  const std::uint8_t outside = previous.labels.index_of(background).value_or(unmarked);
  if (!previous.provenance || previous.provenance->from_mask) {
    return bounds_without(indices, outside);
  }
  const Grid& grid = previous.provenance->grid;
  const Rect found = bounds_without(at_centres(indices, grid), outside);
  return found.empty() ? found : grid.pixels_of(found);
}

/// The grid for a correction that concerns `object`. That is the earlier result's, for which the
/// method is prepared, unless the object has outgrown it or is lost in it.
inline Grid sighted_correction_grid(Rect object, const Constraints& constraints,
                                    const Result& previous, const Scale& scale) {
  const Grid wanted = grid_round(object, constraints, scale);
  if (!previous.provenance) {
    return wanted;
  }
  constexpr double least_share = 0.2;
  const Rect window = previous.provenance->grid.window;
  const Grid earlier = Grid::with_cells(window, scale.working_pixels);
  const bool still_fits =
      !is_cut_off(object, earlier, window_for(constraints, scale)) &&
      (earlier.is_full_size() || area_share(wanted.window, window) > least_share);
  return still_fits ? earlier : wanted;
}

/// Blends the logits into the previous labels towards the edge of a local sighting's window, so
/// that the window leaves no step in the outline.
inline void fade_to_previous(Prompt& prompt, const Box& window, const Grid& grid) {
  const auto weights = [](Extent seen, Extent all, int count) {
    constexpr int ramp_parts = 6;
    Buffer<float> found(count);
    for (int i = 0; i < count; ++i) {
      const double steps = seen.steps_to(all.at(i + 0.5, count), ramp_parts);
      found[i] = static_cast<float>(std::clamp(smaller(steps, ramp_parts - steps), 0.0, 1.0));
    }
    return found;
  };
  const Buffer<float> across = weights(window.x, Box::of(grid.window).x, grid.size.width);
  const Buffer<float> down = weights(window.y, Box::of(grid.window).y, grid.size.height);
  for (int y = 0; y < grid.size.height; ++y) {
    for (int x = 0; x < grid.size.width; ++x) {
      const float before = 6 * static_cast<float>(prompt.previous(x, y)) - 3;
      float& logit = prompt.object_logits(x, y);
      logit = before + across[x] * down[y] * (logit - before);
    }
  }
}

inline void add_sighting(Prompt& prompt, const Sighting& sighting, const Grid& grid) {
  prompt.object_logits = sighting.over(Box::of(grid.window), grid.size);
  prompt.object_iou = sighting.iou;
  if (sighting.is_local) {
    fade_to_previous(prompt, sighting.window, grid);
  }
}

/// Makes the likeliest free pixel object. A tiny object may have fallen between the pixels'
/// centres.
inline void keep_likeliest_pixel(Prompt& prompt) {
  float* likeliest = nullptr;
  for (std::ptrdiff_t i = 0; i < prompt.seeds.area(); ++i) {
    float& logit = prompt.object_logits[i];
    if (prompt.seeds[i] == unmarked && (likeliest == nullptr || logit > *likeliest)) {
      likeliest = &logit;
    }
  }
  if (likeliest != nullptr) {
    *likeliest = larger(*likeliest, 1.0F);
  }
}

/// The estimate that the prompt's object logits and seeds give by themselves.
inline Estimate estimate_from_logits(const Prompt& prompt, simd::Lanes lanes) {
  Estimate estimate{IndexPlane(prompt.size()), {Plane<float>(prompt.size()), prompt.object_logits}};
  simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (std::ptrdiff_t i = 0; i < estimate.labels.area(); i += simd::pack_size) {
      const Floats logit = Floats::load(&prompt.object_logits[i]);
      const Floats seed = simd::load_floats<N>(&prompt.seeds[i]);
      if_less(seed, 2.0F, seed, if_less(0.0F, logit, 1.0F, Floats()))
          .template to<std::uint8_t>()
          .store(&estimate.labels[i]);
      const Floats object = simd::logistic(logit);
      object.store(&estimate.probabilities[1][i]);
      (1.0F - object).store(&estimate.probabilities[0][i]);
    }
  });
  return estimate;
}

/// The image's pixels round all but label 0.
inline Rect object_bounds(const Solution& solution) {
  return solution.grid.pixels_of(bounds_without(solution.estimate.labels, 0));
}

}  // namespace strokecut::detail
