#pragma once

// The pattern of a sparse Cholesky factor for a graph drawn in the plane.

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "strokecut/core/buffer.hpp"
#include "strokecut/core/geometry.hpp"
#include "strokecut/graph/region_graph.hpp"

namespace strokecut {

/// An order of a graph's nodes, in three parts. No edge joins the first two.
struct Dissection {
  std::vector<int> order;
  int second_half = 0;  ///< Where it begins in `order`.
  int separator = 0;
};

/// Orders the nodes by nested dissection: each half of the picture first, then the line of nodes
/// between the halves. Eliminating in this order adds O(n log n) edges.
inline Dissection dissect(const RegionGraph& graph, std::span<const Point> places) {
  constexpr int too_few_to_split = 4;
  Dissection whole{std::vector<int>(places.size())};
  std::vector<int>& order = whole.order;
  std::iota(order.begin(), order.end(), 0);
  Buffer<int> side_of(count_of(order));
  int side = 0;
  std::vector<std::span<int>> open = {order};
  while (!open.empty()) {
    const std::span<int> part = open.back();
    open.pop_back();
    if (count_of(part) <= too_few_to_split) {
      continue;
    }
    Rect bounds;
    for (const int node : part) {
      bounds = hull(bounds, {at(places, node).x, at(places, node).y, 1, 1});
    }
    const auto axis = bounds.width > bounds.height ? &Point::x : &Point::y;
    const auto middle = part.begin() + count_of(part) / 2;
    std::nth_element(part.begin(), middle, part.end(), [&](int a, int b) {
      return std::pair(at(places, a).*axis, a) < std::pair(at(places, b).*axis, b);
    });
    ++side;
    std::for_each(part.begin(), middle, [&](int node) { side_of[node] = side; });
    const auto separator = std::partition(middle, part.end(), [&](int node) {
      const auto links = graph.neighbours(node);
      return std::none_of(links.begin(), links.end(),
                          [&](const auto& link) { return side_of[link.region] == side; });
    });
    if (part.size() == order.size()) {
      whole.second_half = static_cast<int>(middle - part.begin());
      whole.separator = static_cast<int>(separator - part.begin());
    }
    open.emplace_back(part.begin(), middle);
    open.emplace_back(middle, separator);
  }
  return whole;
}

/// Which later nodes each node is joined to when its turn comes to be eliminated. Nodes are named
/// by their turn.
struct Elimination : Dissection {
  Buffer<int> turn_of;
  Buffer<int> first;       ///< Turn k's entries of `later` are first[k] up to first[k + 1].
  std::vector<int> later;  ///< Rising within each turn.

  Elimination() = default;
  Elimination(const RegionGraph& graph, std::span<const Point> places)
      : Dissection(dissect(graph, places)), turn_of(count()), first(count() + 1) {
    for (int turn = 0; turn < count(); ++turn) {
      turn_of[at(order, turn)] = turn;
    }
    // Row by row: a turn is in the columns on the elimination tree's paths from its neighbours up
    // to itself. The first pass counts the entries, and the second places them.
    Buffer<int> parent(count(), -1);
    for_each_entry(graph, parent, [&](int column, int) { ++first[column + 1]; });
    std::partial_sum(first.begin(), first.end(), first.begin());
    later.resize(static_cast<std::size_t>(first[count()]));
    Buffer<int> next = first;
    for_each_entry(graph, parent, [&](int column, int row) { at(later, next[column]++) = row; });
  }

  [[nodiscard]] int count() const { return count_of(order); }

 private:
  template <class Visit>
  void for_each_entry(const RegionGraph& graph, Buffer<int>& parent, const Visit& visit) const {
    Buffer<int> seen_in(count(), -1);
    for (int row = 0; row < count(); ++row) {
      for (const auto& link : graph.neighbours(at(order, row))) {
        for (int column = turn_of[link.region]; column < row && seen_in[column] != row;
             column = parent[column]) {
          seen_in[column] = row;
          parent[column] = parent[column] < 0 ? row : parent[column];
          visit(column, row);
        }
      }
    }
  }
};

}  // namespace strokecut
