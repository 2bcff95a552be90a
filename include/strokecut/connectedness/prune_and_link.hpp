#pragma once

// The update of a background forest (Eq. 7 to 13). Its weakly connected leaves are either the
// object or background that the object encloses; their colour tells which.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "strokecut/connectedness/forest.hpp"
#include "strokecut/graph/region_graph.hpp"

namespace strokecut {

enum class Candidate : std::uint8_t { none, object, background };

/// Eq. 7 to 9: the leaves whose T is below the mean. `costs` is −log of the background's density at
/// each region's colour; a leaf is background if it costs at most `tolerance` more than the mean
/// seed region.
inline std::vector<Candidate> find_candidates(const Forest& forest, std::span<const float> costs,
                                              float tolerance) {
  require(costs.size() == forest.size(), "each region of the forest needs one cost");
  std::vector<bool> is_parent(forest.size());
  double truth = 0;
  double seed_cost = 0;
  int seeds = 0;
  for (int r = 0; r < count_of(forest); ++r) {
    const ForestNode& node = at(forest, r);
    truth += node.strength.truth;
    if (node.parent != ForestNode::none) {
      at(is_parent, node.parent) = true;
    }
    if (node.parent == r) {
      seed_cost += at(costs, r);
      ++seeds;
    }
  }
  const double mean_truth = truth / larger(count_of(forest), 1);
  const double highest_cost = seed_cost / larger(seeds, 1) + tolerance;
  std::vector<Candidate> candidates(forest.size(), Candidate::none);
  for (std::size_t r = 0; r < forest.size(); ++r) {
    if (!is_parent[r] && forest[r].strength.truth < mean_truth) {
      candidates[r] = costs[r] <= highest_cost ? Candidate::background : Candidate::object;
    }
  }
  return candidates;
}

/// Eq. 10 and 11: makes each background candidate a root. It keeps its T.
inline void prune(Forest& forest, std::span<const Candidate> candidates) {
  require(candidates.size() == forest.size(), "the candidates do not fit the forest");
  for (int r = 0; r < count_of(forest); ++r) {
    if (at(candidates, r) == Candidate::background) {
      at(forest, r) = {at(forest, r).strength, r, r};
    }
  }
}

/// Eq. 12: the graph's edges between object candidates of the same tree.
inline std::vector<int> link(const RegionGraph& graph, const Forest& forest,
                             std::span<const Candidate> candidates) {
  require(candidates.size() == forest.size() && count_of(forest) == graph.region_count(),
          "the candidates or the forest do not fit the graph");
  std::vector<int> links;
  for (int i = 0; i < count_of(graph.edges()); ++i) {
    const RegionGraph::Edge& edge = at(graph.edges(), i);
    if (at(candidates, edge.first) == Candidate::object &&
        at(candidates, edge.second) == Candidate::object &&
        at(forest, edge.first).root == at(forest, edge.second).root) {
      links.push_back(i);
    }
  }
  return links;
}

}  // namespace strokecut
