#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/error.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {
namespace detail {

/// A k-d tree that is only an order of the points: the middle of each range splits the rest of it.
class PointTree {
 public:
  /// A squared distance and a point's index; the farthest is on top.
  using Nearest = std::priority_queue<std::pair<float, int>>;

  explicit PointTree(const Eigen::Ref<const Eigen::MatrixXf>& points)
      : points_(points), order_(static_cast<std::size_t>(points.cols())), axes_(order_.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    split(0, count_of(order_));
  }

  [[nodiscard]] Nearest nearest_to(int point, int count) const {
    Nearest nearest;
    search(0, count_of(order_), point, count, nearest);
    return nearest;
  }

 private:
  void split(int begin, int end) {
    if (end - begin < 2) {
      return;
    }
    Eigen::VectorXf low = points_.col(at(order_, begin));
    Eigen::VectorXf high = low;
    for (int i = begin; i < end; ++i) {
      low = low.cwiseMin(points_.col(at(order_, i)));
      high = high.cwiseMax(points_.col(at(order_, i)));
    }
    const int middle = std::midpoint(begin, end - 1);
    int& axis = at(axes_, middle);
    (high - low).maxCoeff(&axis);
    std::nth_element(order_.begin() + begin, order_.begin() + middle, order_.begin() + end,
                     [&](int a, int b) {
                       return std::pair(points_(axis, a), a) < std::pair(points_(axis, b), b);
                     });
    split(begin, middle);
    split(middle + 1, end);
  }

  void search(int begin, int end, int point, int count, Nearest& nearest) const {
    if (begin == end) {
      return;
    }
    const int middle = std::midpoint(begin, end - 1);
    const int other = at(order_, middle);
    if (other != point) {
      nearest.emplace((points_.col(point) - points_.col(other)).squaredNorm(), other);
      if (count_of(nearest) > count) {
        nearest.pop();
      }
    }
    const float beyond = points_(at(axes_, middle), point) - points_(at(axes_, middle), other);
    search(beyond < 0 ? begin : middle + 1, beyond < 0 ? middle : end, point, count, nearest);
    if (count_of(nearest) < count || square(beyond) < nearest.top().first) {
      search(beyond < 0 ? middle + 1 : begin, beyond < 0 ? end : middle, point, count, nearest);
    }
  }

  const Eigen::Ref<const Eigen::MatrixXf>& points_;
  std::vector<int> order_;
  std::vector<int> axes_;
};

}  // namespace detail

/// The symmetric graph that joins each of `points`, one a column, to its `count` nearest, with the
/// pixel grid's weights: exp(−β d²), where β = 1 / (2 mean d²), and no less than 10⁻⁶.
inline Eigen::SparseMatrix<float> nearest_neighbour_graph(
    const Eigen::Ref<const Eigen::MatrixXf>& points, int count, const Context& context = {}) {
  if (count < 1) {
    throw Error("a point needs at least 1 neighbour, not " + std::to_string(count));
  }
  require(points.rows() > 0, "the points have no coordinates");
  const auto size = static_cast<int>(points.cols());
  for (int i = 0; i < size; ++i) {
    if (!std::all_of(points.col(i).begin(), points.col(i).end(), is_finite)) {
      throw Error("point " + std::to_string(i) + " holds NaN or infinity");
    }
  }

  const detail::PointTree tree(points);
  std::vector<Eigen::Triplet<float>> edges;
  double total = 0;
  for (int i = 0; i < size; ++i) {
    context.poll();
    for (auto nearest = tree.nearest_to(i, count); !nearest.empty(); nearest.pop()) {
      const auto [squared, j] = nearest.top();
      edges.emplace_back(i, j, squared);
      edges.emplace_back(j, i, squared);
      total += 2.0 * squared;
    }
  }
  const double beta = total > 0 ? static_cast<double>(edges.size()) / (2 * total) : 0;
  Eigen::SparseMatrix<float> graph(size, size);
  graph.setFromTriplets(edges.begin(), edges.end(), [](float first, float) { return first; });
  for (float& value : graph.coeffs()) {
    value = static_cast<float>(larger(std::exp(-beta * value), 1e-6));
  }
  return graph;
}

}  // namespace strokecut
