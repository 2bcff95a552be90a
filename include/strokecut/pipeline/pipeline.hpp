#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "strokecut/image/image.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/boundary_refiner.hpp"
#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/pipeline/correction.hpp"
#include "strokecut/pipeline/enlarge.hpp"
#include "strokecut/pipeline/shrink_seeds.hpp"
#include "strokecut/pipeline/thin_parts.hpp"
#include "strokecut/pipeline/window.hpp"
#include "strokecut/result.hpp"

namespace strokecut::detail {

/// A corrected result, but for its mask. Nothing of the earlier result has been touched yet.
struct Revision {
  Result result;
  /// The pixels to change in the earlier mask; none if `result` has a mask of its own.
  std::optional<Spans> changes = {};
};

/// One call of Segmenter, apart from the method: from the seeds to working pixels, and back.
struct Pipeline {
  const ImageView& image;
  const Spans& transparent;
  const Scale& scale;
  const Context& context;
  std::function<Solution(const Grid&, const Prompt&)> solve;

  [[nodiscard]] Result run(const Seeds& seeds) const {
    Constraints constraints(seeds, transparent);
    Result result = Result::from_mask(LabelMap(BytePlane(image.size()), constraints.ids));
    Solution solution{Grid::with_cells(window_for(constraints, scale), scale.working_pixels)};
    if (!constraints.settles_everything()) {
      solution = solve_closely(constraints, solution.grid);
      draw_at_full_size(solution, constraints, result.labels.indices());
    }
    paint_fixed_pixels(constraints, solution.grid.window, result.labels);
    record(std::move(constraints), std::move(solution), false, result);
    return result;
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
    BytePlane patches;
    Spans changes;
    if (const Spans wrong = contradictions(seeds.marked(), settled, previous.labels);
        !wrong.empty()) {
      Prompt prompt = shrink_seeds(constraints, solution.grid);
      add_correction(prompt, constraints, solution.grid, previous.labels, wrong);
      solution = solve(solution.grid, prompt);
      context.begin_stage("correction", 0.8);
      patches = corrected_patches(prompt, solution.estimate.labels);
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
  /// Solves on `grid`; if the object is tiny in it, solves again on a closer one.
  [[nodiscard]] Solution solve_closely(const Constraints& constraints, const Grid& grid) const {
    require(!constraints.ids.empty(),
            "there is no prompt: add a box, a polygon or a stroke on the object");
    require(constraints.ids.size() > 1,
            "only background is marked: add a box, a polygon or a stroke on the object");
    Solution solution = solve(grid, shrink_seeds(constraints, grid));
    const Rect object = grid.pixels_of(bounds_without(solution.estimate.labels, 0));
    const auto window = closer_window(grid, object, scale, image.size());
    if (!constraints.has_background() || !window) {
      return solution;
    }
    const Grid closer = Grid::with_cells(*window, scale.working_pixels);
    return solve(closer, shrink_seeds(constraints, closer));
  }

  void draw_at_full_size(const Solution& solution, const Constraints& constraints,
                         BytePlane& out) const {
    const Grid& grid = solution.grid;
    const BytePlane& labels = solution.estimate.labels;
    const auto draw = [&] {
      to_full_size({image, solution.range, constraints, context}, {grid, {}, labels},
                   Target::full_size(grid.window, grid.window, out, {}));
    };
    context.begin_stage("full size", 0.8);
    if (!scale.polish || !constraints.has_background()) {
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
    to_full_size({image, solution.range, constraints, context, &focus}, {grid, {}, labels},
                 Target::full_size(grid.window, part, proposed, part.corner()));
    return pixels_of_patches(patches, grid, part, proposed, constraints);
  }

  void to_full_size(const Refinement& job, const Patch& working, const Target& target) const {
    if (scale.polish) {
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
    result.summary = {solution.estimate.iterations, solution.estimate.converged, {}};
    result.provenance = std::make_shared<const Provenance>(Provenance{
        std::move(constraints.seeds), std::move(constraints.fixed), from_mask, solution.grid,
        std::move(constraints.ids), std::move(solution.estimate.probabilities)});
  }
};

}  // namespace strokecut::detail
