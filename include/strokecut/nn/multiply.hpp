#pragma once

#include <array>
#include <cstddef>

#include "strokecut/nn/matrix.hpp"

namespace strokecut::detail::nn {

/// A product's rows are computed in blocks of up to this many.
inline constexpr int row_block = 8;

/// The size of a product of a `rows` × `depth` matrix and a `depth` × `columns` one. `rows` must be
/// a multiple of `row_block`, and `columns` is rounded up to whole packs.
struct ProductSize {
  int rows = 0;
  int depth = 0;
  int columns = 0;
};

/// Whether a product replaces the output or is added to it, and whether a ReLU follows.
enum class Epilogue { store, relu, add, add_relu };

constexpr bool adds(Epilogue epilogue) {
  return epilogue == Epilogue::add || epilogue == Epilogue::add_relu;
}
constexpr bool rectifies(Epilogue epilogue) {
  return epilogue == Epilogue::relu || epilogue == Epilogue::add_relu;
}

/// Calls `action(0)` to `action(Count - 1)` without a loop, so that arrays stay in registers.
template <int Count, class Action>
STROKECUT_INLINE void unrolled(const Action& action) {
  if constexpr (Count > 0) {
    unrolled<Count - 1>(action);
    action(Count - 1);
  }
}

/// Computes the first `Packs` packs of every row of a product, `Height` rows at a time.
template <int N, int Height, int Packs>
STROKECUT_INLINE void multiply_columns(ConstView left, ConstView right, ProductSize size,
                                       const float* bias, Epilogue epilogue, View out) {
  using Floats = simd::Floats<N>;
  constexpr int pack = simd::pack_size;
  const float least = rectifies(epilogue) ? 0 : -3e38F;
  for (int row = 0; row < size.rows; row += Height) {
    const auto target = [&](int i)
                            STROKECUT_KERNEL { return out[row + i / Packs] + i % Packs * pack; };
    std::array<Floats, std::size_t{Height} * Packs> sums;
    unrolled<Height * Packs>(
        [&](int i) STROKECUT_KERNEL { at(sums, i) = Floats::load(bias + i % Packs * pack); });
    if (adds(epilogue)) {
      unrolled<Height * Packs>([&](int i)
                                   STROKECUT_KERNEL { at(sums, i) += Floats::load(target(i)); });
    }
    const float* factors = left[row];
    const float* values = right.data;
    for (int k = 0; k < size.depth; ++k, factors += left.column_step, values += right.row_step) {
      unrolled<Height * Packs>([&](int i) STROKECUT_KERNEL {
        at(sums, i) += Floats::load(values + i % Packs * pack) * factors[i / Packs * left.row_step];
      });
    }
    unrolled<Height * Packs>([&](int i)
                                 STROKECUT_KERNEL { larger(at(sums, i), least).store(target(i)); });
  }
}

/// Computes left · right, plus `bias` on every row unless it is null. `right` must be row-major.
inline void multiply(ConstView left, ConstView right, ProductSize size, const float* bias,
                     Epilogue epilogue, View out, simd::Lanes lanes) {
  static constexpr std::array<float, 2 * simd::pack_size> none = {};
  simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
    const auto columns_from = [&]<int Packs>(int column) STROKECUT_KERNEL {
      multiply_columns<N, larger(1, N / 2), Packs>(
          left, {right.data + column, right.row_step}, size,
          bias != nullptr ? bias + column : none.data(), epilogue, out.from_column(column));
    };
    int column = 0;
    if constexpr (N == 16) {  // Only AVX-512 has the registers for two packs of sums in a row.
      for (; column + 2 * N <= size.columns; column += 2 * N) {
        columns_from.template operator()<2>(column);
      }
    }
    for (; column < size.columns; column += simd::pack_size) {
      columns_from.template operator()<1>(column);
    }
  });
}

}  // namespace strokecut::detail::nn
