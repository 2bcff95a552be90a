#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "strokecut/pipeline/band.hpp"
#include "strokecut/runtime/colour_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

/// Where a pixel looks for others of its colour: a near ring and a far one.
inline constexpr std::array<Point, 16> probes = {{{2, 0},
                                                  {-2, 0},
                                                  {0, 2},
                                                  {0, -2},
                                                  {3, 3},
                                                  {-3, 3},
                                                  {3, -3},
                                                  {-3, -3},
                                                  {5, 2},
                                                  {-5, -2},
                                                  {-2, 5},
                                                  {2, -5},
                                                  {5, -2},
                                                  {-5, 2},
                                                  {2, 5},
                                                  {-2, -5}}};
inline constexpr int probe_reach = 5;

/// How much each of a band's pixels prefers its high label: for having it already, and for the
/// colours round it that have it. Those that have no choice themselves count most.
inline Plane<float> local_preference(const BytePlane& labels, const Band& band,
                                     const ColourPlanes& colours, simd::Lanes lanes) {
  constexpr float doubtful_voice = 0.2F;
  constexpr float noise = 0.002F;  // Squared colour distances below this are all alike.
  constexpr float own_gain = 0.3F;
  const Size size = labels.size();
  Plane<float> preference(size);
  Plane<float> names(size);
  Plane<float> voices(size);
  simd::dispatch(lanes, [&, size]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (std::ptrdiff_t i = 0; i < size.area(); i += simd::pack_size) {
      simd::load_floats<N>(&labels[i]).store(&names[i]);
      if_equal(simd::load_floats<N>(&band.low[i]), simd::load_floats<N>(&band.high[i]), 1.0F,
               doubtful_voice)
          .store(&voices[i]);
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
          // A probe past the side of the tile would come round from the next row: it has no name.
          const Floats column = Floats::iota() + static_cast<float>(x + probe.x) -
                                static_cast<float>(size.width - 1) / 2;
          const Floats name = if_less(simd::abs(column), static_cast<float>(size.width) / 2,
                                      Floats::load(&names[i]), -1.0F);
          const Floats unlike = ColourPack<N>::load(colours, i).squared_distance(own_colour);
          const Floats vote = Floats::load(&voices[i]) / (unlike + noise);
          for_low += if_equal(name, low, vote, 0.0F);
          for_high += if_equal(name, high, vote, 0.0F);
          majority += if_equal(name, high, 1.0F, if_equal(name, low, -1.0F, Floats()));
        }
        const Floats own = if_equal(Floats::load(&names[row + x]), high, own_gain, -own_gain);
        (simd::log(for_high / for_low) + majority * (1.0F / probes.size()) + own)
            .store(&preference[row + x]);
      }
    }
  });
  return preference;
}

}  // namespace strokecut::detail
