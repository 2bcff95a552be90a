#pragma once

// How well a mask's labels match those of the truth.

#include <cstddef>
#include <set>
#include <vector>

#include "strokecut/core/error.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut {

/// The contingency table of two masks: how many pixels have each pair of ids. It takes one pass to
/// make, and every measure but the boundary's is then free.
class Overlap {
 public:
  struct Entry {
    Label found;
    Label truth;
    double pixels;  ///< Never 0.
  };

  Overlap(const LabelMap& found, const LabelMap& truth)
      : Overlap(found, truth, spans_of(Rect::of(truth.size()), background)) {}

  /// Counts only the pixels of `within`.
  Overlap(const LabelMap& found, const LabelMap& truth, const Spans& within) {
    detail::check_same_size("the mask is", found.size(), "the truth is", truth.size());
    const std::size_t columns = truth.ids().size();
    std::vector<std::ptrdiff_t> counts(found.ids().size() * columns);
    for_each_span(within, Rect::of(truth.size()), [&](const Span& span) {
      for (const Run right : runs_of(truth.indices().row(span.y), span.begin, span.end)) {
        for (const Run run : runs_of(found.indices().row(span.y), right.begin, right.end)) {
          counts[run.value * columns + right.value] += run.length();
        }
      }
    });
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] > 0) {
        entries_.push_back(
            {found.ids()[i / columns], truth.ids()[i % columns], static_cast<double>(counts[i])});
      }
    }
  }

  /// Without the pixels whose truth is `unscored`, such as a band of mixed pixels.
  [[nodiscard]] Overlap ignoring(Label unscored) const {
    Overlap rest = *this;
    std::erase_if(rest.entries_, [&](const Entry& entry) { return entry.truth == unscored; });
    return rest;
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// The number of pixels for which `condition(found id, true id)` holds.
  template <class Condition>
  [[nodiscard]] double count(const Condition& condition) const {
    double pixels = 0;
    for (const Entry& entry : entries_) {
      pixels += condition(entry.found, entry.truth) ? entry.pixels : 0;
    }
    return pixels;
  }

  [[nodiscard]] double total() const {
    return count([](Label, Label) { return true; });
  }

 private:
  std::vector<Entry> entries_;
};

/// Intersection over union of one label: |A ∩ B| / |A ∪ B|. It is 1 if neither mask has the label.
inline double iou(const Overlap& overlap, Label label = foreground) {
  const double both = overlap.count([&](Label a, Label b) { return a == label && b == label; });
  const double either = overlap.count([&](Label a, Label b) { return a == label || b == label; });
  return either > 0 ? both / either : 1;
}

/// Dice's coefficient of one label: 2 |A ∩ B| / (|A| + |B|).
inline double dice(const Overlap& overlap, Label label = foreground) {
  const double jaccard = iou(overlap, label);
  return 2 * jaccard / (1 + jaccard);
}

/// The share of the pixels, from 0 to 1, whose ids differ.
inline double error_rate(const Overlap& overlap) {
  return overlap.count([](Label a, Label b) { return a != b; }) / larger(overlap.total(), 1.0);
}

namespace detail {

inline double mean_over_truth(const Overlap& overlap, double (*measure)(const Overlap&, Label)) {
  std::set<Label> labels;
  for (const Overlap::Entry& entry : overlap.entries()) {
    labels.insert(entry.truth);
  }
  double sum = 0;
  for (const Label label : labels) {
    sum += measure(overlap, label);
  }
  return labels.empty() ? 1 : sum / count_of(labels);
}

}  // namespace detail

/// The mean of iou() over the labels that the truth has.
inline double mean_iou(const Overlap& overlap) { return detail::mean_over_truth(overlap, iou); }

/// The mean of dice() over the labels that the truth has.
inline double mean_dice(const Overlap& overlap) { return detail::mean_over_truth(overlap, dice); }

}  // namespace strokecut
