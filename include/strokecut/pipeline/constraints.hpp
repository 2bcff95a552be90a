#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/prompt/seeds.hpp"

namespace strokecut::detail {

/// What a prompt settles before any method runs: the labels, and the pixels that have no choice.
struct Constraints {
  Seeds seeds;
  Spans fixed;             ///< The pixels that are marked, outside the region or transparent.
  std::vector<Label> ids;  ///< The labels to choose among, in rising order.

  /// `mask_ids` are the labels of a mask from elsewhere that the seeds correct.
  Constraints(Seeds given, const Spans& transparent, std::vector<Label> mask_ids = {})
      : seeds(std::move(given)), ids(std::move(mask_ids)) {
    const Spans everything = spans_of(Rect::of(seeds.size()), background);
    Spans implied = transparent;
    std::sort(ids.begin(), ids.end());
    if (const auto& region = seeds.region()) {
      implied = overlaid(implied, without(everything, region->spans()));
      include(background);
    }
    const bool has_hint = !seeds.hint().empty();
    if (has_hint) {
      include(background);
    }
    fixed = overlaid(implied, seeds.marked());
    for (const Span& span : seeds.marked()) {
      include(span.label);
    }
    if (ids.size() == 1 && (ids[0] != background || seeds.region() || has_hint)) {
      include(ids[0] == background ? foreground : background);
    }
    require(!has_hint || has_one_object(),
            "a hint shows one object, but the seeds have several: leave out the hint");
    Spans known = fixed;
    std::erase_if(known, [](const Span& span) { return span.label != background; });
    open_bounds_ = bounds_of(without(everything, known));
  }

  [[nodiscard]] bool settles_everything() const { return area_of(fixed) == seeds.size().area(); }
  [[nodiscard]] bool has_background() const { return !ids.empty() && ids[0] == background; }
  [[nodiscard]] bool has_one_object() const { return has_background() && ids.size() == 2; }

  /// The rectangle round all that is not known to be background. That is a region and any object
  /// marks outside it, or a trimap's object and band.
  [[nodiscard]] Rect open_bounds() const { return open_bounds_; }

  /// Gives `unmarked` for an id that is not among the labels.
  [[nodiscard]] std::uint8_t index_of(Label id) const {
    const auto found = std::lower_bound(ids.begin(), ids.end(), id);
    return found != ids.end() && *found == id ? static_cast<std::uint8_t>(found - ids.begin())
                                              : unmarked;
  }

 private:
  void include(Label id) {
    if (index_of(id) == unmarked) {
      check_label_count(ids.size() + 1);
      ids.insert(std::lower_bound(ids.begin(), ids.end(), id), id);
    }
  }

  Rect open_bounds_;
};

}  // namespace strokecut::detail
