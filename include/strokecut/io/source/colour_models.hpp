#pragma once

// Palettes and inks, as RGB.

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "strokecut/image/image.hpp"

namespace strokecut::detail {

using FilePalette = std::vector<std::array<std::uint8_t, 3>>;

/// The palette must have an entry for every index.
template <class Index>
Image through_palette(const Buffer<Index>& indices, Size size, const FilePalette& palette) {
  Buffer<std::uint8_t> samples(3 * size.area());
  for (std::ptrdiff_t i = 0; i < size.area(); ++i) {
    std::copy_n(palette[indices[i]].data(), 3, &samples[3 * i]);
  }
  return Image(std::move(samples), size, layout::rgb);
}

/// From the light that cyan, magenta, yellow and black ink each let through. No profile is used.
template <class T>
Image through_inks(const Buffer<T>& light, Size size) {
  constexpr auto white = static_cast<std::uint32_t>(full_scale<T>);
  Buffer<T> samples(3 * size.area());
  for (std::ptrdiff_t i = 0; i < size.area(); ++i) {
    for (int channel = 0; channel < 3; ++channel) {
      const std::uint32_t product = std::uint32_t{light[4 * i + channel]} * light[4 * i + 3];
      samples[3 * i + channel] = static_cast<T>((product + white / 2) / white);
    }
  }
  return Image(std::move(samples), size, layout::rgb);
}

}  // namespace strokecut::detail
