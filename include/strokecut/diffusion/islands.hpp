#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/method.hpp"

namespace strokecut {

/// The pixels with `label` that no path through such pixels, diagonal steps included, joins to one
/// of its `seeds`.
inline Spans unseeded_islands(const BytePlane& labels, const BytePlane& seeds, std::uint8_t label) {
  require(labels.size() == seeds.size(), "the labels and the seeds differ in size");
  // Union-find over runs. Node 0 stands for the seeds, and node r + 1 for run r.
  Spans runs;
  std::vector<int> parents = {0};
  const auto root = [&](int node) {
    while (at(parents, node) != node) {
      node = at(parents, node) = at(parents, at(parents, node));
    }
    return node;
  };
  const auto join = [&](int a, int b) {
    at(parents, larger(root(a), root(b))) = smaller(root(a), root(b));
  };
  for (int y = 0, above = 0; y < labels.height(); ++y) {
    const int row_start = count_of(runs);
    for (int x = 0, end = 0; x < labels.width(); x = end) {
      end = end_of_stretch(labels.row(y), x, labels.width());
      if (labels(x, y) != label) {
        continue;
      }
      runs.push_back({y, x, end, label});
      const int node = count_of(runs);
      const bool seeded = std::find(&seeds(x, y), &seeds(end, y), label) != &seeds(end, y);
      parents.push_back(seeded ? 0 : node);
      while (above < row_start && at(runs, above).end < x) {
        ++above;
      }
      for (int other = above; other < row_start && at(runs, other).begin <= end; ++other) {
        join(node, other + 1);
      }
    }
    above = row_start;
  }
  Spans islands;
  for (int run = 0; run < count_of(runs); ++run) {
    if (root(run + 1) != 0) {
      islands.push_back(at(runs, run));
    }
  }
  return islands;
}

/// Gives the unseeded islands of the object, label 1, to the background, label 0. The background
/// keeps its own islands, which are the object's holes.
inline void drop_islands(Estimate& estimate, const BytePlane& seeds) {
  require(estimate.probabilities.size() == 2, "islands are dropped between two labels");
  for (const Span& island : unseeded_islands(estimate.labels, seeds, 1)) {
    for (int x = island.begin; x < island.end; ++x) {
      float& object = estimate.probabilities[1](x, island.y);
      object *= 0.49F;  // Just under a half at most.
      estimate.probabilities[0](x, island.y) = 1 - object;
      estimate.labels(x, island.y) = 0;
    }
  }
}

}  // namespace strokecut
