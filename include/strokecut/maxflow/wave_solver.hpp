#pragma once

// The minimum cut of any network, by alternating waves of breadth-first search and pushing.
//
// The network holds a pseudoflow: every arc is within its capacity, but a node may have an excess
// or a deficit, and these are all that is left of the terminals. The cut is known once no open path
// leads from an excess to a deficit. Any pseudoflow is a valid start, which is how a flow is
// reused.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "strokecut/core/buffer.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut::detail {

/// Which way flow passes along a node's arcs. As a factor, it mirrors an excess into a deficit.
inline constexpr int outward = 1;
inline constexpr int inward = -1;

/// At least `size` elements of working memory. They hold zeros, or what earlier calls left.
template <class T>
T* reserve(Buffer<T>& buffer, std::ptrdiff_t size) {
  if (buffer.size() < size) {
    buffer = Buffer<T>(size);
  }
  return buffer.data();
}

/// Cuts a Network: a view, cheap to copy, with an integer type Flow and these members.
///
///   int node_count(), largest_degree();
///   Flow& excess(int node);
///   int head(int node, unsigned arc);
///   unsigned reverse(unsigned arc);
///   void for_arcs<Way>(int node, visit);  // visit(arc, head, open), open being 1 if flow can pass
///   Flow push<Way>(int node, unsigned arc, Flow most);  // returns what passed
///   void prefetch(int node);                            // a push at this node is coming
///
/// The solver itself holds only working memory.
class WaveSolver {
 public:
  /// Moves flow among the `nodes`, and calls `on_source_side(node)` for each on the source's side
  /// of the minimum cut: the fewest, if there is a choice. It overwrites `nodes`. A cancellation
  /// leaves the network with a valid pseudoflow.
  template <class Network, class Report>
  void solve(const Network& network, std::span<int> nodes, const Context& context,
             const Report& on_source_side) {
    std::fill_n(reserve(states_, network.node_count()), network.node_count(), closed);
    reserve(queue_, count_of(nodes));
    reserve(arcs_, network.largest_degree());
    aside_.clear();

    // No later wave visits what one has not reached: a node that leads to no deficit waits for the
    // last search, and a node that no excess leads to is on the sink's side.
    //
    // Inward waves alone are a push-relabel method: no node comes nearer to a deficit, and a wave
    // that leaves work has put some node further away. So n nodes take at most n² of them. Outward
    // waves save time but can undo that progress, so there are at most n of those.
    std::span<int> live = nodes;
    bool moved = true;
    for (std::size_t round = 1; moved && wave<inward>(network, live, round == 1, context);
         ++round) {
      live = keep_reached(live, [this](int node) { aside_.push_back(node); });
      if (round < nodes.size()) {
        moved = wave<outward>(network, live, false, context);
        live = keep_reached(live, [](int) {});
      }
    }
    std::copy(aside_.begin(), aside_.end(), nodes.begin() + count_of(live));
    const Search last = search<outward>(network, nodes.first(live.size() + aside_.size()), context);
    for (int i = 0; i < last.reached; ++i) {
      on_source_side(node_of(queue_[i]));
    }
  }

 private:
  // A node's states. As bits, they combine with an arc's `open` without a branch.
  static constexpr std::uint8_t closed = 0;
  static constexpr std::uint8_t unseen = 1;
  static constexpr std::uint8_t queued = 2;

  static constexpr int poll_interval = 1 << 15;
  static constexpr int prefetch_distance = 12;

  /// A node and the arc that found it, in one word so that queueing it is one store.
  using Entry = std::uint64_t;
  static Entry entry(int node, unsigned arc) { return static_cast<Entry>(node) << 32U | arc; }
  static int node_of(Entry entry) { return static_cast<int>(entry >> 32U); }
  static unsigned arc_of(Entry entry) { return static_cast<unsigned>(entry); }

  /// The queue holds `reached` nodes, the `roots` first.
  struct Search {
    int roots = 0;
    int reached = 0;
  };

  /// Queues the roots, which have an excess (outward) or a deficit (inward), and then the nodes
  /// that they reach, breadth first. Mispredicted branches would cost more than all else here, so
  /// every candidate is written to the queue, which grows only if it is wanted.
  template <int Way, class Network>
  Search search(const Network network, std::span<const int> nodes, const Context& context) {
    Entry* queue = queue_.data();
    std::uint8_t* states = states_.data();
    std::size_t end = 0;
    for (const int node : nodes) {
      const auto root = static_cast<unsigned>(Way * network.excess(node) > 0);
      states[node] = static_cast<std::uint8_t>(unseen + root);
      queue[end] = entry(node, 0);
      end += root;
    }
    const std::size_t roots = end;
    for (std::size_t next = 0; next < end && end < nodes.size(); ++next) {
      if (next % poll_interval == 0) {
        context.poll();
      }
      const auto visit = [&](unsigned arc, int head, unsigned open) STROKECUT_KERNEL {
        const unsigned found = states[head] & open;
        states[head] = static_cast<std::uint8_t>(states[head] + found);
        queue[end] = entry(head, arc);
        end += found;
      };
      network.template for_arcs<Way>(node_of(queue[next]), visit);
    }
    return {static_cast<int>(roots), static_cast<int>(end)};
  }

  /// Searches from the roots, and then moves the opposite imbalance of every node towards them, the
  /// farthest first, so that amounts merge on their way. False if there was nothing to move.
  template <int Way, class Network>
  bool wave(const Network network, std::span<const int> nodes, bool is_first,
            const Context& context) {
    const Search found = search<Way>(network, nodes, context);
    const Entry* queue = queue_.data();
    std::uint8_t* states = states_.data();
    int moves = 0;
    int blocked = 0;
    for (int next = found.reached - 1; next >= found.roots; --next) {
      if (next % poll_interval == 0) {
        context.poll();
      }
      const int node = node_of(queue[next]);
      states[node] = closed;
      if (network.excess(node) != 0) {
        network.prefetch(node_of(queue[larger(next - prefetch_distance, 0)]));
        discharge<-Way>(network, node, network.reverse(arc_of(queue[next])));
        ++moves;
        blocked += network.excess(node) != 0 ? 1 : 0;
      }
    }
    // A further search of every node would be a high price for moving a few. But after a first wave
    // that went through much of the network, it is likely to show that they are cut off.
    constexpr int few = 50;
    const bool is_likely_done = is_first && moves > found.reached / 8;
    if (moves > 0 && !is_likely_done && blocked < found.reached / few) {
      take_detours<-Way>(network, found, context);
    }
    return moves > 0;
  }

  /// Moves on what a wave has left, by Goldberg and Tarjan's pushing and relabelling, first in
  /// first out. It stops after about the work of a search, since some of it can never arrive.
  template <int Way, class Network>
  void take_detours(const Network network, Search found, const Context& context) {
    const std::span<const Entry> reached(queue_.data(), static_cast<std::size_t>(found.reached));
    unsigned* heights = reserve(heights_, network.node_count());
    context.poll();
    active_.clear();
    active_.reserve(reached.size());  // Nothing may throw while the heights are set.
    for (int i = 0; i < found.reached; ++i) {
      const int node = node_of(at(reached, i));
      const unsigned to_parent = network.reverse(arc_of(at(reached, i)));
      heights[node] = i < found.roots ? 1 : heights[network.head(node, to_parent)] + 1;
      if (Way * network.excess(node) > 0) {
        active_.push_back(node);
      }
    }
    constexpr int arcs_for_a_push = 8;  // What it costs, beside the arcs that are looked at.
    std::int64_t arcs_left = std::int64_t{arcs_for_a_push} * found.reached;
    for (std::size_t next = 0; next < active_.size() && arcs_left > 0; ++next) {
      const int node = active_[next];
      while (Way * network.excess(node) > 0 && heights[node] > 0 && arcs_left > 0) {
        // A closed arc, or a head without a height, wraps round to the largest value.
        Entry lowest = ~Entry{0};
        const auto visit = [&](unsigned arc, int head, unsigned open) STROKECUT_KERNEL {
          lowest = smaller(lowest, Entry{heights[head] * open - 1U} << 32U | arc);
          --arcs_left;
        };
        network.template for_arcs<Way>(node, visit);
        arcs_left -= arcs_for_a_push;
        if (node_of(lowest) < 0) {
          heights[node] = 0;
          break;
        }
        const int head = network.head(node, arc_of(lowest));
        heights[node] = heights[head] + 1;
        const bool was_idle = Way * network.excess(head) <= 0;
        network.excess(node) -=
            Way * pass<Way>(network, node, arc_of(lowest), Way * network.excess(node));
        if (was_idle && Way * network.excess(head) > 0 && active_.size() < reached.size()) {
          active_.push_back(head);
        }
      }
    }
    for (const Entry visited : reached) {
      heights[node_of(visited)] = 0;
    }
  }

  /// Gives an arc's head as much of `most` as the arc has room for, and returns that amount.
  template <int Way, class Network, class Flow>
  STROKECUT_INLINE static Flow pass(const Network& network, int node, unsigned arc, Flow most) {
    const Flow amount = network.template push<Way>(node, arc, most);
    network.excess(network.head(node, arc)) += Way * amount;
    return amount;
  }

  /// Passes a node's imbalance to its parent, and what does not fit to others still in the queue.
  template <int Way, class Network>
  STROKECUT_INLINE void discharge(const Network& network, int node, unsigned to_parent) {
    auto left = Way * network.excess(node);
    left -= pass<Way>(network, node, to_parent, left);
    if (left > 0) {
      const std::uint8_t* states = states_.data();
      unsigned* arcs = arcs_.data();
      std::size_t count = 0;
      const auto visit = [&](unsigned arc, int head, unsigned open) STROKECUT_KERNEL {
        arcs[count] = arc;
        count += (states[head] / unsigned{queued}) & open;
      };
      network.template for_arcs<Way>(node, visit);
      for (std::size_t i = 0; i < count && left > 0; ++i) {
        left -= pass<Way>(network, node, arcs[i], left);
      }
    }
    network.excess(node) = Way * left;
  }

  /// Moves the nodes that the last search reached to the front, and closes and reports the others.
  template <class Report>
  std::span<int> keep_reached(std::span<int> nodes, const Report& on_unreached) {
    std::uint8_t* states = states_.data();
    std::size_t kept = 0;
    for (const int node : nodes) {
      if (states[node] == unseen) {
        states[node] = closed;
        on_unreached(node);
      } else {
        nodes[kept++] = node;
      }
    }
    return nodes.first(kept);
  }

  Buffer<std::uint8_t> states_;
  Buffer<Entry> queue_;
  Buffer<unsigned> arcs_;
  std::vector<int> aside_;
  /// During detours, a lower bound on the number of nodes on a path to a root. It is 0 for a node
  /// that leads to none, and at all other times.
  Buffer<unsigned> heights_;
  std::vector<int> active_;
};

}  // namespace strokecut::detail
