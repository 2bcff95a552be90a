#pragma once

// Neutro-Connectedness on regions (Xian, Zhang, Cheng, Xu and Ding, "Neutro-Connectedness Cut"):
// how surely each region is joined to some seed regions, and the forest of the best paths.

#include <cmath>
#include <cstddef>
#include <queue>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/graph/region_graph.hpp"

namespace strokecut {

/// The strength of an edge or a path. Doubles, because black against white underflows a float.
struct Connectedness {
  double truth = 0;          ///< T
  double indeterminacy = 0;  ///< I

  [[nodiscard]] double falsity() const { return 1 - truth; }  ///< F

  /// Eq. 2: a path is as true as its weakest part, and as indeterminate as its worst.
  [[nodiscard]] Connectedness followed_by(const Connectedness& next) const {
    return {smaller(truth, next.truth), larger(indeterminacy, next.indeterminacy)};
  }

  /// Eq. 6: the order of (T, 1 − I) as in a dictionary.
  [[nodiscard]] bool is_weaker_than(const Connectedness& other) const {
    return truth < other.truth || (truth == other.truth && indeterminacy > other.indeterminacy);
  }

  friend bool operator==(const Connectedness&, const Connectedness&) = default;
};

/// Eq. 3 for each edge: μT = exp(−‖m(p) − m(q)‖² / 2δ²), where `colours` holds each region's m.
inline std::vector<double> edge_truths(const RegionGraph& graph, const ColourPlanes& colours,
                                       double deviation) {
  require(colours.size().area() == graph.region_count(), "each region needs one colour");
  if (deviation <= 0) {
    throw Error("the colour deviation must be positive, not " + std::to_string(deviation));
  }
  std::vector<double> truths;
  truths.reserve(graph.edges().size());
  for (const RegionGraph::Edge& edge : graph.edges()) {
    const double distance = squared_distance(colours[edge.first], colours[edge.second]);
    truths.push_back(std::exp(-distance / (2 * square(deviation))));
  }
  return truths;
}

/// A region in the forest. A root is its own parent.
struct ForestNode {
  static constexpr int none = -1;

  Connectedness strength;  ///< Of the path from its root; T = 0 if there is no path.
  int parent = none;
  int root = none;
  int edge = none;  ///< The graph's edge to its parent.

  friend bool operator==(const ForestNode&, const ForestNode&) = default;
};

using Forest = std::vector<ForestNode>;

/// Algorithm 1. `truths` has μT for each edge, and `inhomogeneity` h for each region; an edge's μI
/// is the larger h of its ends (Eq. 4).
///
/// T is the greatest over all paths from a seed. I belongs to the path found, which extends the
/// parent's: another path as true can be less indeterminate.
inline Forest connectedness_forest(const RegionGraph& graph, std::span<const double> truths,
                                   std::span<const float> inhomogeneity,
                                   std::span<const int> seeds) {
  require(truths.size() == graph.edges().size() && count_of(inhomogeneity) == graph.region_count(),
          "connectedness needs a truth for each edge and an inhomogeneity for each region");
  using Entry = std::pair<Connectedness, int>;
  const auto comes_later = [](const Entry& a, const Entry& b) {
    return a.first == b.first ? a.second > b.second : a.first.is_weaker_than(b.first);
  };
  std::priority_queue<Entry, std::vector<Entry>, decltype(comes_later)> queue(comes_later);
  Forest forest(inhomogeneity.size());

  const auto extend_from = [&](int region) {
    const ForestNode& from = at(forest, region);
    for (const auto& [neighbour, edge] : graph.neighbours(region)) {
      ForestNode& to = at(forest, neighbour);
      const Connectedness path =
          from.strength.followed_by({at(truths, edge), at(inhomogeneity, neighbour)});
      if (to.parent == ForestNode::none || to.strength.is_weaker_than(path)) {
        to = {path, region, from.root, edge};
        queue.emplace(path, neighbour);
      }
    }
  };

  for (const int seed : seeds) {
    graph.check(seed);
    at(forest, seed) = {{1, at(inhomogeneity, seed)}, seed, seed};
  }
  for (const int seed : seeds) {
    extend_from(seed);
  }
  while (!queue.empty()) {
    const Entry strongest = queue.top();
    queue.pop();
    if (strongest.first == at(forest, strongest.second).strength) {  // Otherwise it is outdated.
      extend_from(strongest.second);
    }
  }
  return forest;
}

}  // namespace strokecut
