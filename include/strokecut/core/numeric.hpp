#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace strokecut {

// These stand in for std::min and std::max, which a user's `min` and `max` macros would break.
template <class T>
requires std::is_arithmetic_v<T>
constexpr T smaller(T a, T b) { return b < a ? b : a; }

template <class T>
requires std::is_arithmetic_v<T>
constexpr T larger(T a, T b) { return a < b ? b : a; }

template <class T>
constexpr T square(T value) {
  return value * value;
}

/// Rounds up; for a numerator of at least 0 and a positive denominator.
template <class T>
constexpr T divide_up(T numerator, T denominator) {
  return (numerator + denominator - 1) / denominator;
}

/// Reads the bits, because -ffast-math turns std::isfinite into `true`.
inline bool is_finite(float value) {
  constexpr std::uint32_t exponent = 0x7F800000U;
  const volatile auto bits = std::bit_cast<std::uint32_t>(value);
  return (bits & exponent) != exponent;
}

/// Indexes a standard container with a signed number.
template <class Container>
constexpr decltype(auto) at(Container& container, std::ptrdiff_t index) {
  return container[static_cast<std::size_t>(index)];
}

/// A standard container's size as an int.
template <class Container>
constexpr int count_of(const Container& container) {
  return static_cast<int>(container.size());
}

}  // namespace strokecut
