#pragma once

// Elementary functions on packs, good to about one part in a million. They use only arithmetic, so
// they give the same bits at every width.

#include <array>
#include <cstdint>

#include "strokecut/runtime/simd.hpp"

namespace strokecut::simd {

template <int N>
STROKECUT_INLINE Floats<N> abs(const Floats<N>& x) {
  return (x.template bits_as<std::int32_t>() & 0x7FFFFFFF).template bits_as<float>();
}

template <int N>
STROKECUT_INLINE Floats<N> clamp(const Floats<N>& x, float low, float high) {
  return smaller(larger(x, low), high);
}

/// The largest of the sixteen values.
template <int N>
STROKECUT_INLINE float largest(const Floats<N>& x) {
  std::array<float, pack_size> all = {};
  x.store(all.data());
  float most = all[0];
  for (const float value : all) {
    most = strokecut::larger(most, value);
  }
  return most;
}

/// For each of sixteen places, the k from 0 below `count` whose pack `value_at(k)` is least there;
/// the first, if several are. `count` is from 1 to 256.
template <int N, class ValueAt>
STROKECUT_INLINE Pack<std::uint8_t, N> argmin(int count, const ValueAt& value_at) {
  Floats<N> least = value_at(0);
  Floats<N> best;
  Floats<N> index;
  for (int k = 1; k < count; ++k) {
    const Floats<N> value = value_at(k);
    index += 1.0F;
    best = if_less(value, least, index, best);
    least = smaller(value, least);
  }
  return best.template to<std::uint8_t>();
}

/// e^x. The argument is held within ±80, so the result is never 0, subnormal or infinite.
template <int N>
STROKECUT_INLINE Floats<N> exp(const Floats<N>& x) {
  // e^x = 2^k e^r, with |r| at most ln 2 / 2; the biased k is positive, so truncation rounds it.
  const Floats<N> held = clamp(x, -80.0F, 80.0F);
  const Ints<N> biased = (held * 1.44269504F + 127.5F).template to<std::int32_t>();
  const Floats<N> r = held - (biased - 127).template to<float>() * 0.693147181F;
  const Floats<N> tail = ((r * (1.0F / 720) + 1.0F / 120) * r + 1.0F / 24) * r + 1.0F / 6;
  return (((tail * r + 0.5F) * r + 1.0F) * r + 1.0F) * (biased << 23).template bits_as<float>();
}

/// The natural logarithm of a positive x.
template <int N>
STROKECUT_INLINE Floats<N> log(const Floats<N>& x) {
  // x = 2^k m, with m between √½ and √2; ln m = 2 artanh((m − 1) / (m + 1)).
  constexpr std::int32_t root_half_bits = 0x3F3504F3;
  const Ints<N> shifted = x.template bits_as<std::int32_t>() - root_half_bits;
  const Floats<N> m = ((shifted & 0x007FFFFF) + root_half_bits).template bits_as<float>();
  const Floats<N> s = (m - 1.0F) / (m + 1.0F);
  const Floats<N> t = s * s;
  return (shifted >> 23).template to<float>() * 0.693147181F +
         s * (((t * (2.0F / 7) + 2.0F / 5) * t + 2.0F / 3) * t + 2.0F);
}

/// The square root of an x of at least 0.
template <int N>
STROKECUT_INLINE Floats<N> sqrt(const Floats<N>& x) {
  // Halving the exponent guesses 1/√x; Newton's steps finish it. The floor avoids subnormals.
  const Floats<N> held = larger(x, 1e-30F);
  auto y = (0x5F375A86 - (held.template bits_as<std::int32_t>() >> 1)).template bits_as<float>();
  const Floats<N> half = held * 0.5F;
  y *= 1.5F - half * y * y;
  y *= 1.5F - half * y * y;
  y *= 1.5F - half * y * y;
  return x * y;
}

/// 1 / (1 + e^−x).
template <int N>
STROKECUT_INLINE Floats<N> logistic(const Floats<N>& x) {
  return 1.0F / (1.0F + exp(-x));
}

}  // namespace strokecut::simd
