#pragma once

#include <cstddef>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/simd.hpp"

namespace strokecut {

/// Sixteen colours in registers, for kernels.
template <int N>
struct ColourPack {
  simd::Floats<N> first, second, third;

  STROKECUT_INLINE static ColourPack load(const ColourPlanes& colours, std::ptrdiff_t index) {
    return {simd::Floats<N>::load(colours.channels[0].data() + index),
            simd::Floats<N>::load(colours.channels[1].data() + index),
            simd::Floats<N>::load(colours.channels[2].data() + index)};
  }

  [[nodiscard]] STROKECUT_INLINE simd::Floats<N> squared_distance(const Colour& to) const {
    return square(first - to[0]) + square(second - to[1]) + square(third - to[2]);
  }
  [[nodiscard]] STROKECUT_INLINE simd::Floats<N> squared_distance(const ColourPack& to) const {
    return square(first - to.first) + square(second - to.second) + square(third - to.third);
  }
};

}  // namespace strokecut
