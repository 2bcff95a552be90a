#pragma once

// The last steps before a cut-out is shipped: cropping it, and giving it a new background.

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "strokecut/image/image.hpp"
#include "strokecut/image/survey.hpp"
#include "strokecut/output/display.hpp"
#include "strokecut/output/rgb8.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {

/// The rectangle round all that shows in a cut-out, or in a grey matte. Empty if nothing does.
inline Rect visible_bounds(const ImageView& cut) {
  const Layout layout = cut.layout();
  require(layout.has_alpha() || layout.channels == 1,
          "the image has no alpha: give a cut-out, or a grey matte");
  return cut.visit([&]<class T>(T) {
    Rect bounds;
    for (int y = 0; y < cut.size().height; ++y) {
      const T* alpha = cut.row<T>(y) + larger(layout.alpha, 0);
      const auto shows = [&](std::ptrdiff_t x) { return alpha[x * layout.channels] > 0; };
      int begin = 0;
      int end = cut.size().width;
      while (begin < end && !shows(begin)) {
        ++begin;
      }
      while (begin < end && !shows(end - 1)) {
        --end;
      }
      bounds = hull(bounds, Span{y, begin, end}.rect());
    }
    return bounds.empty() ? Rect{} : bounds;
  });
}

/// A cut-out or a grey matte, cropped to its visible_bounds(), with `margin` transparent pixels on
/// every side, even where the object was nearer than that to the photo's border.
inline Image crop_to_object(const ImageView& cut, int margin = 0) {
  if (margin < 0 || margin > max_coordinate) {
    throw Error("a crop's margin cannot be " + std::to_string(margin) + " pixels");
  }
  const Rect bounds = visible_bounds(cut);
  require(!bounds.empty(), "there is nothing to crop to: the object is empty");
  const Size size = bounds.grown(margin).size();
  check_image_size(size);
  const std::ptrdiff_t channels = cut.layout().channels;
  return cut.visit([&]<class T>(T) {
    Buffer<T> samples(size.area() * channels);
    for (int y = 0; y < bounds.height; ++y) {
      std::copy_n(cut.row<T>(bounds.y + y) + bounds.x * channels, bounds.width * channels,
                  &samples[(std::ptrdiff_t{margin + y} * size.width + margin) * channels]);
    }
    return Image(std::move(samples), size, cut.layout()).with_metadata(cut.metadata());
  });
}

/// A cut-out laid over a plain colour, as RGB of its sample type. The colour is in the cut-out's
/// own colour space. If its samples are floats that exceed 1, the colour is scaled to match.
inline Image on_background(const ImageView& cut, Rgb8 colour, const Context& context = {}) {
  check_finite(cut, context);
  const Size size = cut.size();
  const bool has_floats = cut.sample_type() == SampleType::float32;
  const float white = has_floats ? larger(detail::display_white(cut), 1.0F) : 1.0F;
  return cut.visit([&]<class T>(T) {
    Buffer<T> samples(size.area() * 3);
    context.for_ranges(size.height, rows_per_task(size.width), [&](int top, int bottom) {
      T* out = &samples[std::ptrdiff_t{top} * size.width * 3];
      for (int y = top; y < bottom; ++y) {
        for (int x = 0; x < size.width; ++x) {
          const auto pixel = cut.rgba(x, y);
          const float alpha = std::clamp(pixel[3], 0.0F, 1.0F);
          for (int channel = 0; channel < 3; ++channel) {
            const float behind = white * static_cast<float>(at(colour, channel)) / 255;
            *out++ = detail::sample_of<T>(alpha * at(pixel, channel) + (1 - alpha) * behind);
          }
        }
      }
    });
    return Image(std::move(samples), size, layout::rgb).with_metadata(cut.metadata());
  });
}

}  // namespace strokecut
