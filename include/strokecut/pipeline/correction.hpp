#pragma once

// This keeps a correction local, whatever the method. Of all that the method would now change, only
// the connected patches that touch a contradicting seed do change, and only to that seed's label.
// A method that locates its object may also revise a part that it was unsure of.

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/graph/flood_fill.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/pipeline/shrink_seeds.hpp"
#include "strokecut/result.hpp"

namespace strokecut::detail {

/// Whether the new prompt keeps all of the old one. If not, the old mask cannot be built on.
inline bool only_adds(const Provenance& before, const Constraints& now) {
  return before.seeds.region() == now.seeds.region() && before.seeds.hint() == now.seeds.hint() &&
         before.ids.size() > 1 && without(before.seeds.marked(), now.seeds.marked()).empty() &&
         std::includes(now.ids.begin(), now.ids.end(), before.ids.begin(), before.ids.end());
}

/// Whether there is a region, and its marks are background and cover next to none of it.
inline bool has_only_background_clicks(const Seeds& seeds) {
  const Spans& marks = seeds.marked();
  return seeds.region() && !marks.empty() && bounds_of(marks, background).empty() &&
         area_of(marks) <= seeds.region()->box.size().area() / 100;
}

/// The pixels of `spans` that have another label in `labels`. Spans that are also in `settled` are
/// known to agree, and are not read.
inline Spans contradictions(const Spans& spans, const Spans& settled, const LabelMap& labels) {
  Spans fresh;
  std::set_difference(spans.begin(), spans.end(), settled.begin(), settled.end(),
                      std::back_inserter(fresh));
  Spans wrong;
  for (const Span& span : fresh) {
    for (const Run run : runs_of(labels.indices().row(span.y), span.begin, span.end)) {
      if (labels.ids()[run.value] != span.label) {
        wrong.push_back({span.y, run.begin, run.end, span.label});
      }
    }
  }
  return wrong;
}

/// Makes `prompt` that of a correction, in which `wrong` are the seeds that `previous` contradicts.
inline void add_correction(Prompt& prompt, const Constraints& constraints, const Grid& grid,
                           const LabelMap& previous, const Spans& wrong) {
  prompt.previous = shrink_labels(previous, constraints, grid);
  prompt.corrections = BytePlane(grid.size, unmarked);
  for_each_span(wrong, grid.window, [&](const Span& span) {
    paint_touched(grid, span, constraints.index_of(span.label), prompt.corrections);
    paint_touched(grid, span, constraints.index_of(span.label), prompt.seeds);
  });
}

/// Adds to the `starts` of patches the working pixels on which the method was in doubt `before`,
/// and now clearly thinks otherwise. A sliver along the boundary does not count. There are two
/// labels.
inline void add_second_thoughts(const Provenance& before, const Prompt& prompt,
                                const Solution& solution, BytePlane& starts) {
  constexpr float clear = 0.8F;
  constexpr float certain = 0.98F;
  constexpr int reach = 2;
  const Estimate& estimate = solution.estimate;
  const auto differs = [&](Point pixel) {
    return estimate.labels(pixel) != prompt.previous(pixel);
  };
  for (int y = reach; y < starts.height() - reach; y += 2) {
    for (int x = reach; x < starts.width() - reach; x += 2) {
      const std::uint8_t label = estimate.labels(x, y);
      if (!differs({x, y}) || estimate.probabilities[label](x, y) < clear ||
          !differs({x - reach, y}) || !differs({x + reach, y}) || !differs({x, y - reach}) ||
          !differs({x, y + reach})) {
        continue;
      }
      const Grid& grid = before.grid;
      const Point pixel{solution.grid.centre_x(x), solution.grid.centre_y(y)};
      if (grid.window.contains(pixel) &&
          before.probabilities[1U - label](grid.column_at(pixel.x), grid.row_at(pixel.y)) <
              certain) {
        starts(x, y) = label;
      }
    }
  }
}

/// The new labels of the working pixels that change, by a flood fill from those that have one in
/// `patches`. The others are `unmarked`.
inline BytePlane corrected_patches(const Prompt& prompt, const BytePlane& proposed,
                                   BytePlane patches) {
  std::vector<Point> open;
  for (int y = 0; y < patches.height(); ++y) {
    for (const Run run : runs_of(patches.row(y), 0, patches.width())) {
      for (int x = run.begin; x < run.end && run.value != unmarked; ++x) {
        open.push_back({x, y});
      }
    }
  }
  flood_fill(std::move(open), patches.size(), [&](Point from, Point next) {
    const bool joins = patches(next) == unmarked && proposed(next) == patches(from) &&
                       prompt.previous(next) != proposed(next);
    patches(next) = joins ? patches(from) : patches(next);
    return joins;
  });
  return patches;
}

/// A plane of probabilities for each of `ids`. They are the estimate's within the `patches`, which
/// may be empty, and elsewhere those of `before`, which is on the same grid.
inline std::vector<Plane<float>> corrected_probabilities(const Provenance& before,
                                                         const BytePlane& patches,
                                                         const Estimate& estimate,
                                                         const std::vector<Label>& ids) {
  std::vector<Plane<float>> planes;
  for (const Label id : ids) {
    const auto earlier = std::find(before.ids.begin(), before.ids.end(), id) - before.ids.begin();
    planes.push_back(earlier < count_of(before.ids) ? at(before.probabilities, earlier)
                                                    : Plane<float>(before.grid.size));
  }
  for (int y = 0; y < patches.height(); ++y) {
    for (const Run run : runs_of(patches.row(y), 0, patches.width())) {
      for (int label = 0; run.value != unmarked && label < count_of(planes); ++label) {
        float* out = &at(planes, label)(run.begin, y);
        if (estimate.probabilities.empty()) {
          std::fill_n(out, run.length(), run.value == label ? 1.0F : 0.0F);
        } else {
          std::copy_n(&at(estimate.probabilities, label)(run.begin, y), run.length(), out);
        }
      }
    }
  }
  return planes;
}

/// Dilates the patches, which lie within `bounds`, by one working pixel.
inline void dilate(BytePlane& patches, Rect bounds) {
  const Rect area = intersection(bounds.grown(1), Rect::of(patches.size()));
  for (const Point step : {Point{1, 0}, Point{0, 1}}) {
    const BytePlane before = patches.crop(area);
    for (int y = 0; y + step.y < area.height; ++y) {
      const std::uint8_t* first = before.row(y);
      const std::uint8_t* second = &before(step.x, y + step.y);
      std::uint8_t* first_out = &patches(area.x, area.y + y);
      std::uint8_t* second_out = &patches(area.corner() + step + Point{0, y});
      for (int x = 0; x + step.x < area.width; ++x) {
        first_out[x] = first_out[x] == unmarked ? second[x] : first_out[x];
        second_out[x] = second_out[x] == unmarked ? first[x] : second_out[x];
      }
    }
  }
}

/// The image's pixels in `part` whose `proposed` label is that of the patch that they lie in.
/// `proposed` holds just that part.
inline Spans pixels_of_patches(const BytePlane& patches, const Grid& grid, Rect part,
                               const BytePlane& proposed, const Constraints& constraints) {
  Spans spans;
  const Rect working = grid.cells_of(part);
  for (int y = part.y; y < part.bottom(); ++y) {
    for (const Run patch : runs_of(patches.row(grid.row_at(y)), working.x, working.right())) {
      if (patch.value == unmarked) {
        continue;
      }
      for (const Run run : runs_of(proposed.row(y - part.y), grid.left(patch.begin) - part.x,
                                   grid.left(patch.end) - part.x)) {
        if (run.value == patch.value) {
          spans.push_back({y, part.x + run.begin, part.x + run.end, constraints.ids[run.value]});
        }
      }
    }
  }
  return spans;
}

}  // namespace strokecut::detail
