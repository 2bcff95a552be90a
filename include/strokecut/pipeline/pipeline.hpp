#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "strokecut/image/image.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/boundary_refiner.hpp"
#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/pipeline/correction.hpp"
#include "strokecut/pipeline/driver.hpp"
#include "strokecut/pipeline/enlarge.hpp"
#include "strokecut/pipeline/expected_iou.hpp"
#include "strokecut/pipeline/follow_sighting.hpp"
#include "strokecut/pipeline/shrink_seeds.hpp"
#include "strokecut/pipeline/soft_seeds.hpp"
#include "strokecut/pipeline/thin_parts.hpp"
#include "strokecut/pipeline/window.hpp"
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

/// One call of Segmenter, apart from the method: from the seeds to working pixels, and back.
struct Pipeline {
  const ImageView& image;
  const Spans& transparent;
  const Scale& scale;
  const Context& context;
  const Solver& method;

  [[nodiscard]] Result run(const Seeds& seeds) const {
    if (std::optional<Result> result = run_and_trim(seeds)) {
      return std::move(*result);
    }
    Constraints constraints(seeds, transparent);
    const std::optional<Sighting> sighting = locate(constraints, nullptr);
    return run(std::move(constraints), sighting);
  }

  [[nodiscard]] Revision refine(const Seeds& seeds, const Result& previous) const {
    const std::shared_ptr<const Provenance> before = previous.provenance;
    const bool from_mask = !before || before->from_mask;
    Constraints constraints(seeds, transparent,
                            from_mask ? previous.labels.ids() : std::vector<Label>());
    const bool keeps_prompt = before && only_adds(*before, constraints);
    if (!from_mask && !keeps_prompt) {
      return {run(seeds)};
    }
    const Spans none;
    const Spans& settled = before ? before->fixed : none;
    Solution solution{correction_grid(constraints, previous, scale)};
    solution.predicted_iou = previous.predicted_iou;
    BytePlane patches;
    Spans changes;
    if (const Spans wrong = contradictions(seeds.marked(), settled, previous.labels);
        !wrong.empty()) {
      const std::optional<Sighting> sighting = locate(constraints, &previous);
      const Grid grid =
          sighting ? correction_grid(*sighting, constraints, previous, scale) : solution.grid;
      Prompt prompt = shrink_seeds(constraints, grid);
      add_correction(prompt, constraints, grid, previous.labels, wrong);
      solution = sighting ? solve(grid, prompt, *sighting) : solve(grid, prompt);
      context.begin_stage("correction", 0.8);
      patches = prompt.corrections;
      if (sighting && !from_mask && before->probabilities.size() == 2) {
        add_second_thoughts(*before, prompt, solution, patches);
      }
      patches = corrected_patches(prompt, solution.estimate.labels, std::move(patches));
      changes = corrected_pixels(std::move(prompt.previous), patches, solution, constraints);
    }
    if (keeps_prompt && before->grid == solution.grid && !before->probabilities.empty()) {
      solution.estimate.probabilities =
          corrected_probabilities(*before, patches, solution.estimate, constraints.ids);
    }
    changes = contradictions(overlaid(changes, constraints.fixed), settled, previous.labels);
    Result result;
    result.changed = bounds_of(changes);
    record(std::move(constraints), std::move(solution), from_mask, result);
    return {std::move(result), std::move(changes)};
  }

 private:
  [[nodiscard]] Result run(Constraints constraints, const std::optional<Sighting>& sighting) const {
    Result result = Result::from_mask(LabelMap(BytePlane(image.size()), constraints.ids));
    Solution solution;
    if (constraints.settles_everything()) {
      solution.grid = Grid::with_cells(window_for(constraints, scale), scale.working_pixels);
    } else {
      require(!constraints.ids.empty(),
              "there is no prompt: add a box, a polygon or a stroke on the object");
      require(constraints.ids.size() > 1,
              "only background is marked: add a box, a polygon or a stroke on the object");
      solution = sighting ? solve_sighted(constraints, *sighting) : solve_unsighted(constraints);
      // A sighting that is as fine as the pixels has missed no thin part.
      const bool is_fine = sighting && sighting->window.longer_side() <= sighting->logits.width();
      draw_at_full_size(solution, constraints, !is_fine, result.labels.indices());
    }
    paint_fixed_pixels(constraints, solution.grid.window, result.labels);
    record(std::move(constraints), std::move(solution), false, result);
    return result;
  }

  /// Background clicks in a region trim its object, and must not lead the method to another. So
  /// they correct the region's own mask, which stays as it is if they were outside it anyway.
  [[nodiscard]] std::optional<Result> run_and_trim(const Seeds& seeds) const {
    if (!has_only_background_clicks(seeds)) {
      return std::nullopt;
    }
    Constraints unmarked_region(without_marks(seeds), transparent);
    const std::optional<Sighting> sighting = locate(unmarked_region, nullptr);
    if (!sighting) {
      return std::nullopt;
    }
    Result first = run(std::move(unmarked_region), sighting);
    Result trimmed = refine(seeds, first).applied_to(first.labels);
    trimmed.changed = first.changed;
    return trimmed;
  }

  [[nodiscard]] std::optional<Sighting> locate(const Constraints& constraints,
                                               const Result* previous) const {
    if (!method.locate || !constraints.has_one_object() || constraints.settles_everything()) {
      return std::nullopt;
    }
    context.begin_stage("locate", 0.02);
    Query query{image, constraints, scale.range};
    if (previous != nullptr) {
      query.previous = &previous->labels;
      query.previous_bounds = object_bounds(*previous);
    }
    return method.locate(query, context);
  }

  [[nodiscard]] Solution solve(const Grid& grid, const Prompt& prompt) const {
    Solution solution = method.solve(grid, prompt, context);
    solution.predicted_iou =
        expected_iou(solution.estimate.probabilities, prompt.has_background ? 1 : 0, context.lanes);
    return solution;
  }

  /// Adds the sighting to the prompt.
  [[nodiscard]] Solution solve(const Grid& grid, Prompt& prompt, const Sighting& sighting) const {
    add_sighting(prompt, sighting, grid);
    if (sighting.is_final && prompt.previous.empty() && !has_label(prompt.seeds, 1)) {
      keep_likeliest_pixel(prompt);
    }
    Solution solution = sighting.is_final ? Solution{grid, range_in(image, grid, scale),
                                                     estimate_from_logits(prompt, context.lanes),
                                                     grid.is_full_size()}
                                          : method.solve(grid, prompt, context);
    // The probabilities are too sure of themselves, which squaring makes up for.
    const float expected = expected_iou(solution.estimate.probabilities, 1, context.lanes);
    solution.predicted_iou = (square(expected) + sighting.iou) / 2;
    return solution;
  }

  /// Solves round the sighted object, and again on a wider grid if it turns out to be cut off.
  [[nodiscard]] Solution solve_sighted(const Constraints& constraints,
                                       const Sighting& sighting) const {
    const Rect whole = window_for(constraints, scale);
    Grid grid = grid_round(sighting.bounds, constraints, scale);
    for (int widenings_left = 2;; --widenings_left) {
      Prompt prompt = shrink_seeds(constraints, grid);
      Solution solution = solve(grid, prompt, sighting);
      const Rect object = object_bounds(solution);
      if (widenings_left == 0 || !is_cut_off(object, grid, whole)) {
        return solution;
      }
      grid = grid_round(grid.window, constraints, scale);
    }
  }

  [[nodiscard]] Solution solve_unsighted(const Constraints& constraints) const {
    if (!constraints.seeds.hint().empty()) {
      return solve_closely(with_hint_as_seeds(constraints));
    }
    Solution solution = solve_closely(constraints);
    if (!constraints.seeds.has_tight_box() || !constraints.has_one_object()) {
      return solution;
    }
    const Rect box = constraints.seeds.region()->box;
    const bool falls_short = area_share(object_bounds(solution), box) < 0.5;
    if (falls_short) {
      solution = solve_closely(with_middle_as_seed(constraints));
    }
    // Refinement could erase so faint or so thin a thing.
    solution.is_final =
        solution.grid.is_full_size() && (falls_short || smaller(box.width, box.height) < 4);
    return solution;
  }

  /// Solves on all that may be object; if the object is tiny there, solves again on a closer grid.
  [[nodiscard]] Solution solve_closely(const Constraints& constraints) const {
    const Grid grid = Grid::with_cells(window_for(constraints, scale), scale.working_pixels);
    Solution solution = solve(grid, shrink_seeds(constraints, grid));
    const Rect object = object_bounds(solution);
    const auto window = closer_window(grid, object, scale, image.size());
    if (!constraints.has_background() || !window) {
      return solution;
    }
    const Grid closer = Grid::with_cells(*window, scale.working_pixels);
    return solve(closer, shrink_seeds(constraints, closer));
  }

  void draw_at_full_size(const Solution& solution, const Constraints& constraints,
                         bool follows_thin_parts, BytePlane& out) const {
    const Grid& grid = solution.grid;
    const BytePlane& labels = solution.estimate.labels;
    const auto draw = [&] {
      to_full_size(solution, {image, solution.range, constraints, context}, {grid, {}, labels},
                   Target::full_size(grid.window, grid.window, out, {}));
    };
    context.begin_stage("full size", 0.8);
    if (!refines(solution) || !follows_thin_parts || !constraints.has_background()) {
      draw();
      return;
    }
    TrailColours colours;
    context.together({draw, [&] { colours = {image, solution.range, grid, labels, context}; }});
    context.begin_stage("thin parts", 0.95);
    constexpr int reach = 4;  // Refinement moves a boundary by fewer working pixels than this.
    const Rect bounds = intersection(bounds_without(labels, 0).grown(reach), Rect::of(grid.size));
    ThinPartTracer(colours, constraints.fixed, grid, out, context).trace(grid.pixels_of(bounds));
  }

  /// The pixels that change when the `patches` are laid over `labels`.
  [[nodiscard]] Spans corrected_pixels(BytePlane labels, BytePlane patches,
                                       const Solution& solution,
                                       const Constraints& constraints) const {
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
    context.begin_stage("full size", 0.85);
    const Rect part = grid.pixels_of(bounds);
    BytePlane proposed(part.size());
    const Patch focus{grid, {}, patches};
    to_full_size(solution, {image, solution.range, constraints, context, &focus},
                 {grid, {}, labels}, Target::full_size(grid.window, part, proposed, part.corner()));
    return pixels_of_patches(patches, grid, part, proposed, constraints);
  }

  [[nodiscard]] bool refines(const Solution& solution) const {
    return scale.polish && !solution.is_final;
  }

  void to_full_size(const Solution& solution, const Refinement& job, const Patch& working,
                    const Target& target) const {
    if (refines(solution)) {
      refine_boundary(job, working, target);
    } else {
      enlarge(working, target);
    }
  }

  /// Outside the window, label 0 is there already. Not writing it leaves those pages unallocated.
  static void paint_fixed_pixels(const Constraints& constraints, Rect window, LabelMap& labels) {
    for (const Span& span : constraints.fixed) {
      if (constraints.index_of(span.label) != 0) {
        paint(span, labels);
      } else if (const Rect inside = intersection(span.rect(), window); !inside.empty()) {
        paint({span.y, inside.x, inside.right(), span.label}, labels);
      }
    }
  }

  static void paint(const Span& span, LabelMap& labels) {
    const std::uint8_t index = labels.add_id(span.label);
    std::fill_n(&labels.indices()(span.begin, span.y), span.end - span.begin, index);
  }

  static void record(Constraints constraints, Solution solution, bool from_mask, Result& result) {
    result.predicted_iou = solution.predicted_iou;
    result.summary = {solution.estimate.iterations, solution.estimate.converged, {}};
    result.provenance = std::make_shared<const Provenance>(Provenance{
        std::move(constraints.seeds), std::move(constraints.fixed), from_mask, solution.grid,
        std::move(constraints.ids), std::move(solution.estimate.probabilities)});
  }
};

}  // namespace strokecut::detail
