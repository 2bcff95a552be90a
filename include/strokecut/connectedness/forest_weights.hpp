#pragma once

// What a background forest adds to a cut (Eq. 15, 20 and 21).

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "strokecut/connectedness/forest.hpp"

namespace strokecut {

/// T is held this far from 0 and 1, so that its logarithms are finite.
inline constexpr double truth_margin = 1e-3;
/// λ, which exceeds every unary term: −log(truth_margin) is 6.9.
inline constexpr float forest_link_weight = 7;

/// Eq. 20 as a unary term: what the background costs a region, −log T, less what the object costs
/// it, −log(1 − T).
inline float forest_unary(double truth) {
  const double held = std::clamp(truth, truth_margin, 1 - truth_margin);
  return static_cast<float>(std::log((1 - held) / held));
}

/// Eq. 21 for each of the graph's edges: λ exp(−ΔT² / 2δ²) to a parent, λ on `links`, otherwise 0.
inline std::vector<float> forest_edge_weights(const RegionGraph& graph, const Forest& forest,
                                              std::span<const int> links) {
  require(count_of(forest) == graph.region_count(), "the forest does not fit the graph");
  constexpr double deviation = 0.1;
  std::vector<float> weights(graph.edges().size());
  for (const ForestNode& node : forest) {
    if (node.edge != ForestNode::none) {
      const double step = node.strength.truth - at(forest, node.parent).strength.truth;
      at(weights, node.edge) =
          forest_link_weight * static_cast<float>(std::exp(-square(step / deviation) / 2));
    }
  }
  for (const int edge : links) {
    require(edge >= 0 && edge < count_of(weights), "a link is not an edge of the graph");
    at(weights, edge) = forest_link_weight;
  }
  return weights;
}

/// Eq. 15 for one path: γ = exp(−I² / 2δ²).
inline float path_trust(double indeterminacy, double deviation) {
  return static_cast<float>(std::exp(-square(indeterminacy / deviation) / 2));
}

/// Eq. 15: the trust in a forest, from the mean indeterminacy Ī of its paths.
inline float forest_trust(const Forest& forest, double deviation) {
  double total = 0;
  for (const ForestNode& node : forest) {
    total += node.strength.indeterminacy;
  }
  return path_trust(total / larger(count_of(forest), 1), deviation);
}

}  // namespace strokecut
