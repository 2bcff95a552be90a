#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "strokecut/core/plane.hpp"

namespace strokecut::detail::fusion {

inline float median(std::vector<float> values) {
  const auto middle = values.begin() + count_of(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// The median of `measure(colour)`.
inline float median(const std::vector<Colour>& colours, const auto& measure) {
  std::vector<float> values(colours.size());
  std::transform(colours.begin(), colours.end(), values.begin(), measure);
  return median(std::move(values));
}

inline Colour median_colour(const std::vector<Colour>& colours) {
  const auto channel = [&](int c) {
    return median(colours, [c](const Colour& colour) { return at(colour, c); });
  };
  return {channel(0), channel(1), channel(2)};
}

}  // namespace strokecut::detail::fusion
