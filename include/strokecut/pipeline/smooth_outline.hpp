#pragma once

// Where the contrast is weak, a method's outline wanders by a working pixel or two. On a large
// photo those become lumps, which boundary refinement is too local to take away.

#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/image/blur.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/trail_colours.hpp"
#include "strokecut/runtime/for_each_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

/// Whether a working pixel's colour is also found close by under another label.
inline bool lacks_contrast(const ImageView& image, const Solution& solution, Point p) {
  constexpr float least_contrast = 0.2F;
  const Grid& grid = solution.grid;
  const BytePlane& labels = solution.estimate.labels;
  const auto colour_of = [&](Point q) {
    return scaled_colour(image, solution.range, {grid.centre_x(q.x), grid.centre_y(q.y)});
  };
  const Colour own = colour_of(p);
  for (const Point step : forward_steps) {
    for (const Point other : {p + step + step, p - step - step}) {
      if (Rect::of(grid.size).contains(other) && labels(other) != labels(p) &&
          squared_distance(colour_of(other), own) < square(least_contrast)) {
        return true;
      }
    }
  }
  return false;
}

/// The labels of a solution with two probabilities, without lumps. A working pixel follows the mean
/// log odds round it, unless the method is sure of it or its colour stands out.
inline BytePlane smoothed_labels(const ImageView& image, const Solution& solution,
                                 const Context& context) {
  const BytePlane& given = solution.estimate.labels;
  const auto log_odds = []<class Floats>(const Floats& p, const Floats& label) STROKECUT_KERNEL {
    const Floats held = simd::clamp(p, 0, 1);  // The plane's slack may hold anything.
    const Floats size = simd::abs(simd::log((held + 0.02F) / (1.02F - held)));
    return if_equal(label, 0.0F, -size, size);
  };
  // A blur alone would shrink what is convex. Twice the blur, less the blur of that, does not.
  const auto decide = []<class Floats>(const Floats& own, const Floats& once, const Floats& twice,
                                       const Floats& label) STROKECUT_KERNEL {
    const Floats vote = once * 2.0F - twice + own * square(own) * 0.1F;
    return if_less(vote * own, 0.0F, 1.0F - label, label);
  };
  const auto blur = [&](const Plane<float>& plane) {
    return blurred(blurred(plane, context), context);
  };
  Plane<float> odds(given.size());
  map_pixels(odds, log_odds, context, solution.estimate.probabilities[1], given);
  BytePlane labels(given.size());
  const Plane<float> mean = blur(odds);
  map_pixels(labels, decide, context, odds, mean, blur(mean), given);
  for (int i = 0; i < labels.area(); ++i) {
    if (labels[i] != given[i] &&
        !lacks_contrast(image, solution, {i % labels.width(), i / labels.width()})) {
      labels[i] = given[i];
    }
  }
  return labels;
}

}  // namespace strokecut::detail
