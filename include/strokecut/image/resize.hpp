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

/// The plane at another size, by bilinear interpolation between the pixels' centres. To shrink
/// by more than half without aliasing, blur it first, or use read_colours().
inline Plane<float> resized(PlaneView<const float> plane, Size size) {
  require(!plane.empty(), "there are no pixels to resize");
  Plane<float> result(size);
  Buffer<Between> columns(size.width);
  for (int x = 0; x < size.width; ++x) {
    columns[x] = Between::centres(x, size.width, plane.width());
  }
  Buffer<float> line(plane.width());
  for (int y = 0; y < size.height; ++y) {
    const Between row = Between::centres(y, size.height, plane.height());
    std::transform(plane.row(row.before), plane.row(row.before) + plane.width(),
                   plane.row(row.after), line.data(),
                   [=](float above, float below) { return row.mix(above, below); });
    std::transform(columns.begin(), columns.end(), result.row(y),
                   [&](Between x) { return x.mix(line[x.before], line[x.after]); });
  }
  return result;
}

}  // namespace strokecut
