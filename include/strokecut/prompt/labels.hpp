#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/core/label.hpp"
#include "strokecut/core/limits.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/core/spans.hpp"

namespace strokecut {

inline bool has_label(const BytePlane& labels, std::uint8_t label) {
  return std::memchr(labels.data(), label, static_cast<std::size_t>(labels.area())) != nullptr;
}

/// Gives `label` to the unmarked entries of `part`.
inline void fill_unmarked(BytePlane& marks, Rect part, std::uint8_t label) {
  for (int y = part.y; y < part.bottom(); ++y) {
    std::replace(marks.row(y) + part.x, marks.row(y) + part.right(), unmarked, label);
  }
}

namespace detail {

/// Marks the unmarked pixels of the border as background, which is label 0. A strip that is only
/// one or two pixels thick has just its ends for a border.
inline void mark_border(BytePlane& marks) {
  const auto [width, height] = marks.size();
  if (height > 2) {
    fill_unmarked(marks, {0, 0, width, 1}, 0);
    fill_unmarked(marks, {0, height - 1, width, 1}, 0);
  }
  if (width > 2) {
    fill_unmarked(marks, {0, 0, 1, height}, 0);
    fill_unmarked(marks, {width - 1, 0, 1, height}, 0);
  }
}

}  // namespace detail

/// A label for each pixel, stored as a byte that indexes a table of ids.
class LabelMap {
 public:
  LabelMap() = default;

  /// All background.
  explicit LabelMap(Size size) : indices_(size), ids_{background} {}

  /// Every index must be within `ids`, and no id may come twice.
  LabelMap(BytePlane indices, std::vector<Label> ids)
      : indices_(std::move(indices)), ids_(std::move(ids)) {
    check_label_count(ids_.size());
  }

  /// From `id_at(x, y)`, which gives each pixel's id.
  template <class IdAt>
  static LabelMap from_ids(Size size, const IdAt& id_at) {
    LabelMap map(BytePlane(size), {});
    int latest_id = -1;
    std::uint8_t latest_index = 0;
    for (int y = 0; y < size.height; ++y) {
      std::uint8_t* row = map.indices_.row(y);
      for (int x = 0; x < size.width; ++x) {
        const Label id = id_at(x, y);
        if (id != latest_id) {
          latest_id = id;
          latest_index = map.add_id(id);
        }
        row[x] = latest_index;
      }
    }
    return map;
  }

  [[nodiscard]] Size size() const { return indices_.size(); }
  [[nodiscard]] Label operator()(int x, int y) const { return ids_[indices_(x, y)]; }

  /// The table, in no particular order. An id in it need not have a pixel.
  [[nodiscard]] const std::vector<Label>& ids() const { return ids_; }
  [[nodiscard]] const BytePlane& indices() const { return indices_; }
  [[nodiscard]] BytePlane& indices() { return indices_; }

  [[nodiscard]] std::optional<std::uint8_t> index_of(Label id) const {
    const auto found = std::find(ids_.begin(), ids_.end(), id);
    if (found == ids_.end()) {
      return std::nullopt;
    }
    return static_cast<std::uint8_t>(found - ids_.begin());
  }

  /// The id's index, after entering it in the table if it is new.
  std::uint8_t add_id(Label id) {
    if (const auto index = index_of(id)) {
      return *index;
    }
    check_label_count(ids_.size() + 1);
    ids_.push_back(id);
    return static_cast<std::uint8_t>(ids_.size() - 1);
  }

  /// The same id at every pixel, whatever the tables' order.
  friend bool operator==(const LabelMap& a, const LabelMap& b) {
    return a.size() == b.size() &&
           std::equal(a.indices_.begin(), a.indices_.end(), b.indices_.begin(),
                      [&](std::uint8_t i, std::uint8_t j) { return a.ids_[i] == b.ids_[j]; });
  }

 private:
  BytePlane indices_;
  std::vector<Label> ids_;
};

/// The pixels of `labels`, but for those with the id `skipped`.
inline Spans spans_of(const LabelMap& labels, std::optional<Label> skipped = {}) {
  Spans spans;
  const Size size = labels.size();
  for (int y = 0; y < size.height; ++y) {
    for (const Run run : runs_of(labels.indices().row(y), 0, size.width)) {
      if (const Label id = labels.ids()[run.value]; id != skipped) {
        spans.push_back({y, run.begin, run.end, id});
      }
    }
  }
  return spans;
}

/// Gives the spans' pixels their labels. If it throws, `labels` is as it was.
inline void paint(const Spans& spans, LabelMap& labels) {
  LabelMap painted({}, labels.ids());
  for (const Span& span : spans) {
    painted.add_id(span.label);
  }
  painted.indices() = std::move(labels.indices());
  for (const Span& span : spans) {
    std::fill_n(&painted.indices()(span.begin, span.y), span.end - span.begin,
                *painted.index_of(span.label));
  }
  labels = std::move(painted);
}

}  // namespace strokecut
