#pragma once

// Passes over every sample of an image. A vector kernel rules out most rows, and only the rest are
// read pixel by pixel.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut {
namespace detail {

/// Whether `count` pixels are all exactly opaque. False if that is not quick to tell.
template <Sample T>
bool is_opaque(const T* pixels, int count, Layout layout, simd::Lanes lanes) {
  const int samples = count * layout.channels;
  if (simd::pack_size % layout.channels != 0 || samples < simd::pack_size) {
    return false;
  }
  std::array<float, simd::pack_size> gaps = {};
  simd::dispatch(lanes, [=, out = gaps.data()]<int N>() STROKECUT_KERNEL {
    simd::Floats<N> sums;
    for (int i = 0; i < samples; i += simd::pack_size) {  // The last pack overlaps the one before.
      const T* pack = pixels + smaller(i, samples - simd::pack_size);
      sums += simd::abs(simd::load_floats<N>(pack) - full_scale<T>);
    }
    sums.store(out);
  });
  float sum = 0;
  for (int i = layout.alpha; i < simd::pack_size; i += layout.channels) {
    sum += at(gaps, i);
  }
  return sum == 0;
}

/// Whether `count` floats are all finite. False if that is not quick to tell.
inline bool are_finite(const float* values, int count, simd::Lanes lanes) {
  return count >= simd::pack_size && simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
           constexpr std::int32_t exponent = 0x7F800000;  // By bits, because of -ffast-math.
           simd::Ints<N> faults;
           for (int i = 0; i < count; i += simd::pack_size) {
             const auto pack = simd::Floats<N>::load(values + smaller(i, count - simd::pack_size));
             faults |= if_equal(pack.template bits_as<std::int32_t>() & exponent, exponent, 1, 0);
           }
           return faults.sum() == 0;
         });
}

/// The pixels of which `holds(x, y)`, as background, in rows that are not `is_plain(y)`.
template <class IsPlain, class Holds>
Spans pixels_where(Size size, const IsPlain& is_plain, const Holds& holds, const Context& context) {
  const int grain = 4 * rows_per_task(size.width);
  std::vector<Spans> strips(static_cast<std::size_t>(divide_up(size.height, grain)));
  context.for_ranges(size.height, grain, [&](int top, int bottom) {
    for (int y = top; y < bottom; ++y) {
      for (int x = is_plain(y) ? size.width : 0; x < size.width; ++x) {
        const int begin = x;
        while (x < size.width && holds(x, y)) {
          ++x;
        }
        if (x > begin) {
          at(strips, top / grain).push_back({y, begin, x, background});
        }
      }
    }
  });
  Spans spans;
  for (const Spans& strip : strips) {
    spans.insert(spans.end(), strip.begin(), strip.end());
  }
  return spans;
}

}  // namespace detail

/// The wholly transparent pixels, as background.
inline Spans transparent_pixels(const ImageView& image, const Context& context = {}) {
  const Layout layout = image.layout();
  if (!layout.has_alpha()) {
    return {};
  }
  return image.visit([&]<class T>(T) {
    const auto is_opaque = [&](int y) {
      return detail::is_opaque(image.row<T>(y), image.size().width, layout, context.lanes);
    };
    const auto is_clear = [&](int x, int y) {
      return image.row<T>(y)[x * layout.channels + layout.alpha] <= 0;
    };
    return detail::pixels_where(image.size(), is_opaque, is_clear, context);
  });
}

/// Throws, giving the first such pixel, if a float image holds NaN or infinity.
inline void check_finite(const ImageView& image, const Context& context = {}) {
  if (image.sample_type() != SampleType::float32) {
    return;
  }
  const Layout layout = image.layout();
  const auto is_sound = [&](int y) {
    return detail::are_finite(image.row<float>(y), image.size().width * layout.channels,
                              context.lanes);
  };
  const auto is_broken = [&](int x, int y) {  // Padding may hold anything.
    const float* pixel = image.row<float>(y) + std::ptrdiff_t{x} * layout.channels;
    return !is_finite(pixel[layout.rgb[0]]) || !is_finite(pixel[layout.rgb[1]]) ||
           !is_finite(pixel[layout.rgb[2]]) ||
           (layout.has_alpha() && !is_finite(pixel[layout.alpha]));
  };
  const Spans broken = detail::pixels_where(image.size(), is_sound, is_broken, context);
  if (!broken.empty()) {
    throw Error("the image holds NaN or infinity at pixel " +
                to_string(Point{broken.front().begin, broken.front().y}));
  }
}

}  // namespace strokecut
