#pragma once

// Any image as a screen shows it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "strokecut/image/image.hpp"
#include "strokecut/image/survey.hpp"
#include "strokecut/image/value_range.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {
namespace detail {

/// The nearest sample to a share of full scale. Floats are not clipped.
template <Sample T>
T sample_of(float share) {
  if constexpr (std::is_same_v<T, float>) {
    return share;
  } else {
    return static_cast<T>(std::clamp(share * full_scale<T> + 0.5F, 0.0F, full_scale<T>));
  }
}

/// The value that is shown as white. Deep samples often fill little of their type's scale, and
/// floats may exceed it.
inline float display_white(const ImageView& image) {
  if (image.sample_type() == SampleType::uint8) {
    return 1;
  }
  const float high = robust_range(image, Rect::of(image.size())).high;
  return high <= 0 || (high > 0.5F && high <= 1) ? 1 : high;
}

/// The values that are shown as black and white. Signed data, such as a scan's, starts below 0.
inline ValueRange display_range(const ImageView& image) {
  if (image.sample_type() == SampleType::float32) {
    if (const ValueRange range = robust_range(image, Rect::of(image.size())); range.low < 0) {
      return range;
    }
  }
  return {0, display_white(image)};
}

inline void write_display_row(const ImageView& image, int y, const ValueRange& range,
                              std::uint8_t* out) {
  const Layout layout = image.layout();
  const int width = image.size().width;
  if (image.sample_type() == SampleType::uint8 && !layout.has_alpha()) {
    const auto* pixel = image.row<std::uint8_t>(y);
    for (int x = 0; x < width; ++x, pixel += layout.channels, out += 3) {
      out[0] = pixel[layout.rgb[0]];
      out[1] = pixel[layout.rgb[1]];
      out[2] = pixel[layout.rgb[2]];
    }
    return;
  }
  const float gain = 255 / (range.high - range.low);
  for (int x = 0; x < width; ++x) {
    const auto pixel = image.rgba(x, y);
    const float alpha = std::clamp(pixel[3], 0.0F, 1.0F);
    for (int channel = 0; channel < 3; ++channel) {
      const float level = (at(pixel, channel) - range.low) * gain * alpha + 128 * (1 - alpha);
      *out++ = static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F));
    }
  }
}

/// The image as 8-bit RGB, after `edit(y, row)` has had each row.
template <class EditRow>
Image display_rows(const ImageView& image, const Context& context, const EditRow& edit) {
  check_finite(image);
  const Size size = image.size();
  const ValueRange range = display_range(image);
  Buffer<std::uint8_t> samples(size.area() * 3);
  context.for_ranges(size.height, rows_per_task(size.width), [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      std::uint8_t* row = &samples[std::ptrdiff_t{y} * size.width * 3];
      write_display_row(image, y, range, row);
      edit(y, row);
    }
  });
  return Image(std::move(samples), size, layout::rgb).with_metadata(image.metadata());
}

}  // namespace detail

/// Any image as 8-bit RGB for a screen. Transparent pixels show a mid grey, and 16-bit or float
/// samples that fill less than half of their scale, or leave it, are scaled to fit.
inline Image display_rgb(const ImageView& image, const Context& context = {}) {
  return detail::display_rows(image, context, [](int, std::uint8_t*) {});
}

}  // namespace strokecut
