#pragma once

// Wires, stems and whiskers vanish when an image is shrunk. They are found again at full size, by
// following narrow trails out from the object's boundary.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/pipeline/trail_colours.hpp"

namespace strokecut::detail {

/// Follows thin parts into label 0, the background. It is cautious: a trail must be long, narrow,
/// and of a colour that is far from the background's.
class ThinPartTracer {
 public:
  /// `labels` is the whole image's, as found on `grid`; `fixed` pixels are never entered.
  ThinPartTracer(const TrailColours& colours, const Spans& fixed, const Grid& grid,
                 BytePlane& labels, const Context& context = {})
      : colours_(colours),
        fixed_(fixed),
        window_(grid.window),
        labels_(labels),
        context_(context),
        widest_(static_cast<int>(2 + 4 * grid.pitch())) {}

  /// `object` holds the object's pixels and their neighbours.
  void trace(Rect object) {
    if (!colours_.knows_both()) {
      return;
    }
    constexpr int strip = 32;
    std::vector<std::vector<Step>> starts(
        static_cast<std::size_t>(divide_up(object.height, strip)));
    context_.for_ranges(object.height, strip, [&](int begin, int end) {
      at(starts, begin / strip) =
          likely_starts({object.x, object.y + begin, object.width, end - begin});
    });
    for (const Trail kind : {Trail::handle, Trail::of_object}) {
      budget_ = window_.size().area() / 128 + 16'384;
      for (const std::vector<Step>& steps : starts) {
        for (const Step& step : steps) {
          if (labels_(step.to) == 0 && budget_ > 0 && is_on(kind, step.to)) {
            follow(kind, step.to, labels_(step.from));
          }
        }
      }
      for (const Point p : std::exchange(tried_, {})) {
        labels_(p) = labels_(p) == tried ? 0 : labels_(p);
      }
    }
  }

 private:
  enum class Trail {
    /// Of any colour that stands out. So are twigs and cables behind the object, but those run on
    /// out of the region or into something wider, and a handle must not.
    handle,
    of_object,  ///< Of a colour that is common in the object.
  };

  /// During the tracing, this marks the background pixels that led nowhere.
  static constexpr std::uint8_t tried = unmarked;

  struct Step {
    Point from, to;
  };

  [[nodiscard]] bool is_on(Trail kind, Point p) const {
    return kind == Trail::handle ? colours_.distance_to_background(p) > 0.25F
                                 : colours_.likeness(p) > 3;
  }
  [[nodiscard]] bool is_beside(Trail kind, Point p) const {
    return kind == Trail::handle ? colours_.distance_to_background(p) < 0.18F
                                 : colours_.likeness(p) < 0.5F;
  }

  /// The steps across the boundary, within `part`, that land on a trail's colour.
  [[nodiscard]] std::vector<Step> likely_starts(Rect part) const {
    std::vector<Step> steps;
    const auto add = [&](Point a, Point b) {
      const Step step = labels_(a) == 0 ? Step{b, a} : Step{a, b};
      if (labels_(step.from) != 0 && labels_(step.to) == 0 &&
          (is_on(Trail::handle, step.to) || is_on(Trail::of_object, step.to))) {
        steps.push_back(step);
      }
    };
    for (int y = part.y; y < part.bottom(); ++y) {
      const std::uint8_t* below = labels_.row(smaller(y + 1, window_.bottom() - 1));
      for (int x = part.x, end = 0; x < part.right(); x = end) {
        end = end_of_stretch(labels_.row(y), x, part.right());
        add({end - 1, y}, {smaller(end, part.right() - 1), y});
        for (const std::uint8_t label = labels_(x, y); x < end; ++x) {
          if (below[x] == label) {
            x = end_of_stretch(below, x, end) - 1;
          } else {
            add({x, y}, {x, y + 1});
          }
        }
      }
    }
    return steps;
  }

  [[nodiscard]] bool is_fixed(Point p) const {
    const auto after = std::upper_bound(fixed_.begin(), fixed_.end(), Span{p.y, p.x + 1, 0});
    return after != fixed_.begin() && std::prev(after)->rect().contains(p);
  }

  /// Whether the background's colours lie close on both sides, across or down.
  [[nodiscard]] bool is_narrow(Trail kind, Point p) const {
    // How far the trail's colours go on in a direction, to within a factor of two.
    const auto reach = [&](int dx, int dy) {
      int distance = 1;
      for (; distance <= widest_; distance *= 2) {
        const Point q{p.x + dx * distance, p.y + dy * distance};
        if (!Rect::of(labels_.size()).contains(q) || is_beside(kind, q)) {
          break;
        }
      }
      return distance;
    };
    const auto is_narrow_along = [&](int dx, int dy) {
      const int ahead = reach(dx, dy);
      return ahead <= widest_ && ahead + reach(-dx, -dy) <= widest_ + 1;
    };
    return is_narrow_along(1, 0) || is_narrow_along(0, 1);
  }

  /// Gives `label` to the trail from `start`, unless it proves short, or no handle.
  void follow(Trail kind, Point start, std::uint8_t label) {
    constexpr int root = 2;  // A trail may start this far before it narrows.
    std::vector<Point> trail;
    Rect bounds;
    int wide_pixels = 0;
    bool runs_out = false;
    const auto enter = [&](Point p) {
      const bool in_root = Rect{start.x, start.y, 1, 1}.grown(root).contains(p);
      if (!Rect::of(labels_.size()).contains(p) ||
          (labels_(p) != 0 && !(in_root && labels_(p) == tried))) {
        return;
      }
      --budget_;
      tried_.push_back(p);
      labels_(p) = tried;
      if (!is_on(kind, p)) {
        return;
      }
      if (is_fixed(p)) {
        runs_out = true;
      } else if (!in_root && !is_narrow(kind, p)) {
        ++wide_pixels;
      } else {
        runs_out = runs_out || !Rect::of(labels_.size()).grown(-1).contains(p);
        labels_(p) = label;
        trail.push_back(p);
        bounds = hull(bounds, {p.x, p.y, 1, 1});
      }
    };
    enter(start);
    for (std::size_t i = 0; i < trail.size() && budget_ > 0; ++i) {
      if (i % 1024 == 0) {
        context_.poll();
      }
      for (const Point step : forward_steps) {
        enter(trail[i] + step);
        enter(trail[i] - step);
      }
    }
    const int length = larger(bounds.width, bounds.height);
    const bool is_long = length >= (kind == Trail::handle ? 4 : 2) * (widest_ + root);
    if (!is_long || (kind == Trail::handle && (runs_out || 5 * wide_pixels > length))) {
      for (const Point p : trail) {
        labels_(p) = tried;
      }
    }
  }

  const TrailColours& colours_;
  const Spans& fixed_;
  Rect window_;
  BytePlane& labels_;
  const Context& context_;
  int widest_;
  std::ptrdiff_t budget_ = 0;  ///< How many more pixels may be visited. This bounds the time.
  std::vector<Point> tried_;
};

}  // namespace strokecut::detail
