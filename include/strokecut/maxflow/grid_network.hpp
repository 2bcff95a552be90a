#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "strokecut/maxflow/wave_solver.hpp"
#include "strokecut/runtime/simd.hpp"

namespace strokecut::detail {

/// A pixel grid as WaveSolver's Network: a view of row-major planes. Arcs 0 to 3 of a pixel follow
/// `forward_steps`, along the edges that it owns, and arcs 4 to 7 lead the opposite ways.
struct GridNetwork {
  using Flow = std::int32_t;

  int count = 0;
  /// Nodes before the first pixel and after the last, so that every arc has a head.
  int margin = 0;
  int directions = 0;
  std::array<int, 8> offsets = {};
  /// An edge's capacity is its weight times this power of two, rounded down.
  float scale = 1;
  /// By direction and pixel.
  std::array<const float*, 4> weights = {};
  /// By direction and node: what passes from an edge's owner to its other end.
  std::array<Flow*, 4> flows = {};
  Flow* excesses = nullptr;
  /// For each node, a bit for each arc that flow can leave by, and then one for each it can enter
  /// by.
  std::uint16_t* open_arcs = nullptr;

  template <int Way>
  static constexpr unsigned first_bit = Way == outward ? 0 : 8;

  [[nodiscard]] int node_count() const { return count + 2 * margin; }
  [[nodiscard]] Flow& excess(int node) const { return excesses[node]; }
  [[nodiscard]] int head(int node, unsigned arc) const { return node + offsets[arc]; }
  static int largest_degree() { return 8; }
  static unsigned reverse(unsigned arc) { return arc ^ 4U; }

  STROKECUT_INLINE void prefetch([[maybe_unused]] int node) const {
#if defined(__GNUC__)
    STROKECUT_UNROLL
    for (std::size_t d = 0; d < 4; ++d) {
      __builtin_prefetch(weights[d] + (node - margin));
      __builtin_prefetch(flows[d] + node);
    }
#endif
  }

  template <int Way, class Visit>
  STROKECUT_INLINE void for_arcs(int node, const Visit& visit) const {
    const unsigned open = unsigned{open_arcs[node]} >> first_bit<Way>;
    const int width = offsets[1];
    // Written out, the heads are constant steps from three addresses. The heavier, straight edges
    // come first, so that they become the parents.
    visit(0U, node + 1, open & 1U);
    visit(1U, node + width, open >> 1U & 1U);
    visit(4U, node - 1, open >> 4U & 1U);
    visit(5U, node - width, open >> 5U & 1U);
    if (directions == 2) {
      return;
    }
    visit(2U, node + width + 1, open >> 2U & 1U);
    visit(3U, node + width - 1, open >> 3U & 1U);
    visit(6U, node - width - 1, open >> 6U & 1U);
    visit(7U, node - width + 1, open >> 7U & 1U);
  }

  template <int Way>
  [[nodiscard]] STROKECUT_INLINE Flow push(int node, unsigned arc, Flow most) const {
    const int other = head(node, arc);
    const int owner = smaller(node, other);
    const int sign = Way * (1 - static_cast<int>(arc >> 2U) * 2);
    Flow& flow = flows[arc & 3U][owner];
    const Flow room = static_cast<Flow>(weights[arc & 3U][owner - margin] * scale) - sign * flow;
    const Flow amount = smaller(most, room);
    flow += sign * amount;
    mark<Way>(node, arc, room <= most);
    mark<-Way>(other, reverse(arc), room <= most);
    return amount;
  }

 private:
  /// Flow has passed an arc this Way: it can now pass back, and perhaps no longer this way.
  template <int Way>
  STROKECUT_INLINE void mark(int node, unsigned arc, bool full) const {
    const unsigned opened = 1U << first_bit<-Way> << arc;
    const unsigned closed = static_cast<unsigned>(full) << first_bit<Way> << arc;
    open_arcs[node] = static_cast<std::uint16_t>((open_arcs[node] | opened) & ~closed);
  }
};

}  // namespace strokecut::detail
