#pragma once

// Sets of labelled pixels as horizontal spans. A prompt in this form costs what its outline does,
// not what the image does.

#include <algorithm>
#include <compare>
#include <cstring>
#include <iterator>
#include <span>
#include <vector>

#include "strokecut/core/geometry.hpp"
#include "strokecut/prompt/labels.hpp"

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

/// Where the stretch of bytes equal to `row[begin]` stops; at most `end`.
inline int end_of_stretch(const std::uint8_t* row, int begin, int end) {
  const std::uint64_t repeated = row[begin] * std::uint64_t{0x0101010101010101};
  int x = begin + 1;
  while (x + 8 <= end && std::memcmp(row + x, &repeated, 8) == 0) {
    x += 8;
  }
  while (x < end && row[x] == row[begin]) {
    ++x;
  }
  return x;
}

inline Spans spans_of(Rect rect, Label label) {
  Spans spans;
  for (int y = rect.y; y < rect.bottom(); ++y) {
    spans.push_back({y, rect.x, rect.right(), label});
  }
  return spans;
}

/// The pixels of `labels`, but for those with the id `skipped`.
inline Spans spans_of(const LabelMap& labels, std::optional<Label> skipped = {}) {
  Spans spans;
  const Size size = labels.size();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0, end = 0; x < size.width; x = end) {
      end = end_of_stretch(labels.indices().row(y), x, size.width);
      if (labels(x, y) != skipped) {
        spans.push_back({y, x, end, labels(x, y)});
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

/// The rectangle round the spans, but for those with the id `skipped`.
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
