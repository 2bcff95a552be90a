#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/image/resize.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/prompt/seeds.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/monitor.hpp"

namespace strokecut {

struct Summary {
  int iterations = 0;
  bool converged = true;
  std::vector<StageTime> stages;

  [[nodiscard]] double seconds() const {
    double total = 0;
    for (const StageTime& stage : stages) {
      total += stage.seconds;
    }
    return total;
  }
};

/// What a Result was computed from, and the method's probabilities on its own grid.
struct Provenance {
  Seeds seeds;
  Spans fixed;  ///< The pixels that had no choice.
  bool from_mask = false;
  Grid grid;
  std::vector<Label> ids;
  std::vector<Plane<float>> probabilities;  ///< In the order of `ids`, or none.
};

namespace detail {

/// By how much a pixel's label is made to lead the others.
inline constexpr float least_lead = 1e-3F;

/// The labels that come within `least_lead` of `chosen` somewhere between four working pixels. The
/// difference of two planes is bilinear there, so it is largest at a corner.
class Rivals {
 public:
  const std::vector<int>& of(const std::vector<Plane<float>>& planes, int chosen, Between x,
                             Between y) {
    if (chosen != chosen_ || y.before != top_) {
      chosen_ = chosen;
      top_ = y.before;
      labels_.clear();
      for (int other = 0; other < count_of(planes); ++other) {
        const auto is_near = [&](int column, int row) {
          return at(planes, other)(column, row) > at(planes, chosen)(column, row) - least_lead;
        };
        if (other != chosen && (is_near(x.before, y.before) || is_near(x.after, y.before) ||
                                is_near(x.before, y.after) || is_near(x.after, y.after))) {
          labels_.push_back(other);
        }
      }
    }
    return labels_;
  }

 private:
  int chosen_ = -1;
  int top_ = -1;
  std::vector<int> labels_;
};

/// The probability of label `wanted` at a pixel whose final label is `chosen`. Where the working
/// pixels favour another label, they are mixed with just enough certainty for `chosen` to lead.
/// `rivals` serves one column of working pixels.
inline float reconciled(const std::vector<Plane<float>>& planes, int wanted, int chosen, Between x,
                        Between y, Rivals& rivals) {
  const float own = interpolate(at(planes, chosen), x, y);
  float value = wanted == chosen ? own : interpolate(at(planes, wanted), x, y);
  if (own < 0.5F + least_lead) {
    float gap = -1;
    for (const int other : rivals.of(planes, chosen, x, y)) {
      gap = larger(gap, interpolate(at(planes, other), x, y) - own);
    }
    const float certainty = gap > -least_lead ? (gap + least_lead) / (1 + gap) : 0;
    value += certainty * (static_cast<float>(wanted == chosen) - value);
  }
  return std::clamp(value, 0.0F, 1.0F);
}

}  // namespace detail

/// A mask, and what is needed to correct it. Keep a copy to undo.
struct Result {
  LabelMap labels;
  /// Holds every pixel that differs from the previous result; after `run`, the whole image.
  Rect changed;
  Summary summary;
  std::shared_ptr<const Provenance> provenance;
  /// The IoU with the object that was meant, as the method expects it: review the lowest first.
  /// With several labels it is their mean. It is 1 for a mask that no method has touched.
  float predicted_iou = 1;

  /// Any mask, such as a saved one or another model's, as the start for `refine`.
  static Result from_mask(LabelMap mask) {
    const Rect all = Rect::of(mask.size());
    return {std::move(mask), all, {}, nullptr};
  }

  /// One label's probability at each pixel. Over all labels they sum to 1, and the largest is that
  /// of the pixel's label. Seeds are certain.
  [[nodiscard]] Plane<float> probability(Label label, const Context& context = {}) const {
    return probability(label, Rect::of(labels.size()), context);
  }

  /// The same for a part of the image, so that a large one can be taken in strips.
  [[nodiscard]] Plane<float> probability(Label label, Rect part,
                                         const Context& context = {}) const {
    require(intersection(part, Rect::of(labels.size())) == part,
            "the part reaches outside the image");
    Plane<float> plane(part.size());
    context.for_ranges(part.height, 8 * rows_per_task(part.width), [&](int begin, int end) {
      const Rect strip{part.x, part.y + begin, part.width, end - begin};
      write_certain(label, strip, part.corner(), plane);
      if (provenance && !provenance->probabilities.empty()) {
        write_interpolated(label, intersection(strip, provenance->grid.window), part.corner(),
                           plane);
        for_each_span(provenance->fixed, strip, [&](const Span& span) {
          write_certain(label, span.rect(), part.corner(), plane);
        });
      }
    });
    return plane;
  }

 private:
  void write_certain(Label label, Rect pixels, Point origin, Plane<float>& plane) const {
    for (int y = pixels.y; y < pixels.bottom(); ++y) {
      for (const Run run : runs_of(labels.indices().row(y), pixels.x, pixels.right())) {
        std::fill_n(&plane(Point{run.begin, y} - origin), run.length(),
                    labels.ids()[run.value] == label ? 1.0F : 0.0F);
      }
    }
  }

  void write_interpolated(Label label, Rect pixels, Point origin, Plane<float>& plane) const {
    const Grid& grid = provenance->grid;
    const std::vector<Label>& ids = provenance->ids;
    const auto plane_of = [&](Label id) {
      return static_cast<int>(std::find(ids.begin(), ids.end(), id) - ids.begin());
    };
    const int wanted = plane_of(label);
    std::vector<detail::Rivals> rivals(static_cast<std::size_t>(grid.size.width));
    std::vector<Between> columns;
    for (int x = pixels.x; x < pixels.right(); ++x) {
      columns.push_back(Between::centres(x - grid.window.x, grid.window.width, grid.size.width));
    }
    for (int y = pixels.y; y < pixels.bottom() && wanted < count_of(ids); ++y) {
      const auto row = Between::centres(y - grid.window.y, grid.window.height, grid.size.height);
      for (const Run run : runs_of(labels.indices().row(y), pixels.x, pixels.right())) {
        const int chosen = plane_of(labels.ids()[run.value]);
        for (int x = run.begin; x < run.end && chosen < count_of(ids); ++x) {
          const Between column = at(columns, x - pixels.x);
          plane(Point{x, y} - origin) = detail::reconciled(
              provenance->probabilities, wanted, chosen, column, row, at(rivals, column.before));
        }
      }
    }
  }
};

}  // namespace strokecut
