#pragma once

// A correction by one cut, whose unary term is the flip_prior(). A wrong patch flips even if its
// colour is that of the label it had.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "strokecut/methods/cut/cut_image.hpp"
#include "strokecut/prior/flip_prior.hpp"

namespace strokecut::detail {

inline Estimate correct_locally(CutImage& image, const Prompt& prompt, const Context& context) {
  constexpr float step_cost = 0.35F;
  constexpr float reach_per_depth = 0.85F;  // More saves clicks, and makes more of them harmful.
  const GridEdges costs = contrast_costs(
      squared_differences(image.colours.channels, Neighbourhood::eight, context.serial()),
      step_cost, context.serial());
  BytePlane labels = prompt.previous;
  for (const std::uint8_t label : {std::uint8_t{0}, std::uint8_t{1}}) {
    if (!has_label(prompt.corrections, label)) {
      continue;
    }
    auto [window, unary] =
        flip_prior(image.colours, costs, prompt, label, reach_per_depth, context);
    BytePlane fixed = prompt.seeds.crop(window);
    const BytePlane now = labels.crop(window);
    for (std::ptrdiff_t i = 0; i < fixed.area(); ++i) {
      unary[i] = label == 1 ? unary[i] : -unary[i];
      fixed[i] = fixed[i] == unmarked && now[i] == label ? label : fixed[i];
    }
    image.solver.forget_flow();  // The last flow was for other unary terms.
    labels.paste(image.solver.solve(edges_within(image.contrast, window), unary, fixed, context),
                 Rect::of(window.size()), window.corner());
  }
  return {std::move(labels)};
}

}  // namespace strokecut::detail
