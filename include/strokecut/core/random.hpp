#pragma once

#include <cstdint>

namespace strokecut {

/// The SplitMix64 generator. Unlike <random>'s distributions, it draws the same numbers everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
  }

  /// From 0 up to, but without, a positive `end`.
  int below(int end) {
    return static_cast<int>(((bits() >> 32U) * static_cast<std::uint64_t>(end)) >> 32U);
  }

  /// From 0 up to, but without, 1.
  float uniform() { return static_cast<float>(bits() >> 40U) * 0x1p-24F; }

 private:
  std::uint64_t state_;
};

}  // namespace strokecut
