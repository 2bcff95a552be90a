#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "strokecut/pipeline/band.hpp"
#include "strokecut/runtime/colour_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

/// The offsets of the pixels that vote on a pixel's label: a near ring and a far one.
// clang-format off
inline constexpr std::array<Point, 16> probes = {{
    {2, 0}, {-2, 0},  {0, 2},  {0, -2}, {3, 3},  {-3, 3}, {3, -3}, {-3, -3},
    {5, 2}, {-5, -2}, {-2, 5}, {2, -5}, {5, -2}, {-5, 2}, {2, 5},  {-2, -5}}};
// clang-format on
inline constexpr int probe_reach = 5;

/// The unary term of a band's pixels, positive for the high label. It comes mostly from a vote
/// among the probes, which count for more if their colour is close and their own label is decided.
inline Plane<float> band_unary(const Band& band, const ColourPlanes& colours, simd::Lanes lanes) {
  constexpr float undecided_weight = 0.2F;
  constexpr float noise = 0.002F;  // Squared colour distances below this are all alike.
  constexpr float own_gain = 0.3F;
  const Size size = band.area.size();
  Plane<float> unary(size);
  Plane<float> labels(size);
  Plane<float> weights(size);
  simd::dispatch(lanes, [&, size]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (std::ptrdiff_t i = 0; i < size.area(); i += simd::pack_size) {
      simd::load_floats<N>(&band.labels[i]).store(&labels[i]);
      if_equal(simd::load_floats<N>(&band.low[i]), simd::load_floats<N>(&band.high[i]), 1.0F,
               undecided_weight)
          .store(&weights[i]);
    }
    for (int y = 0; y < size.height; ++y) {
      const std::ptrdiff_t row = std::ptrdiff_t{y} * size.width;
      for (int x = 0; x < size.width; x += simd::pack_size) {
        while (x < size.width && band.low[row + x] == band.high[row + x]) {
          ++x;
        }
        if (x == size.width) {
          break;
        }
        const Floats low = simd::load_floats<N>(&band.low[row + x]);
        const Floats high = simd::load_floats<N>(&band.high[row + x]);
        const auto own_colour = ColourPack<N>::load(colours, row + x);
        Floats for_low = 0.1F;
        Floats for_high = 0.1F;
        Floats majority;
        for (const Point probe : probes) {
          const std::ptrdiff_t i =
              std::ptrdiff_t{std::clamp(y + probe.y, 0, size.height - 1)} * size.width + x +
              probe.x;
          // A probe past the side of the tile would wrap round to another row, so it gets the label
          // −1.
          const Floats column = Floats::iota() + static_cast<float>(x + probe.x) -
                                static_cast<float>(size.width - 1) / 2;
          const Floats label = if_less(simd::abs(column), static_cast<float>(size.width) / 2,
                                       Floats::load(&labels[i]), -1.0F);
          const Floats unlike = ColourPack<N>::load(colours, i).squared_distance(own_colour);
          const Floats vote = Floats::load(&weights[i]) / (unlike + noise);
          for_low += if_equal(label, low, vote, 0.0F);
          for_high += if_equal(label, high, vote, 0.0F);
          majority += if_equal(label, high, 1.0F, if_equal(label, low, -1.0F, Floats()));
        }
        const Floats own = if_equal(Floats::load(&labels[row + x]), high, own_gain, -own_gain);
        (simd::log(for_high / for_low) + majority * (1.0F / probes.size()) + own)
            .store(&unary[row + x]);
      }
    }
  });
  return unary;
}

}  // namespace strokecut::detail
