#pragma once

// A correction as a small problem of its own: which working pixels near a new stroke flip to its
// label?

#include <algorithm>
#include <cstdint>

#include "strokecut/core/runs.hpp"
#include "strokecut/method.hpp"
#include "strokecut/runtime/for_each_pack.hpp"

namespace strokecut::detail {

/// The label indices of a patch.
inline constexpr std::uint8_t stays = 0;
inline constexpr std::uint8_t flips = 1;

/// Within `window`, the corrections of `label` are seeds of `flips`, and other labels' seeds are
/// seeds of `stays`.
inline BytePlane flip_seeds(const Prompt& prompt, std::uint8_t label, Rect window) {
  BytePlane seeds = prompt.seeds.crop(window);
  const BytePlane corrections = prompt.corrections.crop(window);
  std::transform(seeds.begin(), seeds.end(), corrections.begin(), seeds.begin(),
                 [label](std::uint8_t seed, std::uint8_t correction) {
                   const std::uint8_t by_seed =
                       seed == label || seed == unmarked ? unmarked : stays;
                   return correction == label ? flips : by_seed;
                 });
  return seeds;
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
inline void apply_patch(Rect window, const Plane<float>& shares, std::uint8_t label,
                        Estimate& estimate) {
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
