#pragma once

#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail::nn {

/// Whether each lane holds a distribution of its own, or all lanes together hold one.
enum class Softmax { per_lane, over_all_lanes };

/// Replaces the scores in the packs at `pack_at(0)` to `pack_at(count - 1)` by shares of `total` in
/// proportion to e^score. No share falls below e^−25 of the largest, which keeps later products
/// clear of slow subnormal numbers.
template <int N, Softmax Kind, class PackAt>
STROKECUT_INLINE void softmax(int count, const PackAt& pack_at, float total = 1) {
  using Floats = simd::Floats<N>;
  Floats top = Floats::load(pack_at(0));
  for (int i = 1; i < count; ++i) {
    top = larger(top, Floats::load(pack_at(i)));
  }
  if constexpr (Kind == Softmax::over_all_lanes) {
    top = simd::largest(top);
  }
  Floats sum;
  for (int i = 0; i < count; ++i) {
    const Floats power = simd::exp(larger(Floats::load(pack_at(i)) - top, -25.0F));
    power.store(pack_at(i));
    sum += power;
  }
  if constexpr (Kind == Softmax::over_all_lanes) {
    sum = sum.sum();
  }
  sum /= total;
  for (int i = 0; i < count; ++i) {
    (Floats::load(pack_at(i)) / sum).store(pack_at(i));
  }
}

}  // namespace strokecut::detail::nn
