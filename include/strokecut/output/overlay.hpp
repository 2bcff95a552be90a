#pragma once

// A mask drawn over its image.

#include <array>
#include <cstdint>

#include "strokecut/core/spans.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/output/display.hpp"
#include "strokecut/output/rgb8.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {

/// The colour in which a label is shown: blue for the background, red for the foreground, and ten
/// others in turn for the remaining ids.
constexpr Rgb8 label_colour(Label id) {
  constexpr std::array<Rgb8, 10> others = {{{170, 110, 40},
                                            {150, 240, 190},
                                            {255, 214, 10},
                                            {48, 209, 88},
                                            {191, 90, 242},
                                            {255, 149, 0},
                                            {60, 225, 235},
                                            {255, 130, 190},
                                            {180, 230, 30},
                                            {215, 200, 255}}};
  if (id == background || id == foreground) {
    return id == background ? Rgb8{30, 120, 255} : Rgb8{255, 50, 60};
  }
  return others[id % others.size()];
}

/// A colour to mix into a pixel.
struct Tint {
  Rgb8 colour = {};
  int share = 0;  ///< Of 256.
};

/// An overlay veils the background and leaves the foreground as it is, which is clear on a photo
/// of any colour. Other labels take on their own colour.
constexpr Tint overlay_tint(Label id) {
  if (id == background) {
    return {{16, 28, 64}, 150};
  }
  return {label_colour(id), id == foreground ? 0 : 96};
}

namespace detail {

/// Tints a whole run of one label. An object is painted solid within `line` pixels of its edge.
inline void tint(const LabelMap& labels, const Span& span, int line, std::uint8_t* row) {
  const BytePlane& indices = labels.indices();
  const std::uint8_t own = indices(span.begin, span.y);
  const std::uint8_t* above = indices.row(larger(span.y - line, 0));
  const std::uint8_t* below = indices.row(smaller(span.y + line, indices.height() - 1));
  const int first_inner = span.begin == 0 ? 0 : span.begin + line;
  const int end_inner = span.end == indices.width() ? span.end : span.end - line;
  const auto [colour, inner_share] = overlay_tint(span.label);
  for (int x = span.begin; x < span.end; ++x) {
    const bool inner = x >= first_inner && x < end_inner && above[x] == own && below[x] == own;
    const int share = inner || span.label == background ? inner_share : 256;
    for (int channel = 0; channel < 3; ++channel) {
      const int level = row[3 * x + channel] * (256 - share) + at(colour, channel) * share;
      row[3 * x + channel] = static_cast<std::uint8_t>(level >> 8);
    }
  }
}

}  // namespace detail

/// display_rgb() with each label's overlay_tint(), and objects outlined in their label_colour().
inline Image overlay(const ImageView& image, const LabelMap& labels, const Context& context = {}) {
  detail::check_same_size("the mask is", labels.size(), "the image is", image.size());
  const Size size = image.size();
  // The line grows with the image, so that it still shows when the image is shrunk to a screen.
  const int line = 1 + smaller(size.width, size.height) / 700;
  return detail::display_rows(image, context, [&](int y, std::uint8_t* row) {
    for (const Run run : runs_of(labels.indices().row(y), 0, size.width)) {
      detail::tint(labels, {y, run.begin, run.end, labels.ids()[run.value]}, line, row);
    }
  });
}

}  // namespace strokecut
