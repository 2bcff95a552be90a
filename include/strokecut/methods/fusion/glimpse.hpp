#pragma once

// A look through a window, turned into a mask that obeys the prompt.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "strokecut/graph/flood_fill.hpp"
#include "strokecut/methods/fusion/look.hpp"
#include "strokecut/methods/fusion/median.hpp"
#include "strokecut/pipeline/expected_iou.hpp"

namespace strokecut::detail::fusion {

/// A first prompt means some object, however faint. So the `highest` logit is made likely.
inline void insist_on_object(float highest, Plane<float>& logits) {
  constexpr float likely = 2;
  for (int i = 0; i < logits.area() && highest < likely; ++i) {
    logits[i] += logits[i] > Sighting::absent ? likely - highest : 0;
  }
}

/// Turns the pieces of a mask that no mark touches into background, unless that is all of them.
inline void keep_marked_pieces(const BytePlane& marks, Plane<float>& logits) {
  BytePlane kept(window_size);
  const auto takes = [&](Point /*from*/, Point sample) {
    return logits(sample) > 0 && std::exchange(kept(sample), 1) == 0;
  };
  std::vector<Point> open;
  for (int y = 0; y < window_side; ++y) {
    for (const Run run : runs_of(marks.row(y / 2), 0, prompt_side)) {
      for (int x = 2 * run.begin; x < 2 * run.end && run.value != 0; ++x) {
        if (takes({}, {x, y})) {
          open.push_back({x, y});
        }
      }
    }
  }
  if (open.empty()) {
    return;
  }
  flood_fill(std::move(open), window_size, takes);
  for (int i = 0; i < kept.area(); ++i) {
    logits[i] = kept[i] != 0 ? logits[i] : -std::abs(logits[i]);
  }
}

struct Glimpse {
  WindowColours seen;
  WindowPrompt prompt;
  Look look;
  simd::Lanes lanes;
  Sighting sighting = {};
  bool is_cut_off = false;  ///< The mask reaches the window's border.

  /// The object's share of each part of another window.
  [[nodiscard]] Plane<float> shares_in(const Box& window) const {
    return logistic_of(sighting.over(window, prompt_size), lanes);
  }

  /// How many parts along the window's border have turned to the object, or else from it.
  [[nodiscard]] int changes_on_border(bool to_object) const {
    constexpr int last = prompt_side - 2;
    int count = 0;
    for (int i = 1; i < last; ++i) {
      for (const Point part : {Point{i, 1}, Point{i, last}, Point{1, i}, Point{last, i}}) {
        const bool is_object = sighting.logits(part + part) > 0;
        count += static_cast<int>(is_object == to_object &&
                                  prompt.previous(part) == (to_object ? 0.0F : 1.0F));
      }
    }
    return count;
  }

  /// Whether colours change far less within the object than across its outline, as in a drawing.
  [[nodiscard]] bool has_flat_colours() const {
    std::vector<float> within;
    float across = 0;
    int crossings = 0;
    const auto two_pixels = [](Extent axis) {
      return larger(2, static_cast<int>(2 * window_side / axis.length()));
    };
    const Box& window = sighting.window;
    for (const Point step : {Point{two_pixels(window.x), 0}, Point{0, two_pixels(window.y)}}) {
      for (int y = seen.inside.y; y + step.y < seen.inside.bottom(); y += 2) {
        for (int x = seen.inside.x; x + step.x < seen.inside.right(); x += 2) {
          const bool is_object = sighting.logits(x, y) > 0;
          const float change =
              squared_distance(seen.colours(x, y), seen.colours(x + step.x, y + step.y));
          if (is_object != (sighting.logits(x + step.x, y + step.y) > 0)) {
            across += change;
            ++crossings;
          } else if (is_object) {
            within.push_back(change);
          }
        }
      }
    }
    if (count_of(within) <= crossings || crossings == 0) {
      return false;
    }
    return median(std::move(within)) < 0.01F * across / static_cast<float>(crossings);
  }
};

/// Takes glimpses for one query.
class Viewer {
 public:
  Viewer(const ObjectNetwork& network, const Query& query, const Context& context)
      : network_(network),
        query_(query),
        context_(context),
        region_(seeds_.region() ? seeds_.region()->spans() : Spans()) {}

  /// `previous` is the object's share of each part of the window so far, if it has one.
  [[nodiscard]] Glimpse glimpse(const Box& window, Plane<float> previous = {}) const {
    Glimpse found = peek(window, std::move(previous));
    conclude(found);
    return found;
  }

  /// The same as far as the network's answer.
  [[nodiscard]] Glimpse peek(const Box& window, Plane<float> previous = {}) const {
    context_.poll();
    const auto shares_of = [&](const Spans& spans) {
      return spans.empty() ? Plane<float>() : coverage(spans, window, seeds_.size(), prompt_side);
    };
    Glimpse found{
        {query_, window, context_},
        {shares_of(region_), std::move(previous), shares_of(seeds_.hint()),
         domes(neighbours_near(seeds_, window), window),
         marked_parts(seeds_.marked(), true, window, seeds_.size()),
         marked_parts(seeds_.marked(), false, window, seeds_.size()), seeds_.has_tight_box(),
         static_cast<float>(window.x.length() / window.y.length())},
        {},
        context_.lanes};
    found.look = look(network_, found.seen, found.prompt, context_.lanes);
    found.sighting.window = window;
    return found;
  }

  /// Makes the glimpse the mean of itself and a look through a mirror.
  void add_mirrored(Glimpse& glimpse) const {
    const Look other = look_mirrored(network_, glimpse.seen, glimpse.prompt, context_.lanes);
    Look& own = glimpse.look;
    const auto mean = [](float a, float b) { return (a + b) / 2; };
    std::transform(own.logits.begin(), own.logits.end(), other.logits.begin(), own.logits.begin(),
                   mean);
    own.iou_logit = mean(own.iou_logit, other.iou_logit);
    conclude(glimpse);
  }

  /// Makes the sighting of the network's answer.
  void conclude(Glimpse& glimpse) const {
    Sighting& sighting = glimpse.sighting;
    Plane<float>& logits = sighting.logits = glimpse.look.logits;
    // The network was never asked about the samples outside the image or the region.
    const Rect inside = glimpse.seen.inside.grown(1);
    const Plane<float>& region = glimpse.prompt.region;
    float highest = Sighting::absent;
    for (int y = 0; y < window_side; ++y) {
      for (int x = 0; x < window_side; ++x) {
        const bool is_open =
            inside.contains({x, y}) && (region.empty() || region(x / 2, y / 2) > 0.01F);
        logits(x, y) = is_open ? larger(logits(x, y), Sighting::absent) : Sighting::absent;
        highest = larger(highest, logits(x, y));
      }
    }
    if (query_.previous == nullptr) {
      insist_on_object(highest, logits);
    }
    // Marks alone mean the things that they are on, and not others that look alike.
    if (!glimpse.prompt.object_marks.empty() && region.empty() && seeds_.hint().empty() &&
        query_.previous == nullptr) {
      keep_marked_pieces(glimpse.prompt.object_marks, logits);
    }

    Rect samples;
    for (int y = 0; y < window_side; ++y) {
      int left = 0;
      int right = window_side;
      for (; left < right && logits(left, y) <= 0; ++left) {
      }
      for (; left < right && logits(right - 1, y) <= 0; --right) {
      }
      samples = left < right ? hull(samples, Rect::from_edges(left, y, right, y + 1)) : samples;
    }
    const Box& window = sighting.window;
    const Box mask{
        {window.x.at(samples.x, window_side), window.x.at(samples.right(), window_side)},
        {window.y.at(samples.y, window_side), window.y.at(samples.bottom(), window_side)}};
    sighting.bounds = hull(samples.empty() ? Rect() : mask.pixels(seeds_.size()), marks_);
    glimpse.is_cut_off = intersection(samples, Rect::of(window_size).grown(-2)) != samples;

    sighting.iou = glimpse.look.iou();
  }

 private:
  const ObjectNetwork& network_;
  const Query& query_;
  const Context& context_;
  const Seeds& seeds_ = query_.constraints.seeds;
  Spans region_;
  Rect marks_ = bounds_of(seeds_.marked(), background);
};

}  // namespace strokecut::detail::fusion
