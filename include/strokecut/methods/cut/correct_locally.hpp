#pragma once

// A correction by one cut. The wrong patch is what the new seeds reach without crossing an edge, so
// it flips even if its colour is that of the label it had.

#include <cstdint>
#include <utility>

#include "strokecut/methods/cut/colour_models.hpp"
#include "strokecut/methods/cut/cut_image.hpp"
#include "strokecut/methods/cut/place_prior.hpp"

namespace strokecut::detail {

/// Adds the colour term of colour models that are rough, but quick enough for a correction.
inline void add_rough_colours(const ColourPlanes& colours, const BytePlane& labels,
                              CutOptions options, float limit, Plane<float>& unary,
                              const Context& context) {
  options.samples = smaller(options.samples, 128);
  options.mixture.components = smaller(options.mixture.components, 3);
  options.mixture.sum_components = false;
  ColourModels models;
  models.fit(colours, labels, options, context.serial());
  models.add_unary(colours, limit, unary, context);
}

/// The unary terms for the corrections of `label`. In geodesic distance, they compete with the
/// other label's seeds. In colour, their surroundings compete with that label's distant pixels.
inline Plane<float> patch_unary(const CutImage& image, const Prompt& prompt, std::uint8_t label,
                                const CutOptions& options, const Context& context) {
  constexpr float reach = 5;     // How far a seed wins where no other seed is nearer.
  constexpr float close = 1.4F;  // Pixels as near as this are samples of the patch's colours.
  constexpr float distance_weight = 3;
  constexpr float colour_limit = 1.5F;  // It is low, since colour gave the wrong mask here.
  const auto other = static_cast<std::uint8_t>(1 - label);
  const GridEdges costs = path_costs(image.colours, 0.04F, context);
  const Plane<float> distances = geodesic_distance(costs, prompt.corrections, label, 2, context);
  Plane<float> unary =
      nearness(distances, geodesic_distance(costs, prompt.seeds, other, 1, context), 0.2F, reach,
               (label == 1 ? 1.0F : -1.0F) * distance_weight, context);

  const auto sample_of = [=]<class Floats>(const Floats& distance,
                                           const Floats& previous) STROKECUT_KERNEL {
    const Floats if_distant = if_less(distance, reach, unmarked, other);
    return if_equal(previous, other, if_less(distance, close, label, if_distant), unmarked);
  };
  BytePlane samples(image.size());
  map_pixels(samples, sample_of, context.serial(), distances, prompt.previous);
  add_rough_colours(image.colours, samples, options, colour_limit, unary, context);
  return unary;
}

/// Fixes every pixel but those that have the other label, no seed, and a unary term near 0.
inline BytePlane patch_constraints(const Prompt& prompt, const BytePlane& labels,
                                   std::uint8_t label, const Plane<float>& unary,
                                   const Context& context) {
  constexpr float sure = 4;
  const auto constraint = [=](const auto& seed, const auto& now,
                              const auto& term) STROKECUT_KERNEL {
    const auto by_term = if_less(term, -sure, 0.0F, if_less(sure, term, 1.0F, unmarked));
    return if_equal(seed, unmarked, if_equal(now, label, label, by_term), seed);
  };
  BytePlane fixed(labels.size());
  map_pixels(fixed, constraint, context.serial(), prompt.seeds, labels, unary);
  return fixed;
}

inline Estimate correct_locally(CutImage& image, const Prompt& prompt, const CutOptions& options,
                                const Context& context) {
  BytePlane labels = prompt.previous;
  for (const std::uint8_t label : {std::uint8_t{0}, std::uint8_t{1}}) {
    if (has_label(prompt.corrections, label)) {
      const Plane<float> unary = patch_unary(image, prompt, label, options, context);
      image.solver.forget_flow();  // The last flow was for other unary terms.
      labels = image.solver.solve(
          image.contrast, unary, patch_constraints(prompt, labels, label, unary, context), context);
    }
  }
  return {std::move(labels)};
}

}  // namespace strokecut::detail
