#include "strokecut/diffusion/diffuse.hpp"

#include <Eigen/SparseCholesky>
#include <vector>

#include "strokecut/diffusion/grid_walk.hpp"
#include "strokecut/diffusion/islands.hpp"
#include "strokecut/diffusion/sparse_walk.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"

namespace strokecut::test {
namespace {

Eigen::SparseMatrix<double> matrix_of(const std::vector<ListedEdge>& edges, int nodes) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(edges.size());
  for (const ListedEdge& edge : edges) {
    entries.emplace_back(edge.from, edge.to, edge.value);
  }
  Eigen::SparseMatrix<double> matrix(nodes, nodes);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

/// Solves (D − (1 − α) W) P = α D P̄ on the unseeded rows, and normalises: a column for each label.
Eigen::MatrixXd solve_directly(const GridEdges& weights, const LabelPlanes& prior,
                               const BytePlane& seeds, const DiffusionOptions& options) {
  const auto nodes = static_cast<int>(seeds.area());
  std::vector<ListedEdge> system;
  Eigen::MatrixXd right = Eigen::MatrixXd::Zero(nodes, count_of(prior));
  for (const auto [i, j, weight] : list_edges(weights)) {
    if (seeds[i] != unmarked) {
      system.push_back({i, i, 1});
      right(i, seeds[i]) += 1;
      continue;
    }
    system.push_back({i, i, weight});
    for (int label = 0; label < count_of(prior); ++label) {
      right(i, label) += options.alpha * weight * options.prior_gain * at(prior, label)[i];
    }
    if (seeds[j] == unmarked) {
      system.push_back({i, j, -(1 - options.alpha) * weight});
    } else {
      right(i, seeds[j]) += (1 - options.alpha) * weight;
    }
  }
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(matrix_of(system, nodes));
  const Eigen::MatrixXd likelihoods = solver.solve(right);
  return likelihoods.array().colwise() / likelihoods.rowwise().sum().array();
}

double largest_gap(const LabelPlanes& found, const Eigen::MatrixXd& expected) {
  double gap = 0;
  for (int label = 0; label < expected.cols(); ++label) {
    for (int i = 0; i < expected.rows(); ++i) {
      gap = larger(gap, std::abs(at(found, label)[i] - expected(i, label)));
    }
  }
  return gap;
}

template <class T>
Plane<T> in_one_row(const Plane<T>& plane) {
  Plane<T> row({static_cast<int>(plane.area()), 1});
  std::copy(plane.begin(), plane.end(), row.begin());
  return row;
}

TEST_CASE("Diffusion on a grid, or on its matrix, reaches Eigen's direct solution") {
  const auto neighbourhood = GENERATE(Neighbourhood::four, Neighbourhood::eight);
  const DiffusionOptions options{0.2F, GENERATE(1.0F, 1e-6F), 1e-4F};
  Random random(2);
  for (const Size size : {Size{1, 9}, Size{9, 1}, Size{2, 2}, Size{16, 5}, Size{53, 11}}) {
    const GridEdges weights = random_edges(size, neighbourhood, random);
    LabelPlanes prior = random_prior(size, 3, random);
    BytePlane seeds(size, unmarked);
    for (std::uint8_t label = 0; label < 3; ++label) {
      seeds[random.below(static_cast<int>(size.area()))] = label;
    }
    const Eigen::MatrixXd expected = solve_directly(weights, prior, seeds, options);
    const Estimate on_grid = diffuse(GridWalk(weights), prior, seeds, options);
    CHECK(on_grid.converged);
    CHECK(largest_gap(on_grid.probabilities, expected) < 3e-4);

    const SparseWalk walk(matrix_of(list_edges(weights), static_cast<int>(size.area())));
    LabelPlanes rows;
    std::transform(prior.begin(), prior.end(), std::back_inserter(rows), in_one_row<float>);
    const Estimate on_matrix = diffuse(walk, rows, in_one_row(seeds), options);
    CHECK(largest_gap(on_matrix.probabilities, expected) < 3e-4);

    for (const Context& context : every_context()) {
      CHECK(diffuse(GridWalk(weights, context), prior, seeds, options, context).probabilities ==
            on_grid.probabilities);
      CHECK(diffuse(walk, rows, in_one_row(seeds), options, context).probabilities ==
            on_matrix.probabilities);
    }
  }
}

TEST_CASE("Diffusion converges on a directed graph") {
  // In the ring 0 ← 1 ← 2 ← 0, P(i) = α Σ ρᵏ P̄(i + k), where ρ = 1 − α.
  const SparseWalk ring(matrix_of({{0, 1, 5}, {1, 2, 1}, {2, 0, 2}}, 3));
  LabelPlanes prior = {Plane<float>({3, 1}, 0), Plane<float>({3, 1}, 1)};
  std::swap(prior[0][0], prior[1][0]);
  const Estimate found = diffuse(ring, prior, BytePlane({3, 1}, unmarked), {0.1F, 1, 1e-5F});
  CHECK_THAT(found.probabilities[0][2], WithinAbs(0.1 * 0.9 / (1 - 0.9 * 0.9 * 0.9), 1e-4));
}

TEST_CASE("Without a tolerance, diffusion ends at the first step that changes no label") {
  // The seed wins one more node of the chain with each step.
  GridEdges chain({6, 1}, Neighbourhood::four);
  chain.along[0].fill(1);
  chain.clear_border(0);
  const LabelPlanes prior = {Plane<float>(chain.size(), 0.9F), Plane<float>(chain.size(), 0.1F)};
  BytePlane seeds(chain.size(), unmarked);
  seeds[0] = 1;
  DiffusionOptions options{0.2F, 1e-6F, std::nullopt};
  const Estimate settled = diffuse(GridWalk(chain), prior, seeds, options);
  CHECK(settled.labels == BytePlane(chain.size(), 1));
  CHECK(settled.iterations == 6);
  CHECK(settled.converged);
  options.max_iterations = 3;
  const Estimate capped = diffuse(GridWalk(chain), prior, seeds, options);
  CHECK(std::count(capped.labels.begin(), capped.labels.end(), 1) == 4);
  CHECK_FALSE(capped.converged);
}

TEST_CASE("Diffusion names what is wrong with its input") {
  const SparseWalk walk(matrix_of({{0, 1, 1}, {1, 0, 1}}, 2));
  const LabelPlanes prior(2, Plane<float>({2, 1}, 0.5F));
  const BytePlane seeds({2, 1}, unmarked);
  CHECK(mentions(error_of([&] { diffuse(walk, prior, seeds, {.alpha = 1.5F}); }), "1.5"));
  CHECK(mentions(error_of([&] { diffuse(walk, {Plane<float>({3, 1})}, seeds); }), "3x1"));
  CHECK(mentions(error_of([&] { return SparseWalk(matrix_of({{0, 1, -2}}, 2)); }), "0,1 is -2"));
  CHECK(mentions(error_of([&] { return SparseWalk(Eigen::SparseMatrix<float>(2, 3)); }), "2x3"));
}

TEST_CASE("Unseeded islands are what a flood from the seeds leaves") {
  Random random(4);
  for (const Size size : awkward_sizes) {
    BytePlane labels(size);
    BytePlane seeds(size, unmarked);
    for (int i = 0; i < size.area(); ++i) {
      labels[i] = random.below(5) < 2 ? 1 : 0;
      seeds[i] = random.below(30) == 0 ? labels[i] : unmarked;
    }
    BytePlane left = labels;
    const auto edges = list_edges(GridEdges(size, Neighbourhood::eight));
    std::transform(labels.begin(), labels.end(), seeds.begin(), left.begin(),
                   [](std::uint8_t label, std::uint8_t seed) { return seed == 1 ? 0 : label; });
    for (int round = 0; round < size.area(); ++round) {
      for (const ListedEdge& edge : edges) {
        left[edge.to] = labels[edge.from] > left[edge.from] ? 0 : left[edge.to];
      }
    }
    BytePlane found(size);
    for (const Span& island : unseeded_islands(labels, seeds, 1)) {
      std::fill_n(&found(island.begin, island.y), island.end - island.begin, 1);
    }
    CHECK(found == left);
  }
}

}  // namespace
}  // namespace strokecut::test
