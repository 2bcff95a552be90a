#pragma once

// Seeds for a label that the prompt leaves without: the object in a plain box, or the background
// round a click.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "strokecut/method.hpp"
#include "strokecut/prior/colour_prior.hpp"
#include "strokecut/prior/geodesic.hpp"

namespace strokecut {
namespace detail {

/// Takes back the guesses of `label` whose probability is below `wanted`; or, if few or none reach
/// that, below halfway from their mean to their best.
inline void keep_likely(const Plane<float>& probability, std::uint8_t label, float wanted,
                        const BytePlane& given, BytePlane& seeds) {
  const auto is_guess = [&](std::ptrdiff_t i) { return seeds[i] == label && given[i] == unmarked; };
  double total = 0;
  double count = 0;
  float best = 0;
  for (std::ptrdiff_t i = 0; i < seeds.area(); ++i) {
    if (is_guess(i)) {
      total += probability[i];
      best = larger(best, probability[i]);
      ++count;
    }
  }
  const double least = smaller<double>(wanted, 0.999 * (total / larger(count, 1.0) + best) / 2);
  for (std::ptrdiff_t i = 0; i < seeds.area(); ++i) {
    seeds[i] = is_guess(i) && probability[i] < least ? unmarked : seeds[i];
  }
}

/// Guesses that whatever is nearly as hard to reach from the object's seeds as the background's are
/// is background too. That parts an object from a like one which it touches.
inline void mark_remote(const GridEdges& contrast, BytePlane& seeds, const Context& context) {
  const Plane<float> distances = geodesic_distance(contrast, seeds, 1, 2, context);
  std::vector<float> to_background;
  for (std::ptrdiff_t i = 0; i < seeds.area(); ++i) {
    if (seeds[i] == 0) {
      to_background.push_back(distances[i]);
    }
  }
  if (to_background.empty()) {
    return;
  }
  const auto median = to_background.begin() + count_of(to_background) / 2;
  std::nth_element(to_background.begin(), median, to_background.end());
  const float remote = 0.8F * *median;
  for (std::ptrdiff_t i = 0; i < seeds.area(); ++i) {
    seeds[i] = seeds[i] == unmarked && distances[i] > remote ? 0 : seeds[i];
  }
}

}  // namespace detail

/// The prompt's seeds, and guesses where it needs them. The border is guessed to be background if
/// it is a hint, and the middle of the region to be the object if that has no seeds. Only the
/// guesses that their colours bear out are kept. `lab` is Lab / 100, and `contrast` its
/// contrast_costs().
inline BytePlane guess_seeds(const ColourPlanes& lab, const GridEdges& contrast,
                             const Prompt& prompt, const Context& context = {}) {
  BytePlane seeds = prompt.seeds;
  const bool lacks_object = prompt.label_count == 2 && !has_label(seeds, 1);
  if (!lacks_object && !prompt.border_is_hint) {
    return seeds;
  }
  if (prompt.border_is_hint) {
    detail::mark_border(seeds);
  }
  if (lacks_object) {
    const Rect region = prompt.region.value_or(Rect::of(seeds.size()));
    const Point inset = {region.width / 5, region.height / 5};
    fill_unmarked(seeds,
                  {region.x + inset.x, region.y + inset.y, region.width - 2 * inset.x,
                   region.height - 2 * inset.y},
                  1);
  }
  const LabelPlanes colour = colour_prior(lab, seeds, prompt.label_count, {}, context);
  // Most of a border is background, but much of a box is not object, so that threshold is higher.
  if (prompt.border_is_hint) {
    detail::keep_likely(colour[0], 0, 0.4F, prompt.seeds, seeds);
  }
  if (lacks_object) {
    detail::keep_likely(colour[1], 1, 0.85F, prompt.seeds, seeds);
  } else if (prompt.label_count == 2) {
    detail::mark_remote(contrast, seeds, context);
  }
  return seeds;
}

}  // namespace strokecut
