#pragma once

// The graph whose nodes are regions, with an edge wherever two of them touch.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {

class RegionGraph {
 public:
  struct Edge {
    int first = 0;
    int second = 0;
    int length = 1;  ///< The pairs of 4-neighbours along the border.

    friend bool operator==(const Edge&, const Edge&) = default;
  };

  struct Neighbour {
    int region = 0;
    int edge = 0;  ///< Its index in edges().
  };

  RegionGraph() = default;

  /// Any graph on the nodes below `count`.
  RegionGraph(int count, std::vector<Edge> edges)
      : edges_(std::move(edges)), ends_(count), neighbours_(2 * std::ptrdiff_t{count_of(edges_)}) {
    for (const Edge& edge : edges_) {
      check(edge.first, count);
      check(edge.second, count);
      ++ends_[edge.first];
      ++ends_[edge.second];
    }
    int begin = 0;
    for (int& end : ends_) {
      begin += std::exchange(end, begin);
    }
    for (int i = 0; i < count_of(edges_); ++i) {
      const Edge& edge = at(edges_, i);
      neighbours_[ends_[edge.first]++] = {edge.second, i};
      neighbours_[ends_[edge.second]++] = {edge.first, i};
    }
  }

  /// The adjacency of the regions 0 to `count` − 1 of a label plane. Each pair that touches has one
  /// edge, with the lower number first.
  RegionGraph(PlaneView<const std::int32_t> labels, int count, const Context& context = {})
      : RegionGraph(count, borders_in(labels, count, context)) {}

  [[nodiscard]] int region_count() const { return static_cast<int>(ends_.size()); }
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] std::span<const Neighbour> neighbours(int region) const {
    return {neighbours_.data() + (region > 0 ? ends_[region - 1] : 0),
            neighbours_.data() + ends_[region]};
  }

  /// The index of the edge between two regions, or −1.
  [[nodiscard]] int edge_between(int a, int b) const {
    int found = -1;
    for (const Neighbour& neighbour : neighbours(a)) {
      found = neighbour.region == b ? neighbour.edge : found;
    }
    return found;
  }

  /// Throws unless the region is one of the graph's.
  void check(int region) const { check(region, region_count()); }

 private:
  static void check(int region, int count) {
    if (region < 0 || region >= count) {
      throw Error("region " + std::to_string(region) + " is not among the graph's " +
                  std::to_string(count));
    }
  }

  static std::vector<Edge> borders_in(PlaneView<const std::int32_t> labels, int count,
                                      const Context& context) {
    std::vector<Edge> edges;
    std::vector<int> earlier;  // For each edge, the one before it with the same second region.
    Buffer<int> latest(count, -1);
    const auto add = [&](int a, int b) STROKECUT_KERNEL {
      const auto [first, second] = std::minmax(a, b);
      if (first < 0 || second >= count) {
        check(first < 0 ? first : second, count);
      }
      int i = latest[second];
      while (i >= 0 && at(edges, i).first != first) {
        i = at(earlier, i);
      }
      if (i >= 0) {
        ++at(edges, i).length;
      } else {
        earlier.push_back(std::exchange(latest[second], count_of(edges)));
        edges.push_back({first, second, 1});
      }
    };

    const int width = labels.width();
    Buffer<int> beside(width + 1);
    Buffer<int> below(width + 1);
    for (int y = 0; y < labels.height(); ++y) {
      context.poll();
      const std::int32_t* row = labels.row(y);
      const std::int32_t* next = labels.row(smaller(y + 1, labels.height() - 1));
      int besides = 0;
      int belows = 0;
      // Every x is written, but only those at a border are kept: a branch on that would often be
      // mispredicted.
      for (int x = 0; x < width; ++x) {
        beside[besides] = below[belows] = x;
        besides += static_cast<int>(row[x] != row[smaller(x + 1, width - 1)]);
        belows += static_cast<int>(row[x] != next[x]);
      }
      for (int i = 0; i < besides; ++i) {
        add(row[beside[i]], row[beside[i] + 1]);
      }
      for (int i = 0; i < belows; ++i) {
        add(row[below[i]], next[below[i]]);
      }
    }
    return edges;
  }

  std::vector<Edge> edges_;
  Buffer<int> ends_;  ///< Where each region's neighbours end.
  Buffer<Neighbour> neighbours_;
};

}  // namespace strokecut
