#pragma once

#include <array>
#include <cstddef>

#include "strokecut/nn/table.hpp"

namespace strokecut::fitted {

/// A product of `rows` × `depth` and `depth` × `columns`. Rows come in eights, columns in packs.
struct Shape {
  int rows = 0;
  int depth = 0;
  int columns = 0;
};

/// What becomes of a product: it replaces the output or is added to it, and then negative entries
/// may become 0.
enum class Finish { store, rectify, add, add_and_rectify };

namespace detail {

/// Calls `action(0)` to `action(Count - 1)` without a loop, so that arrays stay in registers.
template <int Count, class Action>
STROKECUT_INLINE void unrolled(const Action& action) {
  if constexpr (Count > 0) {
    unrolled<Count - 1>(action);
    action(Count - 1);
  }
}

/// The first `Packs` packs of every row of a product, `Height` rows at a time.
template <int N, int Height, int Packs>
STROKECUT_INLINE void multiply_columns(Operand left, Operand right, Shape shape, const float* bias,
                                       Finish finish, Rows out) {
  using Floats = simd::Floats<N>;
  constexpr int pack = simd::pack_size;
  const bool adds = finish == Finish::add || finish == Finish::add_and_rectify;
  const float least = finish == Finish::rectify || finish == Finish::add_and_rectify ? 0 : -3e38F;
  for (int row = 0; row < shape.rows; row += Height) {
    const auto target = [&](int i)
                            STROKECUT_KERNEL { return out[row + i / Packs] + i % Packs * pack; };
    std::array<Floats, std::size_t{Height} * Packs> sums;
    unrolled<Height * Packs>(
        [&](int i) STROKECUT_KERNEL { at(sums, i) = Floats::load(bias + i % Packs * pack); });
    if (adds) {
      unrolled<Height * Packs>([&](int i)
                                   STROKECUT_KERNEL { at(sums, i) += Floats::load(target(i)); });
    }
    const float* factors = left[row];
    const float* values = right.data;
    for (int k = 0; k < shape.depth; ++k, factors += left.column_step, values += right.row_step) {
      unrolled<Height * Packs>([&](int i) STROKECUT_KERNEL {
        at(sums, i) += Floats::load(values + i % Packs * pack) * factors[i / Packs * left.row_step];
      });
    }
    unrolled<Height * Packs>([&](int i)
                                 STROKECUT_KERNEL { larger(at(sums, i), least).store(target(i)); });
  }
}

}  // namespace detail

/// left · right, plus `bias` on every row if there is one. `right`'s columns must be adjacent.
inline void multiply(Operand left, Operand right, Shape shape, const float* bias, Finish finish,
                     Rows out, simd::Lanes lanes) {
  static constexpr std::array<float, 2 * simd::pack_size> none = {};
  simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
    const auto columns_from = [&]<int Packs>(int column) STROKECUT_KERNEL {
      detail::multiply_columns<N, larger(1, N / 2), Packs>(
          left, {right.data + column, right.row_step}, shape,
          bias != nullptr ? bias + column : none.data(), finish, out.from_column(column));
    };
    int column = 0;
    if constexpr (N == 16) {  // Only AVX-512 has the registers for two packs of sums in a row.
      for (; column + 2 * N <= shape.columns; column += 2 * N) {
        columns_from.template operator()<2>(column);
      }
    }
    for (; column < shape.columns; column += simd::pack_size) {
      columns_from.template operator()<1>(column);
    }
  });
}

}  // namespace strokecut::fitted
