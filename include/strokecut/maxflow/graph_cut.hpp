#pragma once

// The minimum cut of any graph. This file turns a list of edges into a network; wave_solver.hpp
// cuts it.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "strokecut/maxflow/capacity.hpp"
#include "strokecut/maxflow/wave_solver.hpp"

namespace strokecut {

struct CutEdge {
  int first = 0;
  int second = 0;
  /// The cost of label 1 at `first` with label 0 at `second`.
  float weight = 0;
  /// The cost of the opposite; the same unless it is given.
  float reverse_weight = weight;
};

namespace detail {

/// Adjacency lists as WaveSolver's Network. Arc 2e runs along edge e, and arc 2e + 1 back.
struct GraphNetwork {
  using Flow = std::int64_t;

  int count = 0;
  int degree = 0;
  /// A node's arcs are `arcs[starts[node]]` up to `arcs[starts[node + 1]]`.
  const int* starts = nullptr;
  const unsigned* arcs = nullptr;
  const int* heads = nullptr;
  Flow* residuals = nullptr;
  Flow* excesses = nullptr;

  [[nodiscard]] int node_count() const { return count; }
  [[nodiscard]] int largest_degree() const { return degree; }
  [[nodiscard]] Flow& excess(int node) const { return excesses[node]; }
  [[nodiscard]] int head(int, unsigned arc) const { return heads[arc]; }
  static unsigned reverse(unsigned arc) { return arc ^ 1U; }
  static void prefetch(int) {}

  template <int Way, class Visit>
  void for_arcs(int node, const Visit& visit) const {
    for (int i = starts[node]; i < starts[node + 1]; ++i) {
      const unsigned arc = arcs[i];
      visit(arc, heads[arc], residuals[Way == outward ? arc : reverse(arc)] > 0 ? 1U : 0U);
    }
  }

  template <int Way>
  [[nodiscard]] Flow push(int, unsigned arc, Flow most) const {
    const unsigned along = Way == outward ? arc : reverse(arc);
    const Flow amount = smaller(most, residuals[along]);
    residuals[along] -= amount;
    residuals[reverse(along)] += amount;
    return amount;
  }
};

}  // namespace detail

/// The exact minimum cut of a graph, directed or not.
///
/// It keeps its memory between calls, and an edge starts from the last flow of the edge with its
/// index. That changes the speed, never the answer. It serves one thread at a time, and stays
/// usable after an Error or a cancellation.
class GraphCut {
 public:
  /// A label, 0 or 1, for each node, by GridCut's rules: `unary` is the cost of label 0 minus
  /// that of label 1, which is the capacity from the source minus that to the sink. Where `fixed`
  /// is 0 or 1, that is the label; it may be empty. Of equal cuts, the one with the fewest ones is
  /// returned.
  ///
  /// Costs must be finite, and weights not negative. They are rounded to integers, in steps of at
  /// most 2⁻³⁰ of the heaviest weight.
  std::vector<std::uint8_t> solve(std::span<const CutEdge> edges, std::span<const float> unary,
                                  std::span<const std::uint8_t> fixed = {},
                                  const Context& context = {}) {
    require(edges.size() < most_parts && unary.size() < most_parts,
            "a cut's graph is past the limit of 2^30 nodes or edges");
    if (!fixed.empty() && fixed.size() != unary.size()) {
      throw Error("a cut has " + std::to_string(unary.size()) + " unary terms, but " +
                  std::to_string(fixed.size()) + " fixed labels");
    }
    const int count = count_of(unary);
    const double scale = detail::capacity_scale(heaviest_weight(edges, count), capacity_bits);
    set_terminals(unary, fixed, scale);
    fit_flows(edges, scale);
    const detail::GraphNetwork network = link(edges, count);

    nodes_.resize(unary.size());
    std::iota(nodes_.begin(), nodes_.end(), 0);
    std::vector<std::uint8_t> labels(unary.size());
    solver_.solve(network, nodes_, context, [&](int node) { at(labels, node) = 1; });
    return labels;
  }

  /// Makes the next call start from no flow, which is quicker if its graph is unrelated to the
  /// last.
  void forget_flow() { capacities_.clear(); }

 private:
  using Flow = detail::GraphNetwork::Flow;

  // A node's arcs carry less than 2³⁰ · 2³¹. A unary term of 2⁶² outweighs them, as a fixed label
  // must, and the sum of the two still fits.
  static constexpr std::size_t most_parts = 1U << 30U;
  static constexpr int capacity_bits = 31;
  static constexpr double strongest_unary = 0x1p62;

  /// Also checks the edges.
  static float heaviest_weight(std::span<const CutEdge> edges, int node_count) {
    float heaviest = 0;
    for (const CutEdge& edge : edges) {
      const auto refuse = [&](const std::string& fault) {
        throw Error("a cut's edge from node " + std::to_string(edge.first) + " to " +
                    std::to_string(edge.second) + " " + fault);
      };
      if (smaller(edge.first, edge.second) < 0 || larger(edge.first, edge.second) >= node_count) {
        refuse("leaves its " + std::to_string(node_count) + " nodes");
      }
      for (const float weight : {edge.weight, edge.reverse_weight}) {
        if (!is_finite(weight) || weight < 0) {
          refuse("has the weight " + std::to_string(weight));
        }
        heaviest = larger(heaviest, weight);
      }
    }
    return heaviest;
  }

  void set_terminals(std::span<const float> unary, std::span<const std::uint8_t> fixed,
                     double scale) {
    excesses_.resize(unary.size());
    for (std::size_t node = 0; node < unary.size(); ++node) {
      double term = unary[node] * scale;
      if (!fixed.empty() && fixed[node] <= 1) {
        term = fixed[node] == 1 ? strongest_unary : -strongest_unary;
      } else if (!is_finite(unary[node])) {
        throw Error("a cut's unary term at node " + std::to_string(node) + " is " +
                    std::to_string(unary[node]));
      }
      excesses_[node] = static_cast<Flow>(std::clamp(term, -strongest_unary, strongest_unary));
    }
  }

  /// Holds each edge's last flow within its new capacities, and charges it to the excesses.
  void fit_flows(std::span<const CutEdge> edges, double scale) {
    const std::size_t known = capacities_.size();
    residuals_.resize(2 * edges.size());
    capacities_.resize(edges.size());
    for (std::size_t e = 0; e < edges.size(); ++e) {
      const auto forward = static_cast<Flow>(edges[e].weight * scale);
      const auto backward = static_cast<Flow>(edges[e].reverse_weight * scale);
      const Flow last = e < known ? capacities_[e] - residuals_[2 * e] : 0;
      const Flow flow = std::clamp(last, -backward, forward);
      capacities_[e] = forward;
      residuals_[2 * e] = forward - flow;
      residuals_[2 * e + 1] = backward + flow;
      at(excesses_, edges[e].first) -= flow;
      at(excesses_, edges[e].second) += flow;
    }
  }

  /// Sorts the arcs by the node that they leave.
  detail::GraphNetwork link(std::span<const CutEdge> edges, int node_count) {
    heads_.resize(2 * edges.size());
    int* next_head = heads_.data();
    starts_.assign(static_cast<std::size_t>(node_count) + 1, 0);
    for (const CutEdge& edge : edges) {
      for (const int head : {edge.second, edge.first}) {
        *next_head++ = head;
        ++at(starts_, head);
      }
    }
    const int degree = *std::max_element(starts_.begin(), starts_.end());
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    arcs_.resize(heads_.size());
    for (unsigned arc = 0; arc < heads_.size(); ++arc) {
      at(arcs_, --at(starts_, heads_[detail::GraphNetwork::reverse(arc)])) = arc;
    }
    return {node_count,        degree,          starts_.data(), arcs_.data(), heads_.data(),
            residuals_.data(), excesses_.data()};
  }

  std::vector<int> starts_;
  std::vector<unsigned> arcs_;
  std::vector<int> heads_;
  std::vector<Flow> residuals_;
  /// Along each edge. What its residual lacks of this is the edge's flow.
  std::vector<Flow> capacities_;
  std::vector<Flow> excesses_;
  std::vector<int> nodes_;
  detail::WaveSolver solver_;
};

}  // namespace strokecut
