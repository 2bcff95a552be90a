#pragma once

#include <Eigen/SparseCore>
#include <array>
#include <cstddef>
#include <string>

#include "strokecut/core/error.hpp"
#include "strokecut/core/geometry.hpp"
#include "strokecut/runtime/simd.hpp"

namespace strokecut {

/// Q = D⁻¹W on any graph, for diffuse(). Its planes are one row, with a value for each node.
class SparseWalk {
 public:
  /// Entry (i, j) of the square matrix is the weight of node j in node i's mean.
  template <class Matrix>
  explicit SparseWalk(const Eigen::SparseMatrixBase<Matrix>& weights)
      : steps_(weights.template cast<float>()) {
    if (steps_.rows() != steps_.cols()) {
      throw Error("a graph's matrix must be square, not " + std::to_string(steps_.rows()) + "x" +
                  std::to_string(steps_.cols()));
    }
    for (int i = 0; i < steps_.rows(); ++i) {
      for (Steps::InnerIterator edge(steps_, i); edge; ++edge) {
        if (!is_finite(edge.value()) || edge.value() < 0) {
          throw Error("the weight at " + to_string(Point{i, edge.index()}) + " is " +
                      std::to_string(edge.value()) + ", but must be finite and not negative");
        }
        symmetric_ = symmetric_ && steps_.coeff(edge.col(), i) == edge.value();
      }
    }
    for (int i = 0; i < steps_.rows(); ++i) {
      if (const float degree = steps_.row(i).sum(); degree > 0) {
        steps_.row(i) /= degree;
      }
    }
  }

  [[nodiscard]] Size size() const { return {static_cast<int>(steps_.rows()), 1}; }
  [[nodiscard]] bool is_symmetric() const { return symmetric_; }

  /// A kernel that gives Q · `values` at the sixteen nodes from an index.
  [[nodiscard]] auto times(const float* values) const {
    return [this, values]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
      std::array<float, simd::pack_size> sums = {};
      for (int lane = 0; lane < simd::pack_size && i + lane < steps_.rows(); ++lane) {
        for (Steps::InnerIterator edge(steps_, i + lane); edge; ++edge) {
          // Clang would fuse the product and the sum if they were one expression.
          const float share = edge.value() * values[edge.index()];
          at(sums, lane) += share;
        }
      }
      return simd::Floats<N>::load(sums.data());
    };
  }

 private:
  using Steps = Eigen::SparseMatrix<float, Eigen::RowMajor>;

  Steps steps_;
  bool symmetric_ = true;
};

}  // namespace strokecut
