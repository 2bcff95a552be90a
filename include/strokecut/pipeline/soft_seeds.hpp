#pragma once

// A hint or a tight box, put as seeds for a method that cannot locate an object. The method obeys
// them on its working pixels, but they do not bind the final mask.

#include <cmath>

#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/pipeline/window.hpp"

namespace strokecut::detail {

/// What is left of `shape` when it is shifted each way by a fifth of its mean side, or by as much
/// of that as leaves something.
inline Spans core_of(const Spans& shape) {
  for (int reach = static_cast<int>(std::sqrt(area_of(shape)) / 5);; reach /= 2) {
    Spans core = shape;
    for (const Point step :
         {Point{reach, 0}, Point{-reach, 0}, Point{0, reach}, Point{0, -reach}}) {
      Spans shifted = shape;
      for (Span& span : shifted) {
        span = {span.y + step.y, span.begin + step.x, span.end + step.x, span.label};
      }
      core = without(core, without(core, shifted));
    }
    if (!core.empty() || reach == 0) {
      return core;
    }
  }
}

/// The constraints, with `guess` marked as the object wherever they leave a choice.
inline Constraints with_guess(Constraints constraints, const Spans& guess) {
  Spans marks = without(guess, constraints.fixed);
  for (Span& span : marks) {
    span.label = constraints.ids.back();
  }
  constraints.fixed = overlaid(constraints.fixed, marks);
  constraints.seeds.add(std::move(marks));
  return constraints;
}

/// The hint's core becomes the object's seeds, and a loose box round it the region.
inline Constraints with_hint_as_seeds(Constraints constraints) {
  const Seeds& seeds = constraints.seeds;
  if (!seeds.region()) {
    Seeds boxed = seeds;
    boxed.set_region(with_margin(seeds.bounds(), 0.25, seeds.size()));
    constraints = Constraints(std::move(boxed), constraints.fixed);
  }
  const Spans core = core_of(constraints.seeds.hint());
  return with_guess(std::move(constraints), core);
}

/// A dot in the middle of the region, for when a method finds next to nothing in a tight box.
inline Constraints with_middle_as_seed(Constraints constraints) {
  const Rect box = constraints.seeds.region()->box;
  const Rect middle{box.x + box.width / 2, box.y + box.height / 2, 1, 1};
  return with_guess(std::move(constraints),
                    spans_of(middle.grown(smaller(box.width, box.height) / 40), foreground));
}

}  // namespace strokecut::detail
