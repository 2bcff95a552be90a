#pragma once

#include <algorithm>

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
  Buffer<float> line(plane.width());
  line[Between::nowhere().before] = outside;  // In the buffer's slack.
  for (int y = 0; y < result.height(); ++y) {
    const Between row = rows[y];
    if (row.before < 0) {
      std::fill_n(result.row(y), result.width(), outside);
      continue;
    }
    std::transform(plane.row(row.before), plane.row(row.before) + plane.width(),
                   plane.row(row.after), line.data(),
                   [=](float above, float below) { return row.mix(above, below); });
    std::transform(columns.begin(), columns.end(), result.row(y),
                   [&](Between x) { return x.mix(line[x.before], line[x.after]); });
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
