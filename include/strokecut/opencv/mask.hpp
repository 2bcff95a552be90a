#pragma once

// What a mask of cv::GrabCutClasses says. Nothing in this folder needs OpenCV.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/prompt/seeds.hpp"

namespace strokecut::detail::opencv {

/// cv::GrabCutClasses.
enum Class : std::uint8_t { sure_background, sure_object, probable_background, probable_object };

constexpr bool is_sure(int value) { return value < probable_background; }
constexpr bool is_object(int value) { return (value & 1) != 0; }

/// The caller's mask, a Class for each pixel.
struct MaskView {
  std::uint8_t* pixels;
  Size size;
  std::ptrdiff_t row_bytes;

  [[nodiscard]] std::uint8_t* row(int y) const { return pixels + y * row_bytes; }
  /// Beyond the border lies sure background.
  [[nodiscard]] int operator()(Point p) const {
    return Rect::of(size).contains(p) ? row(p.y)[p.x] : int{sure_background};
  }

  void fill(Rect part, Class value) const {
    for (int y = part.y; y < part.bottom(); ++y) {
      std::fill_n(row(y) + part.x, part.width, value);
    }
  }

  /// Gives the probable pixels the class of their label. Sure pixels never change.
  void write(const LabelMap& labels) const {
    for (const Span& span : spans_of(labels)) {
      const std::uint8_t found = span.label == background ? probable_background : probable_object;
      std::replace_if(
          row(span.y) + span.begin, row(span.y) + span.end,
          [](std::uint8_t value) { return !is_sure(value); }, found);
    }
  }
};

/// A mask's content as spans, labelled `foreground` or `background`.
struct MaskContent {
  Size size;
  Spans sure;
  Spans probable;
  Rect possible;  ///< Round all but the sure background.

  explicit MaskContent(const MaskView& mask) : size(mask.size) {
    for (int y = 0; y < size.height; ++y) {
      for (const auto [x, end, value] : runs_of(mask.row(y), 0, size.width)) {
        if (value > probable_object) {
          throw Error("the mask holds " + std::to_string(value) + " at " + to_string(Point{x, y}) +
                      ", which is none of GC_BGD, GC_FGD, GC_PR_BGD and GC_PR_FGD");
        }
        const Span span{y, x, end, is_object(value) ? foreground : background};
        (is_sure(value) ? sure : probable).push_back(span);
        possible = value == sure_background ? possible : hull(possible, span.rect());
      }
    }
  }

  /// The sure and the probable object.
  [[nodiscard]] Spans object() const {
    Spans spans = overlaid(sure, probable);
    std::erase_if(spans, [](const Span& span) { return span.label == background; });
    return united(std::move(spans));
  }

  /// The sure pixels within `box`.
  [[nodiscard]] Spans strokes(Rect box) const {
    Spans spans;
    for_each_span(sure, box, [&](const Span& span) { spans.push_back(span); });
    return spans;
  }

  /// Sure background round `box` is its outside. Object strokes on the whole image are no box.
  [[nodiscard]] Seeds seeds(Rect box) const {
    Seeds seeds(size);
    if (box != Rect::of(size) || bounds_of(sure, background).empty()) {
      seeds.set_region(box);
    }
    seeds.add(strokes(box));
    return seeds;
  }
};

/// The mask as it was before the `strokes` were painted on it, as far as that shows: a stroke lay
/// on the other label wherever it has that label on both sides, along a row or down a column.
inline LabelMap before_strokes(const MaskView& mask, const Spans& object, const Spans& strokes) {
  LabelMap labels(mask.size);
  const std::uint8_t object_index = labels.add_id(foreground);
  for (const Span& span : object) {
    std::fill_n(&labels.indices()(span.begin, span.y), span.end - span.begin, object_index);
  }
  const auto uncover = [&](Point first, Point step) {
    const int value = mask(first);
    const int other = is_object(value) ? probable_background : probable_object;
    if (mask(first - step) != other) {
      return;
    }
    Point end = first;
    while (Rect::of(mask.size).contains(end) && mask(end) == value) {
      end = end + step;
    }
    for (Point p = first; p != end && mask(end) == other; p = p + step) {
      labels.indices()(p) = is_object(other) ? object_index : 0;
    }
  };
  for (const Span& span : strokes) {
    uncover({span.begin, span.y}, {1, 0});
    for (int x = span.begin; x < span.end; ++x) {
      uncover({x, span.y}, {0, 1});
    }
  }
  return labels;
}

}  // namespace strokecut::detail::opencv
