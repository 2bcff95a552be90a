#pragma once

// Costs become integers, so that a cut is exact and does not depend on the flow it starts from.

#include <cmath>

#include "strokecut/core/numeric.hpp"

namespace strokecut::detail {

/// The power of two that brings the heaviest weight just below 2^bits. Multiplying by it is exact,
/// so every kernel and every compiler finds the same capacities.
inline float capacity_scale(float heaviest, int bits) {
  return std::ldexp(1.0F, bits - 1 - std::ilogb(larger(heaviest, 0x1p-90F)));
}

}  // namespace strokecut::detail
