#pragma once

// Products of 16-bit integers, summed in pairs. They are exact, so every width gives the same bits,
// and x86 does twice as many in an instruction as it does of floats.

#include <cstddef>
#include <cstdint>

#include "strokecut/runtime/simd.hpp"

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#endif

namespace strokecut::detail::nn {

/// Sums wrap round, so a total that fits 32 signed bits is exact whatever its parts were.
template <int N>
using Sums = simd::Pack<std::uint32_t, N>;

/// `b`, and each 32-bit lane of `a`, hold two signed halves: sum += a₀ b₀ + a₁ b₁.
template <class Part, class SumPart>
STROKECUT_INLINE void add_pair_products(const Part& a, std::int32_t b, SumPart& sum) {
  sum += __builtin_bit_cast(SumPart, (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16));
}

#if defined(__GNUC__) && defined(__x86_64__)
template <int N>
using IntRegister = typename simd::Ints<N>::Part;
template <int N>
using SumRegister = typename Sums<N>::Part;

// These cannot be forced inline, since their callers get a target only once they are inlined too.
inline void add_pair_products(const IntRegister<4>& a, std::int32_t b, SumRegister<4>& sum) {
  const __m128i products = _mm_madd_epi16(__builtin_bit_cast(__m128i, a), _mm_set1_epi32(b));
  sum += __builtin_bit_cast(SumRegister<4>, products);
}

[[gnu::target("avx2")]] inline void add_pair_products(const IntRegister<8>& a, std::int32_t b,
                                                      SumRegister<8>& sum) {
  const __m256i products = _mm256_madd_epi16(__builtin_bit_cast(__m256i, a), _mm256_set1_epi32(b));
  sum += __builtin_bit_cast(SumRegister<8>, products);
}

[[gnu::target("avx512f,avx512bw")]] inline void add_pair_products(const IntRegister<16>& a,
                                                                  std::int32_t b,
                                                                  SumRegister<16>& sum) {
  const __m512i products = _mm512_madd_epi16(__builtin_bit_cast(__m512i, a), _mm512_set1_epi32(b));
  sum += __builtin_bit_cast(SumRegister<16>, products);
}
#endif

template <int N, std::size_t... I>
STROKECUT_INLINE void add_pair_products(
    const simd::Pack<std::int32_t, N, std::index_sequence<I...>>& a, std::int32_t b, Sums<N>& sum) {
  (add_pair_products(a.part[I], b, sum.part[I]), ...);
}

}  // namespace strokecut::detail::nn
