#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "strokecut/core/geometry.hpp"
#include "strokecut/core/random.hpp"
#include "strokecut/image/image.hpp"

namespace strokecut {

/// The samples that are read as 0 and as 1, given as shares of the sample type's full scale.
/// Samples beyond them are not clipped.
struct ValueRange {
  float low = 0;
  float high = 1;

  friend bool operator==(const ValueRange&, const ValueRange&) = default;
};

/// The range of the visible samples in `window`, without the highest and lowest 0.5%, judged from
/// a fixed scatter of pixels. It follows the picture, whatever the type and units of its samples.
inline ValueRange robust_range(const ImageView& image, Rect window) {
  constexpr int probes = 1024;
  constexpr int tail_share = 200;
  Random random(1);
  std::vector<float> samples;
  for (int i = 0; i < probes; ++i) {
    const int x = window.x + random.below(window.width);
    const auto pixel = image.rgba(x, window.y + random.below(window.height));
    if (pixel[3] > 0) {
      samples.insert(samples.end(), pixel.begin(), pixel.begin() + 3);
    }
  }
  if (samples.empty()) {
    return {};
  }
  const auto ranked = [&](int rank) {
    std::nth_element(samples.begin(), samples.begin() + rank, samples.end());
    return at(samples, rank);
  };
  for (const int tail : {count_of(samples) / tail_share, 0}) {
    const ValueRange range{ranked(tail), ranked(count_of(samples) - 1 - tail)};
    if (range.high - range.low > 1e-30F) {
      return range;
    }
  }
  // Flat as far as the probes saw: only the level itself says anything about the units.
  const float level = std::abs(samples[0]);
  return level > 1e-30F ? ValueRange{samples[0] - level, samples[0]} : ValueRange{};
}

}  // namespace strokecut
