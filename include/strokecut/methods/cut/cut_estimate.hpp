#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "strokecut/method.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

/// A cut has no probabilities of its own. These lean to its label, and the more so the more the
/// cell's own preference agrees. They are not calibrated.
inline Estimate cut_estimate(BytePlane labels, Plane<float> preference, const Context& context) {
  std::vector<Plane<float>> planes;
  planes.emplace_back(labels.size());
  planes.push_back(std::move(preference));
  simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
    for (std::ptrdiff_t i = 0; i < labels.area(); i += simd::pack_size) {
      const auto side = simd::load_floats<N>(&labels[i]) * 2.0F - 1.0F;
      const auto agreement = simd::Floats<N>::load(&planes[1][i]) * side;
      const auto object = simd::logistic(simd::clamp(agreement * 0.25F + 2.0F, 0.25F, 12) * side);
      object.store(&planes[1][i]);
      (1.0F - object).store(&planes[0][i]);
    }
  });
  return {std::move(labels), std::move(planes)};
}

}  // namespace strokecut::detail
