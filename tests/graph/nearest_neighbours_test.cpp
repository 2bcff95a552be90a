#include "strokecut/graph/nearest_neighbours.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "strokecut/core/random.hpp"
#include "support/catch.hpp"

namespace strokecut::test {

TEST_CASE("The nearest-neighbour graph is that of a plain search") {
  constexpr int size = 200;
  constexpr int count = 5;
  Random random(8);
  Eigen::MatrixXf points(GENERATE(1, 2, 7), size);
  std::generate_n(points.data(), points.size(), [&] { return random.uniform(); });
  const auto squared = [&](int i, int j) { return (points.col(i) - points.col(j)).squaredNorm(); };
  std::vector<float> reach;
  double mean = 0;
  for (int i = 0; i < size; ++i) {
    std::vector<float> all(size);
    for (int j = 0; j < size; ++j) {
      at(all, j) = squared(i, j);
    }
    std::sort(all.begin(), all.end());
    reach.push_back(all[count]);
    mean += std::accumulate(all.begin(), all.begin() + count + 1, 0.0) / (size * count);
  }
  const Eigen::SparseMatrix<float> graph = nearest_neighbour_graph(points, count);
  int wrong = 0;
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      const bool joined = i != j && squared(i, j) <= larger(at(reach, i), at(reach, j));
      const double weight = joined ? std::exp(-squared(i, j) / (2 * mean)) : 0;
      wrong += static_cast<int>(std::abs(graph.coeff(i, j) - weight) > 1e-5);
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("The nearest-neighbour graph takes few or equal points, and no NaN") {
  Eigen::MatrixXf points = Eigen::MatrixXf::Zero(2, 3);
  CHECK(nearest_neighbour_graph(points, 10).sum() == 6);
  CHECK(nearest_neighbour_graph(points.leftCols(0), 1).rows() == 0);
  points(1, 2) = std::numeric_limits<float>::quiet_NaN();
  CHECK(mentions(error_of([&] { nearest_neighbour_graph(points, 1); }), "point 2"));
}

}  // namespace strokecut::test
