#pragma once

#include <cmath>

#include "strokecut/maxflow/grid_network.hpp"
#include "strokecut/maxflow/search_forests.hpp"

namespace strokecut {

/// The exact minimum cut of a 4- or 8-connected grid, or of a band cut out of one. It keeps its
/// memory between calls, and starts from its last flow when the size is the same.
class GridCut {
 public:
  /// `preference` is the cost of label 0 minus that of label 1. `fixed` holds 0, 1 or `unmarked`.
  /// Neighbours with different labels pay their edge's weight.
  BytePlane solve(const GridEdges& weights, const Plane<float>& preference, const BytePlane& fixed,
                  const Context& context = {}) {
    require(weights.size() == fixed.size() && preference.size() == fixed.size(),
            "a cut's planes differ in size");
    float heaviest = 1e-20F;
    for (const Plane<float>& plane : weights.along) {
      for (const float weight : plane) {
        heaviest = larger(heaviest, weight);
      }
    }
    const bool keep_flow = size_ == fixed.size() && directions_ == weights.directions();
    size_ = fixed.size();
    directions_ = weights.directions();
    network_.load(weights, preference, fixed, std::ldexp(1.0F, 23 - std::ilogb(heaviest)),
                  keep_flow, context);
    detail::SearchForests(network_, context).run();
    BytePlane labels(size_);
    for (int node = 0; node < network_.node_count(); ++node) {
      labels[node] = network_.level(node) > 0 ? 1 : 0;
    }
    return labels;
  }

  /// Makes the next call start from no flow: quicker when its graph is unrelated to the last.
  void forget_flow() { size_ = {}; }

 private:
  detail::GridNetwork network_;
  Size size_;
  int directions_ = 0;
};

}  // namespace strokecut
