#pragma once

#include <array>
#include <cstddef>

#include "strokecut/core/buffer.hpp"
#include "strokecut/core/context.hpp"
#include "strokecut/core/simd_math.hpp"

namespace strokecut::fitted {

/// `count`, rounded up to whole packs.
constexpr int padded(int count) { return divide_up(count, simd::pack_size) * simd::pack_size; }

/// Part of a matrix, to be read: entry (r, c) is `data[r * row_step + c * column_step]`.
struct Operand {
  const float* data = nullptr;
  std::ptrdiff_t row_step = 0;
  std::ptrdiff_t column_step = 1;
};

/// Part of a matrix, to be written.
struct Rows {
  float* data = nullptr;
  std::ptrdiff_t step = 0;

  [[nodiscard]] float* operator[](int row) const { return data + row * step; }
  [[nodiscard]] Rows from_column(int column) const { return {data + column, step}; }
  operator Operand() const { return {data, step}; }  // NOLINT(*-explicit-*)
};

/// A row-major matrix of floats whose rows are padded to whole packs.
class Table {
 public:
  Table() = default;
  Table(int rows, int columns)
      : rows_(rows), columns_(padded(columns)), values_(std::ptrdiff_t{rows} * columns_) {}

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] float* operator[](int row) { return &values_[std::ptrdiff_t{row} * columns_]; }
  [[nodiscard]] const float* operator[](int row) const {
    return &values_[std::ptrdiff_t{row} * columns_];
  }

  [[nodiscard]] Rows write() { return {values_.data(), columns_}; }
  [[nodiscard]] Operand read() const { return {values_.data(), columns_}; }
  [[nodiscard]] Operand transposed() const { return {values_.data(), 1, columns_}; }

  /// Replaces each x in the rows from `first` to `last` by log(x + floor).
  void take_logs(int first, int last, float floor, simd::Lanes lanes) {
    float* begin = (*this)[first];
    float* end = (*this)[last] + columns_;
    simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
      for (float* next = begin; next < end; next += simd::pack_size) {
        simd::log(larger(simd::Floats<N>::load(next), 0.0F) + floor).store(next);
      }
    });
  }

 private:
  int rows_ = 0;
  int columns_ = 0;
  Buffer<float> values_;
};

/// A product of `rows` × `depth` and `depth` × `columns`. Rows come in eights, columns in packs.
struct Shape {
  int rows = 0;
  int depth = 0;
  int columns = 0;
};

/// What becomes of a product: it replaces the output, does so without its negative entries, or is
/// added to the output.
enum class Finish { store, rectify, add };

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
  for (int row = 0; row < shape.rows; row += Height) {
    std::array<Floats, std::size_t{Height} * Packs> sums;
    if (bias != nullptr) {
      unrolled<Height * Packs>(
          [&](int i) STROKECUT_KERNEL { at(sums, i) = Floats::load(bias + i % Packs * pack); });
    }
    const float* factors = left.data + row * left.row_step;
    const float* values = right.data;
    for (int k = 0; k < shape.depth; ++k, factors += left.column_step, values += right.row_step) {
      unrolled<Height * Packs>([&](int i) STROKECUT_KERNEL {
        at(sums, i) += Floats::load(values + i % Packs * pack) * factors[i / Packs * left.row_step];
      });
    }
    unrolled<Height * Packs>([&](int i) STROKECUT_KERNEL {
      float* target = out[row + i / Packs] + i % Packs * pack;
      if (finish == Finish::rectify) {
        at(sums, i) = larger(at(sums, i), 0.0F);
      } else if (finish == Finish::add) {
        at(sums, i) += Floats::load(target);
      }
      at(sums, i).store(target);
    });
  }
}

}  // namespace detail

/// left · right, plus `bias` on every row if there is one. `right`'s columns must be adjacent.
inline void multiply(Operand left, Operand right, Shape shape, const float* bias, Finish finish,
                     Rows out, simd::Lanes lanes) {
  simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
    const auto columns_from = [&]<int Packs>(int column) STROKECUT_KERNEL {
      detail::multiply_columns<N, larger(1, N / 2), Packs>(
          left, {right.data + column, right.row_step}, shape,
          bias != nullptr ? bias + column : nullptr, finish, out.from_column(column));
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
