#pragma once

#include <cmath>

#include "strokecut/methods/fusion/node_features.hpp"
#include "strokecut/methods/fusion/seed_shares.hpp"

namespace strokecut::detail::fusion {

/// Each node's log odds of `label`, by whether that label's seeds or the others' have the nearer
/// colour. It replaces the network on slivers. A side without seeds counts as a fixed distance
/// away.
inline Buffer<float> colour_logits(const nn::Matrix& node_features, const SeedShares& shares,
                                   int label, int count) {
  constexpr float unseeded = 0.3F;
  constexpr float confidence = 5;
  Buffer<float> logits(count);
  for (int side = 0; side < 2; ++side) {
    Buffer<float> nearest(count, -1);
    for (int seed = 0; seed < count; ++seed) {
      bool counts = false;
      for (int other = 0; other < shares.seeded.rows(); ++other) {
        counts = counts || ((other == label) == (side == 1) && shares.seeded[other][seed] > 0);
      }
      for (int node = 0; counts && node < count; ++node) {
        const float distance =
            squared_distance(mean_colour(node_features, node), mean_colour(node_features, seed));
        nearest[node] = nearest[node] < 0 ? distance : smaller(nearest[node], distance);
      }
    }
    for (int node = 0; node < count; ++node) {
      const float squared = nearest[node] < 0 ? square(unseeded) : nearest[node];
      logits[node] += confidence * static_cast<float>(1 - 2 * side) * std::log(squared + 1e-4F);
    }
  }
  return logits;
}

}  // namespace strokecut::detail::fusion
