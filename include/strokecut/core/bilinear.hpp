#pragma once

#include <algorithm>

#include "strokecut/core/numeric.hpp"
#include "strokecut/core/plane.hpp"

namespace strokecut {

/// A position between two neighbouring samples along one axis.
struct Between {
  int before = 0;
  int after = 0;
  float share = 0;  ///< Of `after`.

  /// Where the centre of sample `index` of `count` lies among `other_count` over the same length.
  static Between centres(int index, int count, int other_count) {
    const double position =
        std::clamp((index + 0.5) * other_count / count - 0.5, 0.0, other_count - 1.0);
    const int before = static_cast<int>(position);
    return {before, smaller(before + 1, other_count - 1), static_cast<float>(position - before)};
  }

  [[nodiscard]] float mix(float first, float second) const {
    return first + share * (second - first);
  }
};

inline float interpolate(const Plane<float>& plane, Between x, Between y) {
  return x.mix(y.mix(plane(x.before, y.before), plane(x.before, y.after)),
               y.mix(plane(x.after, y.before), plane(x.after, y.after)));
}

}  // namespace strokecut
