#pragma once

// Chooses the working grid for a prompt, and lets the method label it.

#include <optional>

#include "strokecut/pipeline/call.hpp"
#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/pipeline/expected_iou.hpp"
#include "strokecut/pipeline/follow_sighting.hpp"
#include "strokecut/pipeline/shrink_seeds.hpp"
#include "strokecut/pipeline/soft_seeds.hpp"
#include "strokecut/pipeline/window.hpp"

namespace strokecut::detail {

/// Whether the method is to be asked where the object is.
inline bool can_locate(const Call& call, const Constraints& constraints) {
  return call.method.locate && constraints.has_one_object() && !constraints.settles_everything();
}

/// The later arguments are a correction's, as in Query.
inline std::optional<Sighting> locate(const Call& call, const Constraints& constraints,
                                      const LabelMap* previous = nullptr, Rect previous_bounds = {},
                                      const Spans& wrong = {}) {
  if (!can_locate(call, constraints)) {
    return std::nullopt;
  }
  call.context.begin_stage("locate", 0.02);
  return call.method.locate(
      {call.image, constraints, call.scale.range, previous, previous_bounds, wrong}, call.context);
}

inline Solution solve_on(const Call& call, const Grid& grid, const Prompt& prompt) {
  Solution solution = call.method.solve(grid, prompt, call.context);
  solution.predicted_iou = expected_iou(solution.estimate.probabilities,
                                        prompt.has_background ? 1 : 0, call.context.lanes);
  return solution;
}

/// Adds the sighting to the prompt.
inline Solution solve_on(const Call& call, const Grid& grid, Prompt& prompt,
                         const Sighting& sighting) {
  const simd::Lanes lanes = call.context.lanes;
  add_sighting(prompt, sighting, grid);
  if (sighting.is_final && prompt.previous.empty() && !has_label(prompt.seeds, 1)) {
    keep_likeliest_pixel(prompt);
  }
  Solution solution = sighting.is_final ? Solution{grid, range_in(call.image, grid, call.scale),
                                                   estimate_from_logits(prompt, lanes),
                                                   grid.is_full_size() && !sighting.is_local}
                                        : call.method.solve(grid, prompt, call.context);
  // The probabilities are too sure of themselves, which squaring makes up for.
  const float expected = expected_iou(solution.estimate.probabilities, 1, lanes);
  solution.predicted_iou = (square(expected) + sighting.iou) / 2;
  return solution;
}

/// Solves round the sighted object, and again on a wider grid if it turns out to be cut off.
inline Solution solve_sighted(const Call& call, const Constraints& constraints,
                              const Sighting& sighting) {
  const Rect whole = window_for(constraints, call.scale);
  Grid grid = grid_round(sighting.bounds, constraints, call.scale);
  for (int widenings_left = 2;; --widenings_left) {
    Prompt prompt = shrink_seeds(constraints, grid);
    Solution solution = solve_on(call, grid, prompt, sighting);
    if (widenings_left == 0 || !is_cut_off(object_bounds(solution), grid, whole)) {
      return solution;
    }
    grid = grid_round(grid.window, constraints, call.scale);
  }
}

/// Solves on all that may be object; if the object is tiny there, solves again on a closer grid.
inline Solution solve_closely(const Call& call, const Constraints& constraints) {
  const Scale& scale = call.scale;
  const Grid grid = Grid::with_cells(window_for(constraints, scale), scale.working_pixels);
  Solution solution = solve_on(call, grid, shrink_seeds(constraints, grid));
  const auto window = closer_window(grid, object_bounds(solution), scale, call.image.size());
  if (!constraints.has_background() || !window) {
    return solution;
  }
  const Grid closer = Grid::with_cells(*window, scale.working_pixels);
  return solve_on(call, closer, shrink_seeds(constraints, closer));
}

inline Solution solve_unsighted(const Call& call, const Constraints& constraints) {
  if (!constraints.seeds.hint().empty()) {
    return solve_closely(call, with_hint_as_seeds(constraints));
  }
  Solution solution = solve_closely(call, constraints);
  if (!constraints.seeds.has_tight_box() || !constraints.has_one_object()) {
    return solution;
  }
  const Rect box = constraints.seeds.region()->box;
  const bool falls_short = area_share(object_bounds(solution), box) < 0.5;
  if (falls_short) {
    solution = solve_closely(call, with_middle_as_seed(constraints));
  }
  // Refinement could erase so faint or so thin a thing.
  solution.is_final =
      solution.grid.is_full_size() && (falls_short || smaller(box.width, box.height) < 4);
  return solution;
}

}  // namespace strokecut::detail
