#pragma once

#include <cmath>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/graph/region_graph.hpp"
#include "strokecut/nn/matrix.hpp"
#include "strokecut/superpixel/superpixels.hpp"

namespace strokecut::detail::fusion {

/// This many nodes or edges are worth a task of their own. Both are whole packs.
inline constexpr int nodes_per_task = 96;
inline constexpr int edges_per_task = 3 * nodes_per_task;

/// The superpixels as the nodes of a graph: their pixels, centres and neighbours.
class Nodes {
 public:
  RegionGraph graph;
  float side = 1;  ///< The side of a square with the superpixels' mean area.
  /// Each node's area divided by the mean, and its centre. Zeros fill up the last pack.
  Buffer<float> mass, x, y;

  Nodes() = default;
  explicit Nodes(const Superpixels& superpixels, const Context& context = {})
      : mass(nn::padded(superpixels.count)),
        x(mass.size()),
        y(mass.size()),
        size_(superpixels.labels.size()),
        first_(superpixels.count + 1) {
    context.together({[&] { graph = RegionGraph(superpixels.labels, superpixels.count, context); },
                      [&] {
                        gather_spans(superpixels.labels);
                        measure_nodes();
                      }});
  }

  [[nodiscard]] int count() const { return count_of(first_) - 1; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] float area(int node) const { return mass[node] * side * side; }
  /// The side of a square with the whole image's area: the unit of long distances.
  [[nodiscard]] float extent() const { return std::sqrt(static_cast<float>(size_.area())); }
  [[nodiscard]] std::span<const Span> spans(int node) const {
    return {&spans_[first_[node]], &spans_[first_[node + 1]]};
  }

  [[nodiscard]] std::vector<Point> centres() const {
    std::vector<Point> all;
    all.reserve(static_cast<std::size_t>(count()));
    for (int node = 0; node < count(); ++node) {
      all.push_back({static_cast<int>(x[node]), static_cast<int>(y[node])});
    }
    return all;
  }

 private:
  void measure_nodes() {
    const float mean_area = static_cast<float>(size_.area()) / static_cast<float>(count());
    side = std::sqrt(mean_area);
    for (int node = 0; node < count(); ++node) {
      for (const Span& span : spans(node)) {
        const auto length = static_cast<float>(span.end - span.begin);
        mass[node] += length;
        x[node] += length * static_cast<float>(span.begin + span.end - 1) / 2;
        y[node] += length * static_cast<float>(span.y);
      }
      x[node] /= mass[node];
      y[node] /= mass[node];
      mass[node] /= mean_area;
    }
  }

  void gather_spans(const Plane<std::int32_t>& labels) {
    Buffer<int> ends(size_.width + 1);
    const auto for_each_node_run = [&](const auto& visit) {
      for (int row = 0; row < size_.height; ++row) {
        const std::int32_t* nodes = labels.row(row);
        int found = 0;
        // These runs are short, so their ends are found without a branch that would be
        // mispredicted.
        for (int column = 1; column < size_.width; ++column) {
          ends[found] = column;
          found += static_cast<int>(nodes[column] != nodes[column - 1]);
        }
        ends[found] = size_.width;
        for (int i = 0, begin = 0; i <= found; begin = ends[i++]) {
          visit(nodes[begin], Span{row, begin, ends[i]});
        }
      }
    };
    for_each_node_run([&](int node, const Span&) { ++first_[node + 1]; });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    spans_ = Buffer<Span>(first_[count()]);
    Buffer<int> next = first_;
    for_each_node_run([&](int node, const Span& span) { spans_[next[node]++] = span; });
  }

  Size size_;
  Buffer<int> first_;
  Buffer<Span> spans_;
};

}  // namespace strokecut::detail::fusion
