#pragma once

// A first mask and a correction, apart from the method: from the seeds to working pixels, and back.

#include <memory>
#include <optional>
#include <utility>

#include "strokecut/pipeline/correction.hpp"
#include "strokecut/pipeline/full_size.hpp"
#include "strokecut/pipeline/solve.hpp"
#include "strokecut/result.hpp"

namespace strokecut::detail {

/// A corrected result, but for its mask. Nothing of the earlier result has been touched yet.
struct Revision {
  Result result;
  /// The pixels to change in the earlier mask; none if `result` has a mask of its own.
  std::optional<Spans> changes = {};

  /// The whole result. It may take the pixels out of `earlier`, but not if it throws.
  Result applied_to(LabelMap& earlier) && {
    if (changes) {
      paint(*changes, earlier);
      result.labels = std::move(earlier);
    }
    return std::move(result);
  }
};

inline void record(Constraints constraints, Solution solution, bool from_mask, Result& result) {
  result.predicted_iou = solution.predicted_iou;
  result.summary = {solution.estimate.iterations, solution.estimate.converged, {}};
  result.provenance = std::make_shared<const Provenance>(Provenance{
      std::move(constraints.seeds), std::move(constraints.fixed), from_mask, solution.grid,
      std::move(constraints.ids), std::move(solution.estimate.probabilities)});
}

inline Result first_mask(const Call& call, Constraints constraints,
                         const std::optional<Sighting>& sighting) {
  Result result = Result::from_mask(LabelMap(BytePlane(call.image.size()), constraints.ids));
  Solution solution;
  if (constraints.settles_everything()) {
    solution.grid =
        Grid::with_cells(window_for(constraints, call.scale), call.scale.working_pixels);
  } else {
    require(!constraints.ids.empty(),
            "there is no prompt: add a box, a polygon or a stroke on the object");
    require(constraints.ids.size() > 1,
            "only background is marked: add a box, a polygon or a stroke on the object");
    solution =
        sighting ? solve_sighted(call, constraints, *sighting) : solve_unsighted(call, constraints);
    // A sighting that is as fine as the pixels has missed no thin part.
    const bool is_fine = sighting && sighting->window.longer_side() <= sighting->logits.width();
    draw_at_full_size(call, solution, constraints, !is_fine, result.labels.indices());
    // A prompt means some object. If drawing it has left nothing, the sighting must do.
    if (sighting && bounds_of(constraints.seeds.marked(), background).empty() &&
        is_blank(result.labels.indices(), solution.grid.window)) {
      Sighting alone = *sighting;
      alone.is_final = true;
      solution = solve_sighted(call, constraints, alone);
      solution.is_final = true;
      draw_at_full_size(call, solution, constraints, false, result.labels.indices());
    }
  }
  paint_fixed_pixels(constraints, solution.grid.window, result.labels);
  record(std::move(constraints), std::move(solution), false, result);
  return result;
}

/// What the method makes of the seeds that a mask contradicts.
struct Amendment {
  Solution solution;
  BytePlane patches = {};  ///< The new labels of the working pixels that change.
  Spans pixels = {};       ///< The same at full size.
};

inline Amendment amend(const Call& call, const Constraints& constraints, const Result& previous,
                       const Spans& wrong) {
  const Rect bounds = can_locate(call, constraints) ? object_bounds(previous) : Rect();
  const std::optional<Sighting> sighting =
      locate(call, constraints, &previous.labels, bounds, wrong);
  // The grid must hold what the correction takes away, as well as what is left.
  const Grid grid = sighting ? sighted_correction_grid(hull(sighting->bounds, bounds), constraints,
                                                       previous, call.scale)
                             : correction_grid(constraints, previous, call.scale);
  Prompt prompt = shrink_seeds(constraints, grid);
  add_correction(prompt, constraints, grid, previous.labels, wrong);
  Solution solution =
      sighting ? solve_on(call, grid, prompt, *sighting) : solve_on(call, grid, prompt);
  if (sighting && sighting->is_local) {  // It has not seen enough to judge the whole.
    solution.predicted_iou = previous.predicted_iou;
  }

  call.context.begin_stage("correction", 0.8);
  BytePlane patches = prompt.corrections;
  if (const auto& before = previous.provenance;
      sighting && before && !before->from_mask && before->probabilities.size() == 2) {
    add_second_thoughts(*before, prompt, solution, patches);
  }
  patches = corrected_patches(prompt, solution.estimate.labels, std::move(patches));
  Spans pixels = corrected_pixels(call, std::move(prompt.previous), patches, solution, constraints);
  return {std::move(solution), std::move(patches), std::move(pixels)};
}

/// Nothing if the seeds do not build on the prompt of `previous`.
inline std::optional<Revision> correct(const Call& call, const Seeds& seeds,
                                       const Result& previous) {
  const std::shared_ptr<const Provenance> before = previous.provenance;
  const bool from_mask = !before || before->from_mask;
  Constraints constraints(seeds, call.transparent,
                          from_mask ? previous.labels.ids() : std::vector<Label>());
  const bool keeps_prompt = before && only_adds(*before, constraints);
  if (!from_mask && !keeps_prompt) {
    return std::nullopt;
  }
  const Spans none;
  const Spans& settled = before ? before->fixed : none;
  const Spans wrong = contradictions(seeds.marked(), settled, previous.labels);
  auto [solution, patches, changes] =
      !wrong.empty() ? amend(call, constraints, previous, wrong)
                     : Amendment{{.grid = correction_grid(constraints, previous, call.scale),
                                  .predicted_iou = previous.predicted_iou}};
  if (keeps_prompt && before->grid == solution.grid && !before->probabilities.empty()) {
    solution.estimate.probabilities =
        corrected_probabilities(*before, patches, solution.estimate, constraints.ids);
  }
  changes = contradictions(overlaid(changes, constraints.fixed), settled, previous.labels);
  Result result;
  result.changed = bounds_of(changes);
  record(std::move(constraints), std::move(solution), from_mask, result);
  return Revision{std::move(result), std::move(changes)};
}

/// Background clicks in a region trim its object, and must not lead the method to another. So they
/// correct the region's own mask, which stays as it is if they were outside it anyway.
inline std::optional<Result> run_and_trim(const Call& call, const Seeds& seeds) {
  if (!has_only_background_clicks(seeds)) {
    return std::nullopt;
  }
  Seeds region = seeds;
  region.clear_marks();
  Constraints constraints(std::move(region), call.transparent);
  const std::optional<Sighting> sighting = locate(call, constraints);
  if (!sighting) {
    return std::nullopt;
  }
  Result first = first_mask(call, std::move(constraints), sighting);
  Result trimmed = correct(call, seeds, first).value().applied_to(first.labels);
  trimmed.changed = first.changed;
  return trimmed;
}

inline Result run(const Call& call, const Seeds& seeds) {
  if (std::optional<Result> result = run_and_trim(call, seeds)) {
    return std::move(*result);
  }
  Constraints constraints(seeds, call.transparent);
  const std::optional<Sighting> sighting = locate(call, constraints);
  return first_mask(call, std::move(constraints), sighting);
}

inline Revision refine(const Call& call, const Seeds& seeds, const Result& previous) {
  std::optional<Revision> revision = correct(call, seeds, previous);
  return revision ? std::move(*revision) : Revision{run(call, seeds)};
}

}  // namespace strokecut::detail
