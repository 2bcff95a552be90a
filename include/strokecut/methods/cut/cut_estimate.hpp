#pragma once

#include <utility>
#include <vector>

#include "strokecut/method.hpp"
#include "strokecut/runtime/for_each_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

/// A cut has no probabilities of its own. These favour each pixel's label, the more so the more its
/// unary term agrees. They are not calibrated.
inline Estimate cut_estimate(BytePlane labels, Plane<float> unary, const Context& context) {
  const auto of_object = [](const auto& label, const auto& term) STROKECUT_KERNEL {
    const auto sign = label * 2.0F - 1.0F;
    return simd::logistic(simd::clamp(term * sign * 0.25F + 2.0F, 0.25F, 12) * sign);
  };
  const auto complement = [](const auto& object) STROKECUT_KERNEL { return 1.0F - object; };
  std::vector<Plane<float>> planes;
  planes.emplace_back(labels.size());
  planes.push_back(std::move(unary));
  map_pixels(planes[1], of_object, context.serial(), labels, planes[1]);
  map_pixels(planes[0], complement, context.serial(), planes[1]);
  return {std::move(labels), std::move(planes)};
}

}  // namespace strokecut::detail
