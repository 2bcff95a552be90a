#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {
namespace detail {

/// Weighs three lines by [1 2 1] / 4, or five by [1 4 6 4 1] / 16. It works in whole packs, so
/// every line needs slack.
template <int N, std::size_t Count>
STROKECUT_INLINE void binomial_filter(const std::array<const float*, Count>& lines, float* out,
                                      std::ptrdiff_t length) {
  static_assert(Count == 3 || Count == 5);
  for (std::ptrdiff_t i = 0; i < length; i += simd::pack_size) {
    const auto tap = [&](std::size_t k)
                         STROKECUT_KERNEL { return simd::Floats<N>::load(lines[k] + i); };
    if constexpr (Count == 3) {
      ((tap(0) + tap(2)) * 0.25F + tap(1) * 0.5F).store(out + i);
    } else {
      ((tap(0) + tap(4)) * 0.0625F + (tap(1) + tap(3)) * 0.25F + tap(2) * 0.375F).store(out + i);
    }
  }
}

}  // namespace detail

/// The binomial blur over 3×3 or 5×5 pixels, which is close to a Gaussian of σ = 0.7 or σ = 1. The
/// border's pixels repeat beyond it.
template <std::size_t Side = 5>
Plane<float> blurred(const PlaneRef<float>& values, const Context& context = {}) {
  const Plane<float>& plane = *values;
  constexpr int radius = Side / 2;
  Plane<float> smooth(plane.size());
  Buffer<float> buffer(plane.width());
  simd::dispatch(context.lanes,
                 [&, width = plane.width(), line = buffer.data()]<int N>() STROKECUT_KERNEL {
                   for (int y = 0; y < plane.height(); ++y) {
                     std::array<const float*, Side> rows = {};
                     std::array<const float*, Side> shifted = {};
                     for (int k = -radius; k <= radius; ++k) {
                       at(rows, k + radius) = plane.row(std::clamp(y + k, 0, plane.height() - 1));
                       at(shifted, k + radius) = line + k;
                     }
                     detail::binomial_filter<N>(rows, line, width);
                     std::fill_n(line - radius, radius, line[0]);
                     std::fill_n(line + width, radius, line[width - 1]);
                     detail::binomial_filter<N>(shifted, smooth.row(y), width);
                   }
                 });
  return smooth;
}

template <std::size_t Side = 5>
ColourPlanes blurred(const ColourPlanes& colours, const Context& context = {}) {
  ColourPlanes smooth;
  context.for_each(
      3, [&](int c) { at(smooth.channels, c) = blurred<Side>(at(colours.channels, c), context); });
  return smooth;
}

}  // namespace strokecut
