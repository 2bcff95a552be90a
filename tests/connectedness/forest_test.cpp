#include "strokecut/connectedness/forest.hpp"

#include <array>
#include <vector>

#include "strokecut/connectedness/forest_weights.hpp"
#include "strokecut/connectedness/prune_and_link.hpp"
#include "strokecut/superpixel/region_statistics.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::forests {

struct Problem {
  RegionGraph graph;
  std::vector<double> truths;
  std::vector<float> inhomogeneity;
  std::vector<int> seeds;

  [[nodiscard]] Forest solve() const {
    return connectedness_forest(graph, truths, inhomogeneity, seeds);
  }
};

/// Few different values, so that ties are common; truths of 0 and unreached nodes too.
Problem random_problem(Random& random) {
  Problem problem;
  const int count = 2 + random.below(7);
  std::vector<RegionGraph::Edge> edges;
  for (int a = 0; a < count; ++a) {
    problem.inhomogeneity.push_back(static_cast<float>(random.below(4)) / 4);
    for (int b = 0; b < a; ++b) {
      if (random.below(2) == 0) {
        edges.push_back({b, a});
        problem.truths.push_back(random.below(6) / 5.0);
      }
    }
  }
  problem.graph = RegionGraph(count, edges);
  problem.seeds = {random.below(count), random.below(count)};
  return problem;
}

void walk_every_path(const Problem& problem, int node, double truth, unsigned visited,
                     std::vector<double>& best) {
  at(best, node) = larger(at(best, node), truth);
  for (const auto& [next, edge] : problem.graph.neighbours(node)) {
    if ((visited >> next & 1U) == 0) {
      walk_every_path(problem, next, smaller(truth, at(problem.truths, edge)), visited | 1U << next,
                      best);
    }
  }
}

TEST_CASE("T is the best over all paths, and T and I are those of the forest's path") {
  Random random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const Problem problem = random_problem(random);
    const Forest forest = problem.solve();
    std::vector<double> best(forest.size(), -1);
    for (const int seed : problem.seeds) {
      walk_every_path(problem, seed, 1, 1U << seed, best);
    }
    for (int r = 0; r < count_of(forest); ++r) {
      const ForestNode& node = at(forest, r);
      REQUIRE((node.parent == ForestNode::none) == (at(best, r) < 0));
      CHECK(node.strength.truth == larger(at(best, r), 0.0));
      if (node.edge != ForestNode::none) {
        const ForestNode& parent = at(forest, node.parent);
        CHECK(node.edge == problem.graph.edge_between(r, node.parent));
        CHECK(node.root == parent.root);
        CHECK(node.strength.truth == smaller(parent.strength.truth, at(problem.truths, node.edge)));
        CHECK(node.strength.indeterminacy ==
              larger<double>(parent.strength.indeterminacy, at(problem.inhomogeneity, r)));
      }
    }
  }
}

TEST_CASE("Indeterminacy steers the forest away from a noisy seed") {
  // Nine squares. 3 and 7 are seeds, alike but for 7's noise, and 6 touches both.
  constexpr std::array<float, 9> greys = {0.25F, 0.25F,  0.25F, 0.75F, 0.25F,
                                          0.25F, 0.625F, 0.75F, 0.625F};
  Superpixels squares{Plane<std::int32_t>({60, 60}), 9};
  ColourPlanes image({60, 60});
  for (int i = 0; i < 60 * 60; ++i) {
    const int square = squares.labels[i] = i / 60 / 20 * 3 + i % 60 / 20;
    const float noise = square == 7 ? (i % 4 < 2 ? 0.25F : -0.25F) : 0;
    for (Plane<float>& channel : image.channels) {
      channel[i] = at(greys, square) + noise;
    }
  }
  const RegionGraph graph(squares.labels, 9);
  const auto areas = region_areas(squares);
  const auto truths = edge_truths(graph, mean_colours(squares, areas, image), 0.3);
  const std::array seeds = {7, 3};
  const Forest without = connectedness_forest(graph, truths, Buffer<float>(9), seeds);
  const Forest with = connectedness_forest(
      graph, truths, region_means(squares, areas, inhomogeneity(image)), seeds);
  CHECK(without[6].parent == 7);
  CHECK(with[6].parent == 3);
  CHECK(with[8].parent == 7);
  CHECK_THAT(with[6].strength.truth, WithinRel(std::exp(-3.0 / 64 / 0.18), 1e-6));
  CHECK(with[8].strength.truth == with[6].strength.truth);
  CHECK(with[8].strength.indeterminacy > with[6].strength.indeterminacy);
  CHECK(with[1].strength.falsity() > 0.9);
}

TEST_CASE("Theorem 1: a background child under an object parent is never the cheapest labelling") {
  Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const Problem problem = random_problem(random);
    const Forest forest = problem.solve();
    const auto weights = forest_edge_weights(problem.graph, forest, {});
    for (const ForestNode& node : forest) {
      if (node.edge != ForestNode::none) {
        // Costs are counted from that of calling both background.
        const float child = -forest_unary(node.strength.truth);
        const float parent = -forest_unary(at(forest, node.parent).strength.truth);
        const float link = at(weights, node.edge);
        CHECK(smaller(smaller(0.0F, child + parent), child + link) < parent + link);
      }
    }
  }
}

TEST_CASE("Weak leaves are pruned or linked by their colour") {
  // The seed 0 holds 1 and 6 firmly. 2 hangs weakly from 1, and the leaves 3, 4 and 5 from 2.
  const Problem problem = {
      RegionGraph(7, {{0, 1}, {1, 2}, {2, 3}, {2, 4}, {2, 5}, {3, 4}, {4, 5}, {0, 6}}),
      {1, 0.1, 0.9, 0.9, 0.9, 0.05, 0.05, 1},
      std::vector<float>(7, 0.05F),
      {0}};
  Forest forest = problem.solve();
  const std::vector<float> costs = {1, 1, 1, 9, 3.5F, 2.5F, 9};
  const auto candidates = find_candidates(forest, costs, 2);
  const auto none = Candidate::none;
  CHECK(candidates == std::vector{none, none, none, Candidate::object, Candidate::object,
                                  Candidate::background, none});
  const auto links = link(problem.graph, forest, candidates);
  CHECK(links == std::vector{5});
  prune(forest, candidates);
  CHECK((forest[5].parent == 5 && forest[5].root == 5 && forest[4].parent == 2));
  const auto weights = forest_edge_weights(problem.graph, forest, links);
  const std::vector<float> expected = {7, 0, 7, 7, 0, 7, 0, 7};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK_THAT(weights[i], WithinAbs(expected[i], 1e-6));
  }
  CHECK_THAT(forest_trust(forest, 0.025), WithinRel(std::exp(-2.0), 1e-5));
}

}  // namespace strokecut::test::forests
