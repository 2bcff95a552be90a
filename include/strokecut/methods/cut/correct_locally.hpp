#pragma once

// A correction by one cut. The wrong patch is what the new seeds reach without crossing an edge, so
// it flips even if its colour is that of the label it had.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "strokecut/methods/cut/cut_image.hpp"
#include "strokecut/methods/cut/marks.hpp"
#include "strokecut/methods/cut/place_prior.hpp"

namespace strokecut::detail {

/// Adds the preference of colour models that are rough, but quick enough for a correction.
inline void add_rough_colours(const ColourPlanes& colours, const BytePlane& labels,
                              CutOptions options, float limit, Plane<float>& preference,
                              const Context& context) {
  options.samples = smaller(options.samples, 128);
  options.mixture.components = smaller(options.mixture.components, 3);
  options.mixture.sum_components = false;
  ColourModels models;
  models.fit(colours, labels, options, context.serial());
  models.add_preference(colours, limit, preference, context);
}

/// Each cell's preference for label 1, where the corrections of `label` compete with the other
/// label's seeds, in geodesic distance, and with its cells far away, in colour.
inline Plane<float> patch_preference(const CutImage& image, const Prompt& prompt,
                                     std::uint8_t label, const CutOptions& options,
                                     const Context& context) {
  constexpr float reach = 2.5F;  // How far a seed wins where no other seed is nearer.
  constexpr float close = 0.7F;  // Cells as near as this show the patch's colours.
  constexpr float distance_weight = 3;
  constexpr float colour_limit = 1.5F;  // Low: colour is what misled the mask here.
  const auto other = static_cast<std::uint8_t>(1 - label);
  const GridEdges costs = step_costs(image.colours, 0.02F, context);
  const Plane<float> distances = geodesic_distance(costs, prompt.corrections, label, 2, context);
  Plane<float> preference =
      nearness(distances, geodesic_distance(costs, prompt.seeds, other, 1, context), 0.1F, reach,
               (label == 1 ? 1.0F : -1.0F) * distance_weight, context);

  BytePlane samples(image.size());
  simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (std::ptrdiff_t i = 0; i < samples.area(); i += simd::pack_size) {
      const Floats distance = Floats::load(&distances[i]);
      const Floats role =
          if_less(distance, close, label, if_less(distance, reach, unmarked, Floats(other)));
      if_equal(simd::load_floats<N>(&prompt.previous[i]), other, role, unmarked)
          .template to<std::uint8_t>()
          .store(&samples[i]);
    }
  });
  add_rough_colours(image.colours, samples, options, colour_limit, preference, context);
  return preference;
}

/// Only cells that had the other label, and are in doubt, are left free.
inline BytePlane patch_constraints(const Prompt& prompt, const BytePlane& labels,
                                   std::uint8_t label, const Plane<float>& preference,
                                   const Context& context) {
  constexpr float sure = 4;
  BytePlane fixed(labels.size());
  simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (std::ptrdiff_t i = 0; i < fixed.area(); i += simd::pack_size) {
      const Floats wish = Floats::load(&preference[i]);
      const Floats seed = simd::load_floats<N>(&prompt.seeds[i]);
      Floats cell = if_less(wish, -sure, 0.0F, if_less(sure, wish, 1.0F, Floats(unmarked)));
      cell = if_equal(simd::load_floats<N>(&labels[i]), label, label, cell);
      if_equal(seed, unmarked, cell, seed).template to<std::uint8_t>().store(&fixed[i]);
    }
  });
  return fixed;
}

inline Estimate correct_locally(CutImage& image, const Prompt& prompt, const CutOptions& options,
                                const Context& context) {
  BytePlane labels = prompt.previous;
  for (const std::uint8_t label : {std::uint8_t{0}, std::uint8_t{1}}) {
    if (has_label(prompt.corrections, label)) {
      const Plane<float> preference = patch_preference(image, prompt, label, options, context);
      image.solver.forget_flow();  // The last flow served other terminals, and would be in the way.
      labels = image.solver.solve(image.contrast, preference,
                                  patch_constraints(prompt, labels, label, preference, context),
                                  context);
    }
  }
  return {std::move(labels)};
}

}  // namespace strokecut::detail
