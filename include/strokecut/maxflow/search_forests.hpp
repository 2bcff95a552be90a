#pragma once

// Maximum flow by incremental breadth-first search: Goldberg, Hed, Kaplan, Tarjan and Werneck,
// "Maximum flows by incremental breadth-first search" (2011).

#include <cstdint>
#include <utility>
#include <vector>

#include "strokecut/core/buffer.hpp"
#include "strokecut/core/context.hpp"

namespace strokecut::detail {

inline constexpr int source_side = 1;
inline constexpr int sink_side = -1;

/// Moves flow from nodes with an excess to nodes with a deficit until no path is left.
template <class Network>
class SearchForests {
 public:
  using Arc = typename Network::Arc;

  explicit SearchForests(Network& network, const Context& context)
      : network_(network), context_(context) {}

  void run() {
    for (int node = 0; node < network_.node_count(); ++node) {
      const auto excess = network_.excess(node);
      network_.parent(node) = Network::no_arc;
      network_.level(node) = excess > 0 ? 1 : (excess < 0 ? -1 : 0);
      if (excess != 0) {
        (excess > 0 ? source_ : sink_).frontier.push_back(node);
      }
    }
    while (!source_.frontier.empty()) {
      if (sink_.frontier.empty() || source_.depth <= sink_.depth) {
        grow<source_side>();
      } else {
        grow<sink_side>();
      }
    }
  }

 private:
  struct Forest {
    int depth = 1;
    std::vector<int> frontier;
    std::vector<int> orphans;
  };

  template <int Side>
  Forest& forest() {
    return Side == source_side ? source_ : sink_;
  }

  template <int Side>
  void grow() {
    Forest& own = forest<Side>();
    scanning_.swap(own.frontier);
    own.frontier.clear();
    const int level = Side * own.depth++;
    for (const int node : scanning_) {
      if (++steps_ % 4096 == 0) {
        context_.poll();
      }
      while (network_.level(node) == level && scan<Side>(node)) {
      }
    }
  }

  template <int Side>
  bool scan(int node) {
    for (const Arc arc : network_.template open_arcs<Side>(node)) {
      const int head = network_.head(node, arc);
      if (network_.level(head) == 0) {
        network_.level(head) = network_.level(node) + Side;
        network_.parent(head) = network_.reverse(arc);
        forest<Side>().frontier.push_back(head);
      } else if (Side * network_.level(head) < 0) {
        auto amount = network_.template residual<Side>(node, arc);
        amount = bottleneck<-Side>(head, bottleneck<Side>(node, amount));
        network_.template push<Side>(node, arc, amount);
        drain<Side>(node, amount);
        drain<-Side>(head, amount);
        adopt<Side>();
        adopt<-Side>();
        return true;
      }
    }
    return false;
  }

  template <int Side, class Flow>
  Flow bottleneck(int node, Flow amount) {
    for (Arc arc; (arc = network_.parent(node)) != Network::no_arc;) {
      amount = smaller(amount, network_.template residual<-Side>(node, arc));
      node = network_.head(node, arc);
    }
    return smaller(amount, Side * network_.excess(node));
  }

  template <int Side, class Flow>
  void drain(int node, Flow amount) {
    for (Arc arc; (arc = network_.parent(node)) != Network::no_arc;) {
      if (network_.template push<-Side>(node, arc, amount)) {
        orphan<Side>(node);
      }
      node = network_.head(node, arc);
    }
    network_.excess(node) -= Side * amount;
    if (network_.excess(node) == 0) {
      orphan<Side>(node);
    }
  }

  template <int Side>
  void orphan(int node) {
    network_.parent(node) = Network::no_arc;
    forest<Side>().orphans.push_back(node);
  }

  template <int Side>
  void adopt() {
    Forest& own = forest<Side>();
    for (int i = 0; i < count_of(own.orphans); ++i) {
      const int node = at(own.orphans, i);
      const int old_depth = Side * network_.level(node);
      int nearest = own.depth;
      Arc parent = Network::no_arc;
      for (const Arc arc : network_.template open_arcs<-Side>(node)) {
        const int depth = Side * network_.level(network_.head(node, arc));
        if (depth > 0 && depth < nearest) {
          nearest = depth;
          parent = arc;
        }
      }
      network_.parent(node) = parent;
      if (parent != Network::no_arc && nearest < old_depth) {
        continue;
      }
      for (const Arc arc : network_.template open_arcs<Side>(node)) {
        const int head = network_.head(node, arc);
        if (network_.parent(head) == network_.reverse(arc)) {
          orphan<Side>(head);
        }
      }
      network_.level(node) = parent == Network::no_arc ? 0 : Side * (nearest + 1);
      if (nearest + 1 == own.depth) {
        own.frontier.push_back(node);
      }
    }
    own.orphans.clear();
  }

  Network& network_;
  const Context& context_;
  Forest source_;
  Forest sink_;
  std::vector<int> scanning_;
  unsigned steps_ = 0;
};

}  // namespace strokecut::detail
