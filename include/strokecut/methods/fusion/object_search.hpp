#pragma once

// Finds the object that a prompt means, by looking through windows that follow its size.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/methods/fusion/glimpse.hpp"
#include "strokecut/methods/fusion/size_ladder.hpp"

namespace strokecut::detail::fusion {

class ObjectSearch {
 public:
  ObjectSearch(const ObjectNetwork& network, const Query& query, const Context& context)
      : viewer_(network, query, context), query_(query), context_(context) {}

  [[nodiscard]] Sighting run() const {
    if (std::optional<Sighting> local = look_at_correction()) {
      return std::move(*local);
    }
    Glimpse glimpse = first_glimpse();
    constexpr int most_closer_looks = 2;
    for (int i = 0; i < most_closer_looks && !query_.constraints.seeds.has_tight_box(); ++i) {
      const Box closer = window_round(glimpse.sighting.bounds);
      if (!is_better_window(closer, glimpse)) {
        break;
      }
      glimpse = viewer_.glimpse(closer, glimpse.shares_in(closer));
    }

    // Superpixels add nothing to an object with so few pixels, unless it is drawn in flat colours,
    // where the exact edge can be had.
    constexpr double least_side = 36;  // Below it, even that edge is too short to gain from them.
    constexpr double most_side = 110;
    const Box& window = glimpse.sighting.window;
    const bool is_small = window.longer_side() <= 2 * most_side &&
                          window.x.length() * window.y.length() <= square(most_side);
    glimpse.sighting.is_final =
        is_small && (window.longer_side() < least_side || !glimpse.has_flat_colours());
    if (glimpse.sighting.is_final) {
      viewer_.add_mirrored(glimpse);
    }
    return std::move(glimpse.sighting);
  }

 private:
  /// A box fills the middle 76 samples of its window.
  static constexpr double window_per_box = window_side / 76.0;

  /// A click near the outline mostly mends a sliver, which is too thin to see with the whole
  /// object in view (Chen et al., FocalClick, 2022). Nothing if the change is a larger one.
  [[nodiscard]] std::optional<Sighting> look_at_correction() const {
    constexpr double share_of_object = 0.45;
    constexpr double least_side = 35;  // A smaller object is seen pixel for pixel anyway.
    const Box wrong = Box::of(bounds_of(query_.wrong));
    const double side =
        share_of_object * std::sqrt(static_cast<double>(query_.previous_bounds.size().area()));
    if (query_.wrong.empty() || side < larger(least_side, 2.5 * wrong.longer_side())) {
      return std::nullopt;
    }
    const Box window = wrong.square(side);
    Plane<float> previous = object_shares(*query_.previous, window);
    const Plane<float> middle =
        previous.crop(Rect{prompt_side / 2, prompt_side / 2, 0, 0}.grown(prompt_side / 8));
    if (std::equal(middle.begin() + 1, middle.end(), middle.begin())) {  // No outline is near.
      return std::nullopt;
    }
    Glimpse glimpse = viewer_.glimpse(window, std::move(previous));
    constexpr int widest_sliver = 8;
    if (glimpse.changes_on_border(query_.wrong.front().label != background) > widest_sliver) {
      return std::nullopt;
    }
    glimpse.sighting.bounds = hull(query_.previous_bounds, glimpse.sighting.bounds);
    glimpse.sighting.is_final = glimpse.sighting.is_local = true;
    return std::move(glimpse.sighting);
  }

  [[nodiscard]] Glimpse first_glimpse() const {
    const Seeds& seeds = query_.constraints.seeds;
    const Rect marks = bounds_of(seeds.marked(), background);
    if (query_.previous != nullptr && !query_.previous_bounds.empty()) {
      const Box window = window_round(hull(query_.previous_bounds, marks));
      return viewer_.glimpse(window, object_shares(*query_.previous, window));
    }
    if (!seeds.hint().empty()) {
      return viewer_.glimpse(window_round(hull(bounds_of(seeds.hint()), marks)));
    }
    if (is_enclosed_ || marks.empty()) {
      return viewer_.glimpse(Box::of(open_).scaled(window_per_box));
    }
    return climb_ladder(marks);
  }

  /// Marks do not say how large their object is, so squares of several sizes are tried.
  [[nodiscard]] Glimpse climb_ladder(Rect marks) const {
    SizeLadder ladder(marks, query_.constraints.seeds);
    std::vector<std::optional<Glimpse>> glimpses(static_cast<std::size_t>(ladder.rung_count()));
    for (std::vector<int> rungs; !(rungs = ladder.rungs_to_try()).empty();) {
      context_.for_each(count_of(rungs), [&](int i) {
        at(glimpses, at(rungs, i)) = viewer_.peek(ladder.window(at(rungs, i)));
      });
      for (const int rung : rungs) {
        const Glimpse& seen = *at(glimpses, rung);
        ladder.record(rung, seen.look.size_logits, seen.look.iou());
      }
    }
    Glimpse& best = *at(glimpses, ladder.best_rung());
    viewer_.conclude(best);
    return std::move(best);
  }

  /// The window for a mask with these bounds, which leaves it room to grow where it may.
  [[nodiscard]] Box window_round(Rect bounds) const {
    const Box box = Box::of(bounds);
    const Box limit = Box::of(open_);
    const double mean = (box.x.length() + box.y.length()) / 2;
    const auto grown = [&](Extent own, Extent most) {
      const double length = own.length() + 0.2 * std::sqrt(own.length() * mean) + 2;
      const Extent wide = Extent::around(own.centre(), length);
      const Extent held{larger(wide.begin, most.begin), smaller(wide.end, most.end)};
      return !is_enclosed_ ? wide : (held.length() > 0 ? held : most);
    };
    return Box{grown(box.x, limit.x), grown(box.y, limit.y)}.scaled(window_per_box);
  }

  /// Whether the object is cut off in the glimpse, or would be much larger in `window`.
  [[nodiscard]] static bool is_better_window(const Box& window, const Glimpse& glimpse) {
    const Box& now = glimpse.sighting.window;
    const double share = window.x.length() * window.y.length() / (now.x.length() * now.y.length());
    return !glimpse.sighting.bounds.empty() && (glimpse.is_cut_off || share < 0.55);
  }

  Viewer viewer_;
  const Query& query_;
  const Context& context_;
  Rect open_ = query_.constraints.open_bounds();
  /// By a region, or by marks that cover as much of the image as a trimap's do.
  bool is_enclosed_ = query_.constraints.seeds.region() ||
                      area_of(query_.constraints.seeds.marked()) > query_.image.size().area() / 3;
};

}  // namespace strokecut::detail::fusion
