#pragma once

// From a method's labels on working pixels to the image's pixels.

#include <algorithm>
#include <cstdint>
#include <utility>

#include "strokecut/pipeline/boundary_refiner.hpp"
#include "strokecut/pipeline/call.hpp"
#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/pipeline/correction.hpp"
#include "strokecut/pipeline/enlarge.hpp"
#include "strokecut/pipeline/gaps.hpp"
#include "strokecut/pipeline/smooth_outline.hpp"
#include "strokecut/pipeline/thin_parts.hpp"
#include "strokecut/pipeline/window.hpp"

namespace strokecut::detail {

inline bool refines(const Call& call, const Solution& solution) {
  return call.scale.polish && !solution.is_final;
}

inline void to_full_size(const Call& call, const Solution& solution, const Refinement& job,
                         const Patch& working, const Target& target) {
  if (refines(call, solution)) {
    refine_boundary(job, working, target);
  } else {
    enlarge(working, target);
  }
}

inline void draw_at_full_size(const Call& call, const Solution& solution,
                              const Constraints& constraints, bool follows_thin_parts,
                              BytePlane& out) {
  const Context& context = call.context;
  const Grid& grid = solution.grid;
  // On a grid that is nearly as fine as the pixels, a lump is as likely to be a true detail.
  const bool smooths =
      refines(call, solution) && grid.pitch() >= 2.5 && solution.estimate.probabilities.size() == 2;
  const BytePlane labels = smooths ? smoothed_labels(call.image, solution, context)
                                   : BytePlane(solution.estimate.labels);
  const auto draw = [&] {
    to_full_size(call, solution, {call.image, solution.range, constraints, context},
                 {grid, {}, labels}, Target::full_size(grid.window, grid.window, out, {}));
  };
  context.begin_stage("full size", 0.8);
  if (!refines(call, solution) || !follows_thin_parts || !constraints.has_background()) {
    draw();
    return;
  }
  TrailColours colours;
  context.together({draw, [&] { colours = {call.image, solution.range, grid, labels, context}; }});
  context.begin_stage("thin parts", 0.95);
  constexpr int reach = 4;  // Refinement moves a boundary by fewer working pixels than this.
  const Rect bounds = intersection(bounds_without(labels, 0).grown(reach), Rect::of(grid.size));
  if (colours.has_plain_background()) {
    GapFinder(colours, constraints.fixed, grid, out, context).clear_gaps(grid.pixels_of(bounds));
  }
  ThinPartTracer(colours, constraints.fixed, grid, out, context).trace(grid.pixels_of(bounds));
}

/// The pixels that change when the `patches` are laid over `labels`.
inline Spans corrected_pixels(const Call& call, BytePlane labels, BytePlane patches,
                              const Solution& solution, const Constraints& constraints) {
  const Grid& grid = solution.grid;
  Rect bounds = bounds_without(patches, unmarked);
  if (bounds.empty()) {
    return {};
  }
  for (int y = bounds.y; y < bounds.bottom(); ++y) {
    for (int x = bounds.x; x < bounds.right(); ++x) {
      labels(x, y) = patches(x, y) == unmarked ? labels(x, y) : patches(x, y);
    }
  }
  // The refined boundary can lie a little beyond the patches.
  for (int step = 0; step < 2; ++step) {
    dilate(patches, bounds);
    bounds = intersection(bounds.grown(1), Rect::of(grid.size));
  }
  call.context.begin_stage("full size", 0.85);
  const Rect part = grid.pixels_of(bounds);
  BytePlane proposed(part.size());
  const Patch focus{grid, {}, patches};
  to_full_size(call, solution, {call.image, solution.range, constraints, call.context, &focus},
               {grid, {}, labels}, Target::full_size(grid.window, part, proposed, part.corner()));
  return pixels_of_patches(patches, grid, part, proposed, constraints);
}

/// Outside the window, label 0 is there already. Not writing it leaves those pages unallocated.
inline void paint_fixed_pixels(const Constraints& constraints, Rect window, LabelMap& labels) {
  for (const Span& span : constraints.fixed) {
    const std::uint8_t index = labels.add_id(span.label);
    const Rect part = index != 0 ? span.rect() : intersection(span.rect(), window);
    std::fill_n(&labels.indices()(part.corner()), part.width, index);
  }
}

}  // namespace strokecut::detail
