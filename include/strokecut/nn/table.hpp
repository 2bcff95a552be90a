#pragma once

#include <cstddef>

#include "strokecut/core/buffer.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::fitted {

/// `count`, rounded up to whole packs.
constexpr int padded(int count) { return divide_up(count, simd::pack_size) * simd::pack_size; }

/// Part of a matrix, to be read: entry (r, c) is `data[r * row_step + c * column_step]`.
struct Operand {
  const float* data = nullptr;
  std::ptrdiff_t row_step = 0;
  std::ptrdiff_t column_step = 1;

  [[nodiscard]] const float* operator[](int row) const { return data + row * row_step; }
  [[nodiscard]] Operand from_row(int row) const { return {(*this)[row], row_step, column_step}; }
};

/// Part of a matrix, to be written.
struct Rows {
  float* data = nullptr;
  std::ptrdiff_t step = 0;

  [[nodiscard]] float* operator[](int row) const { return data + row * step; }
  [[nodiscard]] Rows from_row(int row) const { return {(*this)[row], step}; }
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

/// Divides one pack of each row by its own divisor; a row of zeros may have 0.
inline void divide_rows(Rows rows, const float* divisors, int count, simd::Lanes lanes) {
  simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
    for (int row = 0; row < count; ++row) {
      (simd::Floats<N>::load(rows[row]) * (1 / larger(divisors[row], 1e-12F))).store(rows[row]);
    }
  });
}

}  // namespace strokecut::fitted
