#pragma once

// Cuts found by other means than the library's. Costs are whole numbers, so that ties are exact.

#include <cstdint>
#include <vector>

#include "strokecut/maxflow/graph_cut.hpp"

namespace strokecut::test {

using Sides = std::vector<std::uint8_t>;

struct CutProblem {
  std::vector<CutEdge> edges;
  std::vector<float> unary;
  Sides fixed;
};

inline double cost_of(const CutProblem& problem, const Sides& labels) {
  double cost = 0;
  for (const CutEdge& edge : problem.edges) {
    if (at(labels, edge.first) != at(labels, edge.second)) {
      cost += at(labels, edge.first) == 1 ? edge.weight : edge.reverse_weight;
    }
  }
  for (int node = 0; node < count_of(labels); ++node) {
    cost -= at(labels, node) == 1 ? at(problem.unary, node) : 0;
  }
  return cost;
}

/// The ones of the smallest best cut are among those of every other, so counting up meets it first.
inline Sides cut_exhaustively(const CutProblem& problem) {
  Sides best;
  for (int bits = 0; bits < 1 << count_of(problem.fixed); ++bits) {
    Sides labels = problem.fixed;
    for (int node = 0; node < count_of(labels); ++node) {
      if (at(labels, node) > 1) {
        at(labels, node) = static_cast<std::uint8_t>((bits >> node) & 1);
      }
    }
    if (best.empty() || cost_of(problem, labels) < cost_of(problem, best)) {
      best = labels;
    }
  }
  return best;
}

/// Edmonds and Karp's shortest augmenting paths, between a real source and sink.
class AugmentingPaths {
 public:
  explicit AugmentingPaths(const CutProblem& problem)
      : source_(count_of(problem.fixed)), sink_(source_ + 1), arcs_(problem.fixed.size() + 2) {
    for (const CutEdge& edge : problem.edges) {
      join(edge.first, edge.second, edge.weight, edge.reverse_weight);
    }
    for (int node = 0; node < source_; ++node) {
      const int mark = at(problem.fixed, node);
      const double term = mark > 1 ? at(problem.unary, node) : (mark - 0.5) * 1e15;
      join(source_, node, larger(term, 0.0), 0);
      join(node, sink_, larger(-term, 0.0), 0);
    }
  }

  Sides cut() {
    std::vector<int> found_by = search();
    for (; at(found_by, sink_) >= 0; found_by = search()) {
      double amount = 1e15;
      for (int node = sink_; node != source_; node = at(heads_, at(found_by, node) ^ 1)) {
        amount = smaller(amount, at(room_, at(found_by, node)));
      }
      for (int node = sink_; node != source_; node = at(heads_, at(found_by, node) ^ 1)) {
        at(room_, at(found_by, node)) -= amount;
        at(room_, at(found_by, node) ^ 1) += amount;
      }
    }
    Sides labels;
    for (int node = 0; node < source_; ++node) {
      labels.push_back(at(found_by, node) >= 0 ? 1 : 0);
    }
    return labels;
  }

 private:
  void join(int from, int to, double forward, double backward) {
    at(arcs_, from).push_back(count_of(heads_));
    at(arcs_, to).push_back(count_of(heads_) + 1);
    heads_.insert(heads_.end(), {to, from});
    room_.insert(room_.end(), {forward, backward});
  }

  /// The arc by which the source reaches each node; −1 where it does not.
  [[nodiscard]] std::vector<int> search() const {
    std::vector<int> found_by(arcs_.size(), -1);
    at(found_by, source_) = 0;
    std::vector<int> queue = {source_};
    for (int next = 0; next < count_of(queue); ++next) {
      for (const int arc : at(arcs_, at(queue, next))) {
        if (at(room_, arc) > 0 && at(found_by, at(heads_, arc)) < 0) {
          at(found_by, at(heads_, arc)) = arc;
          queue.push_back(at(heads_, arc));
        }
      }
    }
    return found_by;
  }

  int source_;
  int sink_;
  std::vector<std::vector<int>> arcs_;
  std::vector<int> heads_;
  std::vector<double> room_;
};

}  // namespace strokecut::test
