#pragma once

// What every result must hold to, whatever the picture.

#include <algorithm>
#include <cmath>
#include <vector>

#include "strokecut/result.hpp"

namespace strokecut::test {

/// The number of pixels that break a seed or the region, or changed outside `result.changed`.
inline int broken_promises(const Seeds& seeds, const LabelMap& before, const Result& result) {
  const Size size = seeds.size();
  Plane<int> required(size, -1);
  for (const Span& span : seeds.marked()) {
    std::fill_n(&required(span.begin, span.y), span.end - span.begin, span.label);
  }
  int broken = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Label label = result.labels(x, y);
      const bool kept = required(x, y) >= 0 ? label == required(x, y)
                                            : label == background || !seeds.region() ||
                                                  seeds.region()->box.contains({x, y});
      broken +=
          static_cast<int>(!kept || (label != before(x, y) && !result.changed.contains({x, y})));
    }
  }
  return broken;
}

/// The number of pixels whose probabilities are not in 0..1, do not sum to 1, or favour another
/// label than the pixel's.
inline int improper_pixels(const Result& result) {
  std::vector<Plane<float>> planes;
  for (const Label id : result.labels.ids()) {
    planes.push_back(result.probability(id));
  }
  int improper = 0;
  for (int i = 0; i < planes.front().area(); ++i) {
    const float own = planes[result.labels.indices()[i]][i];
    float sum = 0;
    bool proper = true;
    for (const Plane<float>& plane : planes) {
      proper = proper && is_finite(plane[i]) && plane[i] >= 0 && plane[i] <= own;
      sum += plane[i];
    }
    improper += static_cast<int>(!proper || own > 1 || std::abs(sum - 1) > 1e-3F);
  }
  return improper;
}

}  // namespace strokecut::test
