#include "strokecut/maxflow/graph_cut.hpp"

#include <limits>

#include "maxflow/oracle.hpp"
#include "strokecut/core/random.hpp"
#include "strokecut/prompt/labels.hpp"
#include "support/catch.hpp"

namespace strokecut::test {
namespace {

/// Directed, and with loops and parallel edges. A small `range` makes many ties.
CutProblem random_graph(Random& random, int nodes, int edges, int range) {
  const auto cost = [&] { return static_cast<float>(random.below(range)); };
  CutProblem problem;
  for (int e = 0; e < edges; ++e) {
    problem.edges.push_back({random.below(nodes), random.below(nodes), cost(), cost()});
  }
  for (int node = 0; node < nodes; ++node) {
    const float for_one = cost();
    problem.unary.push_back(2 * (for_one - cost()));
    problem.fixed.push_back(random.below(12) == 0 ? static_cast<std::uint8_t>(node % 2) : unmarked);
  }
  return problem;
}

Sides solve_graph(GraphCut& cut, const CutProblem& problem) {
  return cut.solve(problem.edges, problem.unary, problem.fixed);
}

TEST_CASE("A graph's cut is the smallest of the best, by exhaustive search") {
  Random random(1);
  GraphCut cut;
  for (int trial = 0; trial < 1000; ++trial) {
    const CutProblem problem = random_graph(random, 1 + trial % 9, trial % 17, 2 + trial % 5);
    REQUIRE(solve_graph(cut, problem) == cut_exhaustively(problem));
  }
}

TEST_CASE("A graph's cut agrees with augmenting paths, warm or cold") {
  Random random(2);
  for (int trial = 0; trial < 30; ++trial) {
    const int range = trial % 2 == 0 ? 4 : 100'000;
    CutProblem problem = random_graph(random, 200, 150 + 20 * trial, range);
    GraphCut warm;
    for (int edit = 0; edit < 5; ++edit) {
      const Sides expected = AugmentingPaths(problem).cut();
      GraphCut cold;
      REQUIRE(solve_graph(cold, problem) == expected);
      REQUIRE(solve_graph(warm, problem) == expected);

      const CutProblem other = random_graph(random, 200, 20, range);
      std::copy(other.edges.begin(), other.edges.end(), problem.edges.begin() + random.below(100));
      std::copy_n(other.unary.begin(), 30, problem.unary.begin() + random.below(170));
      problem.edges.push_back(other.edges.front());
    }
  }
}

TEST_CASE("A hub's edges may sum to far more than the largest float") {
  constexpr float huge = std::numeric_limits<float>::max();
  constexpr int spokes = 100'000;
  CutProblem problem{{}, std::vector<float>(spokes + 1, huge), Sides(spokes + 1, unmarked)};
  for (int node = 1; node <= spokes; ++node) {
    problem.edges.push_back({0, node, huge / 2});
  }
  problem.unary[0] = -huge;
  GraphCut cut;
  Sides expected(spokes + 1, 1);
  CHECK(solve_graph(cut, problem) == expected);
  problem.fixed[0] = expected[0] = 0;
  CHECK(solve_graph(cut, problem) == expected);
}

TEST_CASE("A graph may be empty, and need not fix a label") {
  GraphCut cut;
  CHECK(cut.solve({}, {}).empty());
  CHECK(cut.solve({}, std::vector<float>{1e-20F, 0, -1}) == Sides{1, 0, 0});
}

TEST_CASE("A bad graph is refused by name") {
  GraphCut cut;
  const auto error = [&](const CutProblem& problem) {
    return error_of([&] { solve_graph(cut, problem); });
  };
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK(mentions(error({{{0, 2, 1}}, {1, 1}, {}}), "from node 0 to 2 leaves its 2 nodes"));
  CHECK(mentions(error({{{0, 1, 1, -3}}, {1, 1}, {}}), "weight -3"));
  CHECK(mentions(error({{{0, 1, nan}}, {1, 1}, {}}), "weight nan"));
  CHECK(mentions(error({{}, {1, nan}, {}}), "unary term at node 1"));
  CHECK(mentions(error({{}, {1, 1}, {0}}), "2 unary terms, but 1 fixed"));
  CHECK(solve_graph(cut, {{{0, 1, 5}}, {3, -1}, {}}) == Sides{1, 1});
}

}  // namespace
}  // namespace strokecut::test
