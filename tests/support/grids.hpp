#pragma once

// Random pixel graphs, and their edges one by one, for oracles.

#include <vector>

#include "strokecut/core/random.hpp"
#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/prior/label_planes.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {

/// Sizes round the width of a pack, and the degenerate ones.
inline const std::vector<Size> awkward_sizes = {{1, 1},  {1, 9},  {9, 1},  {2, 2},
                                                {16, 5}, {17, 6}, {53, 11}};

struct ListedEdge {
  int from;
  int to;
  float value;
};

inline GridEdges random_edges(Size size, Neighbourhood neighbourhood, Random& random) {
  GridEdges edges(size, neighbourhood);
  for (int d = 0; d < edges.directions(); ++d) {
    at(edges.along, d) = random_plane(size, random);
    edges.clear_border(d);
  }
  return edges;
}

inline LabelPlanes random_prior(Size size, int label_count, Random& random) {
  LabelPlanes prior;
  for (int label = 0; label < label_count; ++label) {
    prior.push_back(random_plane(size, random));
  }
  normalise(prior);
  return prior;
}

/// Every edge twice, once each way, between pixel indices.
inline std::vector<ListedEdge> list_edges(const GridEdges& edges) {
  std::vector<ListedEdge> list;
  const Size size = edges.size();
  for (int d = 0; d < edges.directions(); ++d) {
    for (int i = 0; i < size.area(); ++i) {
      const Point to = Point{i % size.width, i / size.width} + at(forward_steps, d);
      if (Rect::of(size).contains(to)) {
        list.push_back({i, to.y * size.width + to.x, at(edges.along, d)[i]});
        list.push_back({list.back().to, i, list.back().value});
      }
    }
  }
  return list;
}

}  // namespace strokecut::test
