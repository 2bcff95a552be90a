#pragma once

// Sets of labelled pixels as horizontal spans. In this form a prompt takes time and memory in
// proportion to its outline, not to the image.

#include <algorithm>
#include <compare>
#include <optional>
#include <vector>

#include "strokecut/core/geometry.hpp"
#include "strokecut/core/label.hpp"
#include "strokecut/core/runs.hpp"

namespace strokecut {

/// The pixels of row y from `begin` up to, but without, `end`.
struct Span {
  int y = 0;
  int begin = 0;
  int end = 0;
  Label label = background;

  [[nodiscard]] Rect rect() const { return Rect::from_edges(begin, y, end, y + 1); }
  friend auto operator<=>(const Span&, const Span&) = default;
};

/// In reading order, none empty and none overlapping.
using Spans = std::vector<Span>;

inline Spans spans_of(Rect rect, Label label) {
  Spans spans;
  for (int y = rect.y; y < rect.bottom(); ++y) {
    spans.push_back({y, rect.x, rect.right(), label});
  }
  return spans;
}

/// Makes Spans of one label's spans that are in any order and may overlap.
inline Spans united(std::vector<Span> pieces) {
  std::sort(pieces.begin(), pieces.end());
  Spans spans;
  for (const Span& piece : pieces) {
    if (!spans.empty() && spans.back().y == piece.y && piece.begin <= spans.back().end) {
      spans.back().end = larger(spans.back().end, piece.end);
    } else {
      spans.push_back(piece);
    }
  }
  return spans;
}

/// The pixels of `spans` that are not in `removed`.
inline Spans without(const Spans& spans, const Spans& removed) {
  Spans kept;
  kept.reserve(spans.size());
  auto first = removed.begin();
  for (Span span : spans) {
    while (first != removed.end() &&
           (first->y < span.y || (first->y == span.y && first->end <= span.begin))) {
      ++first;
    }
    for (auto gap = first; gap != removed.end() && gap->y == span.y && gap->begin < span.end;
         ++gap) {
      if (gap->begin > span.begin) {
        kept.push_back({span.y, span.begin, gap->begin, span.label});
      }
      span.begin = gap->end;
    }
    if (span.begin < span.end) {
      kept.push_back(span);
    }
  }
  return kept;
}

/// Both sets, with `top`'s label where they overlap.
inline Spans overlaid(const Spans& bottom, const Spans& top) {
  const Spans showing = without(bottom, top);
  Spans both(showing.size() + top.size());
  std::merge(showing.begin(), showing.end(), top.begin(), top.end(), both.begin());
  return both;
}

/// Calls `visit(span)` for the part of each span that lies in `window`.
template <class Visit>
void for_each_span(const Spans& spans, Rect window, const Visit& visit) {
  auto next = std::lower_bound(spans.begin(), spans.end(), Span{window.y, 0, 0});
  for (; next != spans.end() && next->y < window.bottom(); ++next) {
    const Span inside{next->y, larger(next->begin, window.x), smaller(next->end, window.right()),
                      next->label};
    if (inside.begin < inside.end) {
      visit(inside);
    }
  }
}

/// The bounding box of the spans, without those that have the id `skipped`.
inline Rect bounds_of(const Spans& spans, std::optional<Label> skipped = {}) {
  Rect bounds;
  for (const Span& span : spans) {
    if (span.label != skipped) {
      bounds = hull(bounds, span.rect());
    }
  }
  return bounds;
}

inline std::ptrdiff_t area_of(const Spans& spans) {
  std::ptrdiff_t area = 0;
  for (const Span& span : spans) {
    area += span.end - span.begin;
  }
  return area;
}

}  // namespace strokecut
