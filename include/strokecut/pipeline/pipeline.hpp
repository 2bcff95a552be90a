#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "strokecut/image/image.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/pipeline/correction.hpp"
#include "strokecut/pipeline/enlarge.hpp"
#include "strokecut/pipeline/polish.hpp"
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

/// One call of Segmenter, apart from the method: from seeds to cells, and from cells to pixels.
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
    if (!from_mask && !only_adds(*before, constraints)) {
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
    if (before && before->grid == solution.grid && !before->probabilities.empty() &&
        only_adds(*before, constraints)) {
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
  /// Solves on `grid`; if the object is lost in it, solves again on a closer one.
  [[nodiscard]] Solution solve_closely(const Constraints& constraints, const Grid& grid) const {
    require(!constraints.ids.empty(),
            "there is no prompt: add a box, a polygon or a stroke on the object");
    require(constraints.ids.size() > 1,
            "only background is marked: add a box, a polygon or a stroke on the object");
    Solution solution = solve(grid, shrink_seeds(constraints, grid));
    const Rect object = grid.pixels_of(bounds_of(solution.estimate.labels, 0));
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
      to_pixels({grid, {}, labels}, {image, solution.range, constraints, context}, grid.window, out,
                {});
    };
    context.begin_stage("full size", 0.8);
    if (!scale.polish || !constraints.has_background()) {
      draw();
      return;
    }
    TrailColours colours;
    context.together({draw, [&] { colours = {image, solution.range, grid, labels, context}; }});
    context.begin_stage("thin parts", 0.95);
    constexpr int polish_reach = 4;  // The polish moves a boundary by fewer cells than this.
    const Rect cells = intersection(bounds_of(labels, 0).grown(polish_reach), Rect::of(grid.size));
    ThinPartTracer(colours, constraints.fixed, grid, out, context).trace(grid.pixels_of(cells));
  }

  /// The pixels that change when the `patches` are laid over `labels`.
  [[nodiscard]] Spans corrected_pixels(BytePlane labels, BytePlane patches,
                                       const Solution& solution,
                                       const Constraints& constraints) const {
    const Grid& grid = solution.grid;
    Rect cells = bounds_of(patches, unmarked);
    if (cells.empty()) {
      return {};
    }
    for (int y = cells.y; y < cells.bottom(); ++y) {
      for (int x = cells.x; x < cells.right(); ++x) {
        labels(x, y) = patches(x, y) == unmarked ? labels(x, y) : patches(x, y);
      }
    }
    // The pixels' boundary can lie a little beyond the cells'.
    for (int step = 0; step < 2; ++step) {
      widen(patches, cells);
      cells = intersection(cells.grown(1), Rect::of(grid.size));
    }
    context.begin_stage("full size", 0.85);
    const Rect part = grid.pixels_of(cells);
    BytePlane proposed(part.size());
    const Patch focus{grid, {}, patches};
    to_pixels({grid, {}, labels}, {image, solution.range, constraints, context, &focus}, part,
              proposed, part.corner());
    return pixels_of_patches(patches, grid, part, proposed, constraints);
  }

  /// The pixels of `part`, into `out`, which starts as zeros and whose corner is pixel `origin`.
  void to_pixels(const Patch& cells, const Polisher& polisher, Rect part, BytePlane& out,
                 Point origin) const {
    const Grid pixels = Grid::of(cells.grid.window);
    if (scale.polish) {
      polisher.to_pixels(cells, part, out, origin);
    } else {
      enlarge(cells, pixels, pixels.cells_of(part), out, origin - pixels.window.corner());
    }
  }

  /// Outside the window the first label is there already, on pages that cost nothing untouched.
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
