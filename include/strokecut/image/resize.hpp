#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "strokecut/core/numeric.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/simd.hpp"

namespace strokecut {

/// A position between two neighbouring samples along one axis.
struct Between {
  int before = 0;
  int after = 0;
  float share = 0;  ///< Of `after`.

  static Between nowhere() { return {-1, -1, 0}; }

  /// Beyond the first or last of `count` samples, it is that sample.
  static Between at(double position, int count) {
    position = std::clamp(position, 0.0, count - 1.0);
    const int before = static_cast<int>(position);
    return {before, smaller(before + 1, count - 1), static_cast<float>(position - before)};
  }

  /// Where the centre of sample `index` of `count` lies among `other_count` over the same length.
  static Between centres(int index, int count, int other_count) {
    return at((index + 0.5) * other_count / count - 0.5, other_count);
  }

  /// For floats or packs.
  template <class T>
  [[nodiscard]] STROKECUT_INLINE T mix(const T& first, const T& second) const {
    return first + share * (second - first);
  }
};

inline float interpolate(PlaneView<const float> plane, Between x, Between y) {
  return x.mix(y.mix(plane(x.before, y.before), plane(x.before, y.after)),
               y.mix(plane(x.after, y.before), plane(x.after, y.after)));
}

namespace detail {

/// The plane at each of the `columns` in each of the `rows`; `outside` where either is nowhere.
inline Plane<float> resampled(PlaneView<const float> plane, const Buffer<Between>& columns,
                              const Buffer<Between>& rows, float outside) {
  Plane<float> result({count_of(columns), count_of(rows)});
  Buffer<float> source(plane.width());
  source[Between::nowhere().before] = outside;  // In the buffer's slack.
  // Each row is stretched once, and kept while the rows that lie next to it are mixed.
  std::array<Buffer<float>, 2> stretched = {Buffer<float>(result.width()),
                                            Buffer<float>(result.width())};
  std::array<int, 2> held = {-1, -1};
  const auto stretch = [&](int y) {
    Buffer<float>& line = at(stretched, y % 2);
    if (std::exchange(at(held, y % 2), y) != y) {
      std::copy_n(plane.row(y), plane.width(), source.data());
      std::transform(columns.begin(), columns.end(), line.data(),
                     [&](Between x) { return x.mix(source[x.before], source[x.after]); });
    }
    return line.data();
  };
  for (int y = 0; y < result.height(); ++y) {
    const Between row = rows[y];
    float* out = result.row(y);
    if (row.before < 0) {
      std::fill_n(out, result.width(), outside);
      continue;
    }
    const float* above = stretch(row.before);
    const float* below = stretch(row.after);
    simd::dispatch(simd::Lanes::four, [=, width = result.width()]<int N>() STROKECUT_KERNEL {
      for (int x = 0; x < width; x += simd::pack_size) {
        row.mix(simd::Floats<N>::load(above + x), simd::Floats<N>::load(below + x)).store(out + x);
      }
    });
  }
  return result;
}

}  // namespace detail

/// The plane at another size, by bilinear interpolation between the pixels' centres. To shrink
/// by more than half without aliasing, blur it first, or use read_colours().
inline Plane<float> resized(PlaneView<const float> plane, Size size) {
  require(!plane.empty(), "there are no pixels to resize");
  const auto centres = [](int count, int other_count) {
    Buffer<Between> places(count);
    for (int i = 0; i < count; ++i) {
      places[i] = Between::centres(i, count, other_count);
    }
    return places;
  };
  return detail::resampled(plane, centres(size.width, plane.width()),
                           centres(size.height, plane.height()), 0);
}

}  // namespace strokecut
