#pragma once

// A kernel is written once, on packs of 16 values, as a template on the register width N:
//
//   simd::dispatch(context.lanes, [=]<int N>() STROKECUT_KERNEL {
//     using Floats = simd::Floats<N>;
//     for (std::ptrdiff_t i = 0; i < count; i += simd::pack_size) {
//       (Floats::load(in + i) * 2.0F + 1.0F).store(out + i);
//     }
//   });
//
// A pack has 16 values at every width, and nothing is fused, so every width gives the same bits.
// Whatever a kernel calls with packs must be marked STROKECUT_INLINE (a function) or
// STROKECUT_KERNEL (a lambda), or it is compiled for the baseline processor.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "strokecut/core/numeric.hpp"

#if defined(__GNUC__)
#define STROKECUT_KERNEL __attribute__((always_inline))
#define STROKECUT_UNROLL _Pragma("GCC unroll 4")
#define STROKECUT_ANYWHERE __attribute__((packed, may_alias))
#else
#define STROKECUT_KERNEL
#define STROKECUT_UNROLL
#define STROKECUT_ANYWHERE
#endif
#define STROKECUT_INLINE STROKECUT_KERNEL inline

// AVX-512 and NEON bring fused multiply-adds, which round differently. Clang fuses only within one
// expression, and each pack operation is its own; GCC has to be told.
#if defined(__GNUC__) && !defined(__clang__)
#define STROKECUT_UNFUSED __attribute__((optimize("fp-contract=off")))
#else
#define STROKECUT_UNFUSED
#endif

namespace strokecut::simd {

inline constexpr int pack_size = 16;

/// Floats in a register: portable code, SSE2 or NEON, AVX2, AVX-512.
enum class Lanes { one = 1, four = 4, eight = 8, sixteen = 16 };

/// The widest registers that this processor has.
inline Lanes widest_lanes() {
#if defined(__GNUC__) && defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    return Lanes::sixteen;
  }
  return __builtin_cpu_supports("avx2") ? Lanes::eight : Lanes::four;
#elif defined(__GNUC__)
  return Lanes::four;
#else
  return Lanes::one;
#endif
}

namespace detail {

template <class T, int N>
struct Register;

#if defined(__GNUC__)
template <class T, int N>
struct Register {
  using Type [[gnu::vector_size(N * sizeof(T))]] = T;
};
#endif

template <class T>
struct Register<T, 1> {
  using Type = T;
};

/// The numbers of a pack's registers.
template <int N>
struct Parts {
  using Type = std::make_index_sequence<static_cast<std::size_t>(pack_size / N)>;
};

/// This goes through integers, because GCC 12 builds copies of a float a lane at a time when the
/// code is inlined into a wider target.
template <class T, class Part>
STROKECUT_INLINE void broadcast(T value, Part& to) {
  if constexpr (std::is_arithmetic_v<Part>) {
    to = value;
  } else if constexpr (std::is_same_v<T, float>) {
    to =
        __builtin_bit_cast(Part, decltype(to < Part{}){} | __builtin_bit_cast(std::int32_t, value));
  } else {
    to = Part{} | value;
  }
}

/// A register's values at any address, among values of their own type.
template <class Part>
struct STROKECUT_ANYWHERE InMemory {
  Part part;
};

template <class From, class To>
STROKECUT_INLINE void convert(const From& from, To& to) {
  if constexpr (std::is_arithmetic_v<From>) {
    to = static_cast<To>(from);
  } else {
#if defined(__GNUC__)
    to = __builtin_convertvector(from, To);
#endif
  }
}

}  // namespace detail

/// Sixteen values in registers of N. A scalar converts to a pack of its copies.
template <class T, int N, class = typename detail::Parts<N>::Type>
struct Pack;

// Each operation is written out over the registers I, because loops take far longer to compile.
template <class T, int N, std::size_t... I>
struct Pack<T, N, std::index_sequence<I...>> {
  using Part = typename detail::Register<T, N>::Type;
  using InMemory = detail::InMemory<Part>;
  Part part[sizeof...(I)];  // NOLINT(*-avoid-c-arrays): stays in registers

  STROKECUT_INLINE Pack() : part{} {}
  STROKECUT_INLINE Pack(T value) {  // NOLINT(*-explicit-*,*-member-init): kernels read as formulas
    detail::broadcast(value, part[0]);
    ((part[I] = part[0]), ...);
  }

  STROKECUT_INLINE static Pack load(const T* from) {
    Pack loaded;
    ((loaded.part[I] = reinterpret_cast<const InMemory*>(from)[I].part), ...);
    return loaded;
  }

  STROKECUT_INLINE void store(T* to) const {
    ((reinterpret_cast<InMemory*>(to)[I].part = part[I]), ...);
  }

  /// Stores no more than the first `count` values: for the end of a row.
  STROKECUT_INLINE void store(T* to, std::ptrdiff_t count) const {
    if (count >= pack_size) {
      store(to);
    } else {
      T all[pack_size];  // NOLINT(*-avoid-c-arrays)
      store(all);
      std::memcpy(to, all, static_cast<std::size_t>(count) * sizeof(T));
    }
  }

  /// 0, 1, ..., 15.
  STROKECUT_INLINE static Pack iota() {
    // NOLINTNEXTLINE(*-avoid-c-arrays)
    static constexpr T steps[pack_size] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(steps);
  }

  /// Converts each value as static_cast does.
  template <class U>
  [[nodiscard]] STROKECUT_INLINE Pack<U, N> to() const {
    // Going one size at a time is what compilers turn into single instructions.
    if constexpr (sizeof(T) + sizeof(U) == 5 && !std::is_same_v<T, float>) {
      return to<std::uint16_t>().template to<U>();
    } else if constexpr (sizeof(T) != sizeof(U) &&
                         (std::is_same_v<T, float> || std::is_same_v<U, float>)) {
      return to<std::int32_t>().template to<U>();
    } else {
      Pack<U, N> converted;
      (detail::convert(part[I], converted.part[I]), ...);
      return converted;
    }
  }

  /// The same bits as another type of the same size.
  template <class U>
  [[nodiscard]] STROKECUT_INLINE Pack<U, N> bits_as() const {
    Pack<U, N> cast;
    ((cast.part[I] = __builtin_bit_cast(typename Pack<U, N>::Part, part[I])), ...);
    return cast;
  }

#define STROKECUT_PACK_OPERATOR(op)                                        \
  STROKECUT_INLINE Pack& operator op##=(const Pack& other) {               \
    ((part[I] = static_cast<Part>(part[I] op other.part[I])), ...);        \
    return *this;                                                          \
  }                                                                        \
  STROKECUT_INLINE friend Pack operator op(const Pack& a, const Pack& b) { \
    Pack result;                                                           \
    ((result.part[I] = static_cast<Part>(a.part[I] op b.part[I])), ...);   \
    return result;                                                         \
  }
  // clang-format off
  STROKECUT_PACK_OPERATOR(+)
  STROKECUT_PACK_OPERATOR(-)
  STROKECUT_PACK_OPERATOR(*)
  STROKECUT_PACK_OPERATOR(/)
  STROKECUT_PACK_OPERATOR(&)
  STROKECUT_PACK_OPERATOR(|)
  STROKECUT_PACK_OPERATOR(<<)
  STROKECUT_PACK_OPERATOR(>>)
  // clang-format on
#undef STROKECUT_PACK_OPERATOR

  STROKECUT_INLINE friend Pack operator-(const Pack& a) { return Pack() - a; }

  /// a < b ? yes : no, lane by lane. There is no mask type: GCC 12 makes scalar code of masks.
  STROKECUT_INLINE friend Pack if_less(const Pack& a, const Pack& b, const Pack& yes,
                                       const Pack& no) {
    Pack chosen;
    ((chosen.part[I] = a.part[I] < b.part[I] ? yes.part[I] : no.part[I]), ...);
    return chosen;
  }

  /// a == b ? yes : no, lane by lane.
  STROKECUT_INLINE friend Pack if_equal(const Pack& a, const Pack& b, const Pack& yes,
                                        const Pack& no) {
    Pack chosen;
    ((chosen.part[I] = a.part[I] == b.part[I] ? yes.part[I] : no.part[I]), ...);
    return chosen;
  }

  STROKECUT_INLINE friend Pack smaller(const Pack& a, const Pack& b) { return if_less(a, b, a, b); }
  STROKECUT_INLINE friend Pack larger(const Pack& a, const Pack& b) { return if_less(b, a, a, b); }
  STROKECUT_INLINE friend Pack square(const Pack& a) { return a * a; }

  /// The sum of the values, added in the same order at every width.
  [[nodiscard]] STROKECUT_INLINE T sum() const {
    T all[pack_size];  // NOLINT(*-avoid-c-arrays)
    store(all);
    STROKECUT_UNROLL
    for (int i = 0; i < 4; ++i) {
      all[i] = (all[i] + all[i + 8]) + (all[i + 4] + all[i + 12]);
    }
    return (all[0] + all[2]) + (all[1] + all[3]);
  }
};

template <int N>
using Floats = Pack<float, N>;
template <int N>
using Ints = Pack<std::int32_t, N>;

/// Sixteen bytes, 16-bit samples, ints or floats, as floats.
template <int N, class T>
STROKECUT_INLINE Floats<N> load_floats(const T* from) {
  return Pack<T, N>::load(from).template to<float>();
}

/// Zeroes all but the first `count` values: for summing the end of a row.
template <int N>
STROKECUT_INLINE Floats<N> keep_first(const Floats<N>& values, std::ptrdiff_t count) {
  return if_less(Floats<N>::iota(), static_cast<float>(count), values, 0.0F);
}

namespace detail {

// Each wrapper runs a copy of the kernel, whose captures no store can alias: what a kernel captures
// by value stays in registers.
template <int N, class Kernel>
STROKECUT_UNFUSED auto run_baseline(const Kernel& kernel) {
  return Kernel(kernel).template operator()<N>();
}

#if defined(__GNUC__) && defined(__x86_64__)
template <class Kernel>
[[gnu::target("avx2")]] STROKECUT_UNFUSED auto run_avx2(const Kernel& kernel) {
  return Kernel(kernel).template operator()<8>();
}

template <class Kernel>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl")]] STROKECUT_UNFUSED auto run_avx512(
    const Kernel& kernel) {
  return Kernel(kernel).template operator()<16>();
}
#endif

}  // namespace detail

/// Calls `kernel.operator()<N>()`, compiled for registers of that width, and returns its result.
/// It uses the widest registers that exist and are no wider than `lanes`. One lane is only for
/// compilers without vector extensions: the others go no lower than four.
template <class Kernel>
auto dispatch([[maybe_unused]] Lanes lanes, const Kernel& kernel) {
#if defined(__GNUC__) && defined(__x86_64__)
  const Lanes widest = widest_lanes();
  if (lanes >= Lanes::sixteen && widest >= Lanes::sixteen) {
    return detail::run_avx512(kernel);
  }
  if (lanes >= Lanes::eight && widest >= Lanes::eight) {
    return detail::run_avx2(kernel);
  }
#endif
#if defined(__GNUC__)
  return detail::run_baseline<4>(kernel);
#else
  return detail::run_baseline<1>(kernel);
#endif
}

}  // namespace strokecut::simd
