#pragma once

// A head start for the waves. Excesses and deficits that lie near each other cancel here, sixteen
// at a time, for far less than the first waves would cost.

#include <span>

#include "strokecut/maxflow/grid_network.hpp"
#include "strokecut/runtime/simd.hpp"

namespace strokecut::detail {

/// Evens out the excesses of neighbours as far as their edges allow, by successive over-relaxation.
/// `packs` are the first nodes of packs whose edges all join free pixels. It leaves the open arcs
/// out of date.
inline void level_excesses(const GridNetwork& network, std::span<const int> packs,
                           const Context& context) {
  constexpr int sweeps = 16;
  constexpr float share = 0.9F;  // Of the difference. A half would make the two ends equal.
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    context.poll();
    // The edges along a row share their ends, so the even and the odd ones take turns.
    for (int turn = 0; turn <= network.directions; ++turn) {
      simd::dispatch(context.lanes, [network, packs, turn]<int N>() STROKECUT_KERNEL {
        using Ints = simd::Ints<N>;
        using Floats = simd::Floats<N>;
        const int d = larger(turn - 1, 0);
        const Ints takes_part = turn < 2 ? (Ints::iota() + turn) & 1 : 1;
        const Floats shares = takes_part.template to<float>() * share;
        // A pack that overlaps the one before would have to wait for its stores.
        const std::size_t stride = d == 0 ? 4 : 1;
        for (std::size_t start = 0; start < stride; ++start) {
          for (std::size_t i = start; i < packs.size(); i += stride) {
            GridNetwork::Flow* own = network.excesses + packs[i];
            GridNetwork::Flow* other = own + at(network.offsets, d);
            GridNetwork::Flow* flows = at(network.flows, d) + packs[i];
            const Floats capacity =
                Floats::load(at(network.weights, d) + (packs[i] - network.margin)) * network.scale;
            const Floats wanted =
                simd::load_floats<N>(flows) +
                (simd::load_floats<N>(own) - simd::load_floats<N>(other)) * shares;
            const Ints flow =
                larger(smaller(wanted, capacity), -capacity).template to<GridNetwork::Flow>();
            const Ints change = flow - Ints::load(flows);
            flow.store(flows);
            (Ints::load(own) - change).store(own);
            (Ints::load(other) + change).store(other);
          }
        }
      });
    }
  }
}

}  // namespace strokecut::detail
