#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "strokecut/core/spans.hpp"
#include "strokecut/graph/disjoint_sets.hpp"
#include "strokecut/method.hpp"

namespace strokecut {

/// The pixels with `label` that no path through such pixels, diagonal steps included, joins to one
/// of its `seeds`.
inline Spans unseeded_islands(ByteView labels, ByteView seeds, std::uint8_t label) {
  require(labels.size() == seeds.size(), "the labels and the seeds differ in size");
  Spans runs;
  for (int y = 0; y < labels.height(); ++y) {
    for (const Run run : runs_of(labels.row(y), 0, labels.width())) {
      if (run.value == label) {
        runs.push_back({y, run.begin, run.end, label});
      }
    }
  }
  const int seeded = count_of(runs);  // One more member, which every run with a seed joins.
  detail::DisjointSets sets(seeded + 1);
  for (int i = 0, above = 0; i < count_of(runs); ++i) {
    const Span& run = at(runs, i);
    const std::uint8_t* row = seeds.row(run.y);
    if (std::find(row + run.begin, row + run.end, label) != row + run.end) {
      sets.join(i, seeded);
    }
    while (std::pair(at(runs, above).y, at(runs, above).end) < std::pair(run.y - 1, run.begin)) {
      ++above;
    }
    for (int j = above; at(runs, j).y < run.y && at(runs, j).begin <= run.end; ++j) {
      sets.join(i, j);
    }
  }
  Spans islands;
  for (int i = 0; i < count_of(runs); ++i) {
    if (sets.root(i) != sets.root(seeded)) {
      islands.push_back(at(runs, i));
    }
  }
  return islands;
}

/// Gives the unseeded islands of the object, label 1, to the background, label 0. The background
/// keeps its own islands, which are the object's holes.
inline void drop_islands(Estimate& estimate, ByteView seeds) {
  require(estimate.probabilities.size() == 2, "islands are dropped between two labels");
  for (const Span& island : unseeded_islands(estimate.labels, seeds, 1)) {
    for (int x = island.begin; x < island.end; ++x) {
      float& object = estimate.probabilities[1](x, island.y);
      object *= 0.49F;  // The background is then the more likely.
      estimate.probabilities[0](x, island.y) = 1 - object;
      estimate.labels(x, island.y) = 0;
    }
  }
}

}  // namespace strokecut
