#pragma once

// Square windows round some marks, each twice the last: the rungs of a ladder. An object of octave
// k just fits rung k. In each window that is tried, the network gives a distribution over the
// object's octave, and their product says which window fits the object.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "strokecut/methods/fusion/object_network.hpp"
#include "strokecut/pipeline/sighting.hpp"

namespace strokecut::detail::fusion {

class SizeLadder {
 public:
  SizeLadder(Rect marks, const Seeds& seeds)
      : marks_(Box::of(marks)), least_side_(larger(16.0, 1.3 * marks_.longer_side())) {
    const double most_side = 1.1 * Box::of(Rect::of(seeds.size())).longer_side();
    int count = 1;
    while (side(count - 1) < most_side &&
           !is_crowded(count - 1, seeds.neighbours(), seeds.size())) {
      ++count;
    }
    is_in_crowd_ = side(count - 1) < most_side;
    evidence_ = Buffer<float>(count + lower_octaves);
    ious_.resize(static_cast<std::size_t>(count));
    add_background_marks(seeds);
    // A speck within a larger thing is seldom what is meant.
    for (int octave = -lower_octaves; octave < count; ++octave) {
      evidence_[octave + lower_octaves] +=
          static_cast<float>(0.2 * std::log2(smaller(side(octave), 256.0)));
    }
  }

  [[nodiscard]] int rung_count() const { return count_of(ious_); }
  [[nodiscard]] Box window(int rung) const { return marks_.square(side(rung)); }

  /// Every other rung at first, since each judges several octaves; then the best and the one
  /// below it, where they are new. In a crowd few sizes are left, so one rung at a time will do.
  [[nodiscard]] std::vector<int> rungs_to_try() const {
    std::vector<int> rungs;
    if (is_in_crowd_) {
      const int first = std::clamp(rung_count() - 2, 0, 2);
      const int next = at(ious_, first) ? best_rung() : first;
      return at(ious_, next) ? rungs : std::vector{next};
    }
    for (int rung = 1; rung < rung_count(); rung += 2) {
      if (!at(ious_, rung)) {
        rungs.push_back(rung);
      }
    }
    const int best = best_rung();
    for (int rung = best; rungs.empty() && rung >= larger(best - 1, 0); --rung) {
      if (!at(ious_, rung)) {
        rungs.push_back(rung);
      }
    }
    return rungs;
  }

  void record(int rung, std::array<float, size_class_count> size_logits, float iou) {
    at(ious_, rung) = iou;
    // A window cannot rule out what it is too coarse or too narrow to see.
    const float top = *std::max_element(size_logits.begin(), size_logits.end());
    size_logits[0] = larger(size_logits[0], top - 3);
    for (int beyond = fits + 1; beyond < size_class_count; ++beyond) {
      at(size_logits, beyond) = larger(at(size_logits, beyond), top - 5);
    }
    constexpr float weight = 0.6F;  // The windows overlap, so they are not independent.
    for (int octave = -lower_octaves; octave < rung_count(); ++octave) {
      const int size_class = std::clamp(octave - rung + fits, 0, size_class_count - 1);
      evidence_[octave + lower_octaves] += weight * at(size_logits, size_class);
    }
  }

  /// The rung that promises most: by the chance that the object is about its window's size, and by
  /// the IoU that was predicted there.
  [[nodiscard]] int best_rung() const {
    const float top = *std::max_element(evidence_.begin(), evidence_.end());
    const auto chance = [&](int octave) {
      return octave >= rung_count() ? 0 : std::exp(evidence_[octave + lower_octaves] - top);
    };
    const auto promise = [&](int rung) {
      constexpr float usual_iou = 0.7F;
      const float suits = chance(rung) + 0.7F * chance(rung - 1) + 0.2F * chance(rung + 1) +
                          (rung == 0 ? chance(-lower_octaves) : 0);
      return suits * square(at(ious_, rung).value_or(usual_iou));
    };
    int best = 0;
    for (int rung = 1; rung < rung_count(); ++rung) {
      best = promise(rung) > promise(best) ? rung : best;
    }
    return best;
  }

 private:
  /// There are this many octaves below the first rung's.
  static constexpr int lower_octaves = 2;
  /// The size class of an object that fills over half of the window's side, and no more than all.
  static constexpr int fits = 3;

  [[nodiscard]] double side(int rung) const { return std::ldexp(least_side_, rung); }

  /// An object seldom has many others on it, so no window is needed beyond one that holds many.
  [[nodiscard]] bool is_crowded(int rung, const Neighbours& neighbours, Size image) const {
    constexpr int many = 10;
    const Rect part = window(rung).pixels(image);
    const std::vector<Rect> boxes = neighbours.touching(part);
    return std::count_if(boxes.begin(), boxes.end(),
                         [part](Rect box) { return hull(box, part) == part; }) > many;
  }

  /// People draw background strokes round their object, so it is seldom far smaller than the ring
  /// that they make.
  void add_background_marks(const Seeds& seeds) {
    const auto background_in = [&](Rect part) {
      double area = 0;
      for_each_span(seeds.marked(), part, [&](const Span& span) {
        area += span.label == background ? span.end - span.begin : 0;
      });
      return area;
    };
    const double total = background_in(Rect::of(seeds.size()));
    for (int octave = -lower_octaves; total > 0 && octave < rung_count(); ++octave) {
      const double share = background_in(window(octave).pixels(seeds.size())) / total;
      evidence_[octave + lower_octaves] = 4 * static_cast<float>(share);
    }
  }

  Box marks_;
  double least_side_;
  bool is_in_crowd_ = false;
  Buffer<float> evidence_;  ///< The logarithm of each octave's odds.
  std::vector<std::optional<float>> ious_;
};

}  // namespace strokecut::detail::fusion
