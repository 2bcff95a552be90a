#pragma once

#include <cstdint>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/for_each_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut {
namespace detail {

/// Undoes sRGB's gamma. Below black it goes on as a straight line.
template <int N>
STROKECUT_INLINE simd::Floats<N> srgb_to_linear(const simd::Floats<N>& value) {
  const auto base = (larger(value, 0.0F) + 0.055F) * (1 / 1.055F);
  return if_less(value, 0.04045F, value * (1 / 12.92F), simd::exp(simd::log(base) * 2.4F));
}

/// CIE's f: the cube root, with a straight line near black.
template <int N>
STROKECUT_INLINE simd::Floats<N> lab_curve(const simd::Floats<N>& value) {
  // A third of the exponent guesses the root; Halley's steps finish it.
  const auto held = simd::clamp(value, 1e-3F, 1e20F);
  const auto bits = held.template bits_as<std::int32_t>().template to<float>();
  auto root =
      (bits * (1.0F / 3) + 709921077.0F).template to<std::int32_t>().template bits_as<float>();
  for (int step = 0; step < 2; ++step) {
    const auto cube = root * root * root;
    root *= (cube + held + held) / (cube + cube + held);
  }
  return if_less(value, 216.0F / 24389, value * (841.0F / 108) + 4.0F / 29, root);
}

}  // namespace detail

/// sRGB in 0..1 to CIE Lab (D65) divided by 100, so that L is in 0..1. Move `colours` in to convert
/// them in place.
inline ColourPlanes to_lab(ColourPlanes colours, const Context& context = {}) {
  float* first = colours.channels[0].data();
  float* second = colours.channels[1].data();
  float* third = colours.channels[2].data();
  for_each_pack(colours.size().area(), context, [=]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
    const auto g = detail::srgb_to_linear(simd::Floats<N>::load(second + i));
    // XYZ over the white point, written round green so that grey has exactly no chroma.
    const auto r = detail::srgb_to_linear(simd::Floats<N>::load(first + i)) - g;
    const auto b = detail::srgb_to_linear(simd::Floats<N>::load(third + i)) - g;
    const auto x = detail::lab_curve(g + r * 0.433953F + b * 0.189828F);
    const auto y = detail::lab_curve(g + r * 0.212671F + b * 0.072169F);
    const auto z = detail::lab_curve(g + r * 0.017758F + b * 0.872766F);
    (y * 1.16F - 0.16F).store(first + i);
    ((x - y) * 5.0F).store(second + i);
    ((y - z) * 2.0F).store(third + i);
  });
  return colours;
}

}  // namespace strokecut
