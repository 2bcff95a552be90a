#pragma once

// Float matrices whose rows are whole vector packs, so that no kernel needs a scalar tail.

#include <cstddef>

#include "strokecut/core/buffer.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail::nn {

/// `count`, rounded up to a multiple of `unit`.
constexpr int padded(int count, int unit = simd::pack_size) {
  return divide_up(count, unit) * unit;
}

/// A read-only part of a matrix: entry (r, c) is `data[r * row_step + c * column_step]`.
struct ConstView {
  const float* data = nullptr;
  std::ptrdiff_t row_step = 0;
  std::ptrdiff_t column_step = 1;

  [[nodiscard]] const float* operator[](int row) const { return data + row * row_step; }
  [[nodiscard]] ConstView from_row(int row) const { return {(*this)[row], row_step, column_step}; }
};

/// A writable part of a row-major matrix.
struct View {
  float* data = nullptr;
  std::ptrdiff_t row_step = 0;

  [[nodiscard]] float* operator[](int row) const { return data + row * row_step; }
  [[nodiscard]] View from_row(int row) const { return {(*this)[row], row_step}; }
  [[nodiscard]] View from_column(int column) const { return {data + column, row_step}; }
  operator ConstView() const { return {data, row_step}; }  // NOLINT(*-explicit-*)
};

/// A row-major matrix that starts as zeros. Its columns are rounded up to whole packs.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int columns)
      : rows_(rows), columns_(padded(columns)), values_(std::ptrdiff_t{rows} * columns_) {}

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] float* operator[](int row) { return view()[row]; }
  [[nodiscard]] const float* operator[](int row) const { return view()[row]; }

  [[nodiscard]] View view() { return {values_.data(), columns_}; }
  [[nodiscard]] ConstView view() const { return {values_.data(), columns_}; }
  [[nodiscard]] ConstView transposed() const { return {values_.data(), 1, columns_}; }
  [[nodiscard]] View from_row(int row) { return view().from_row(row); }
  [[nodiscard]] ConstView from_row(int row) const { return view().from_row(row); }
  operator View() { return view(); }             // NOLINT(*-explicit-*)
  operator ConstView() const { return view(); }  // NOLINT(*-explicit-*)

 private:
  int rows_ = 0;
  int columns_ = 0;
  Buffer<float> values_;
};

/// Replaces the first pack of each of `count` rows by `function(pack, row)`.
template <class Function>
void transform_rows(View rows, int count, simd::Lanes lanes, const Function& function) {
  simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
    for (int row = 0; row < count; ++row) {
      function(simd::Floats<N>::load(rows[row]), row).store(rows[row]);
    }
  });
}

/// Divides the first pack of each row by that row's divisor. A row of zeros may have the divisor 0.
inline void divide_rows(View rows, int count, const float* divisors, simd::Lanes lanes) {
  transform_rows(rows, count, lanes, [=](const auto& pack, int row) STROKECUT_KERNEL {
    return pack * (1 / larger(divisors[row], 1e-12F));
  });
}

/// Replaces each x in the rows from `first` on by log(max(x, 0) + offset).
inline void take_logs(Matrix& matrix, int first, float offset, simd::Lanes lanes) {
  const int packs = (matrix.rows() - first) * matrix.columns() / simd::pack_size;
  transform_rows({matrix[first], simd::pack_size}, packs, lanes,
                 [=](const auto& x, int)
                     STROKECUT_KERNEL { return simd::log(larger(x, 0.0F) + offset); });
}

}  // namespace strokecut::detail::nn
