#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "strokecut/core/context.hpp"
#include "strokecut/core/image.hpp"
#include "strokecut/core/method.hpp"
#include "strokecut/core/result.hpp"
#include "strokecut/scale/constraints.hpp"
#include "strokecut/scale/correction.hpp"
#include "strokecut/scale/enlarge.hpp"
#include "strokecut/scale/polish.hpp"
#include "strokecut/scale/shrink_seeds.hpp"
#include "strokecut/scale/thin_parts.hpp"
#include "strokecut/scale/window.hpp"

namespace strokecut::detail {

inline ValueRange range_for(const ImageView& image, const Grid& grid, const Scale& scale) {
  return scale.range ? *scale.range : robust_range(image, grid.window);
}

/// A user's Method can get these wrong, and they would be read out of bounds.
inline void check_estimate(const Estimate& estimate, const Prompt& prompt) {
  const auto fits = [&](const Plane<float>& plane) { return plane.size() == prompt.size(); };
  const auto& planes = estimate.probabilities;
  require(
      estimate.labels.size() == prompt.size() && std::all_of(planes.begin(), planes.end(), fits),
      "the method's estimate has another size than the prompt");
  require(planes.empty() || count_of(planes) == prompt.label_count,
          "the method's estimate needs probabilities for every label, or for none");
  std::uint8_t highest = 0;
  for (const std::uint8_t label : estimate.labels) {
    highest = larger(highest, label);
  }
  require(highest < prompt.label_count, "the method's estimate holds an unknown label");
}

/// One call of Segmenter, apart from the method: from seeds to cells, and from cells to pixels.
struct Pipeline {
  const ImageView& image;
  const Spans& transparent;
  const Scale& scale;
  const Context& context;
  std::function<Estimate(const Grid&, const Prompt&)> solve;

  [[nodiscard]] Result run(const Seeds& seeds) const {
    Constraints constraints(seeds, transparent);
    Result result = Result::from_mask(LabelMap(BytePlane(image.size()), constraints.ids));
    Grid grid = Grid::with_cells(window_for(constraints, scale), scale.working_pixels);
    Estimate estimate{{}, {}, 0};
    if (!constraints.settles_everything()) {
      require(!constraints.ids.empty(),
              "there is no prompt: add a box, a polygon or a stroke on the object");
      require(constraints.ids.size() > 1,
              "only background is marked: add a box, a polygon or a stroke on the object");
      estimate = solve_closely(constraints, grid);
      to_pixels(estimate.labels, grid, constraints, grid.window, result.labels.indices(), {});
      if (scale.polish && constraints.has_background()) {
        context.begin_stage("thin parts", 0.95);
        ThinPartTracer(image, range_for(image, grid, scale), constraints.fixed, grid,
                       result.labels.indices(), context)
            .trace(grid.pixels_of(intersection(bounds_of(estimate.labels, 0).grown(polish_reach),
                                               Rect::of(grid.size))));
      }
    }
    // Outside the window the first label is there already, on pages that cost nothing untouched.
    for (const Span& span : constraints.fixed) {
      if (constraints.index_of(span.label) != 0) {
        paint(span, result.labels);
      } else if (const Rect inside = intersection(span.rect(), grid.window); !inside.empty()) {
        paint({span.y, inside.x, inside.right(), span.label}, result.labels);
      }
    }
    record(std::move(constraints), grid, std::move(estimate), false, result);
    return result;
  }

  [[nodiscard]] Result refine(const Seeds& seeds, Result result) const {
    const std::shared_ptr<const Provenance> before = result.provenance;
    const bool from_mask = !before || before->from_mask;
    Constraints constraints(seeds, transparent,
                            from_mask ? result.labels.ids() : std::vector<Label>());
    if (!from_mask && !only_adds(*before, constraints)) {
      return run(seeds);
    }
    const Spans none;
    const Spans wrong =
        contradictions(seeds.marked(), before ? before->fixed : none, result.labels);
    const Grid grid = correction_grid(constraints, result);
    Estimate estimate{{}, {}, 0};
    Spans changes;
    if (!wrong.empty()) {
      Prompt prompt = shrink_seeds(constraints, grid);
      add_correction(prompt, constraints, grid, result.labels, wrong);
      estimate = solve(grid, prompt);
      changes = without(corrected_pixels(prompt, estimate, grid, constraints), constraints.fixed);
    } else if (before && before->grid == grid && before->ids == constraints.ids) {
      estimate.probabilities = before->probabilities;
    }
    changes = contradictions(overlaid(changes, constraints.fixed), before ? before->fixed : none,
                             result.labels);
    for (const Span& span : changes) {
      paint(span, result.labels);
    }
    result.changed = bounds_of(changes);
    record(std::move(constraints), grid, std::move(estimate), from_mask, result);
    return result;
  }

 private:
  /// The polish moves a boundary by fewer cells than this.
  static constexpr int polish_reach = 4;

  /// Whether the new prompt keeps all of the old one. If not, the old mask has lost its grounds.
  static bool only_adds(const Provenance& before, const Constraints& now) {
    return before.seeds.region() == now.seeds.region() && before.ids.size() > 1 &&
           without(before.seeds.marked(), now.seeds.marked()).empty() &&
           std::includes(now.ids.begin(), now.ids.end(), before.ids.begin(), before.ids.end());
  }

  /// Solves on `grid`; if the object is lost in it, moves `grid` closer and solves again.
  Estimate solve_closely(const Constraints& constraints, Grid& grid) const {
    Estimate estimate = solve(grid, shrink_seeds(constraints, grid));
    if (!constraints.has_background()) {
      return estimate;
    }
    const Rect object = grid.pixels_of(bounds_of(estimate.labels, 0));
    if (const auto closer = closer_window(grid, object, scale, image.size())) {
      grid = Grid::with_cells(*closer, scale.working_pixels);
      return solve(grid, shrink_seeds(constraints, grid));
    }
    return estimate;
  }

  /// The earlier result's grid, whose image work is cached, unless the object has outgrown it.
  [[nodiscard]] Grid correction_grid(const Constraints& constraints, const Result& previous) const {
    const Grid whole = Grid::with_cells(window_for(constraints, scale), scale.working_pixels);
    if (!constraints.has_background()) {
      return whole;
    }
    const Rect marks = bounds_of(constraints.seeds.marked(), background);
    if (previous.provenance) {
      const Rect window = previous.provenance->grid.window;
      const Rect needed =
          marks.empty() ? window : intersection(with_margin(marks, 0, image.size()), whole.window);
      return hull(window, needed) == window ? Grid::with_cells(window, scale.working_pixels)
                                            : whole;
    }
    const Rect mask = bounds_of(previous.labels.indices(),
                                previous.labels.index_of(background).value_or(unmarked));
    const auto closer = closer_window(whole, hull(mask, marks), scale, image.size());
    return closer && !mask.empty() ? Grid::with_cells(*closer, scale.working_pixels) : whole;
  }

  [[nodiscard]] Spans corrected_pixels(const Prompt& prompt, const Estimate& estimate,
                                       const Grid& grid, const Constraints& constraints) const {
    context.begin_stage("correction", 0.8);
    BytePlane patches = corrected_patches(prompt, estimate.labels);
    Rect cells = bounds_of(patches, unmarked);
    if (cells.empty()) {
      return {};
    }
    BytePlane labels = prompt.previous;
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
    const Rect part = grid.pixels_of(cells);
    BytePlane proposed(part.size());
    to_pixels(labels, grid, constraints, part, proposed, part.corner());
    return pixels_of_patches(patches, grid, part, proposed, constraints);
  }

  /// The pixels of `part`, into `out`, which starts as zeros and whose corner is pixel `origin`.
  void to_pixels(const BytePlane& labels, const Grid& grid, const Constraints& constraints,
                 Rect part, BytePlane& out, Point origin) const {
    context.begin_stage("full size", 0.8);
    const Patch cells{grid, {}, labels};
    const Grid pixels = Grid::of(grid.window);
    if (scale.polish) {
      const Polisher polisher{image, range_for(image, grid, scale), constraints, context};
      polisher.to_pixels(cells, part, out, origin);
    } else {
      enlarge(cells, pixels, pixels.cells_of(part), out, origin - grid.window.corner());
    }
  }

  static void paint(const Span& span, LabelMap& labels) {
    const std::uint8_t index = labels.add_id(span.label);
    std::fill_n(&labels.indices()(span.begin, span.y), span.end - span.begin, index);
  }

  static void record(Constraints constraints, const Grid& grid, Estimate estimate, bool from_mask,
                     Result& result) {
    result.summary = {estimate.iterations, estimate.converged, {}};
    result.provenance = std::make_shared<const Provenance>(
        Provenance{std::move(constraints.seeds), std::move(constraints.fixed), from_mask, grid,
                   std::move(constraints.ids), std::move(estimate.probabilities)});
  }
};

}  // namespace strokecut::detail
