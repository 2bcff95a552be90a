#pragma once

#include <utility>

#include "strokecut/core/simd.hpp"
#include "strokecut/fitted/table.hpp"
#include "strokecut/graph/elimination.hpp"
#include "strokecut/graph/region_graph.hpp"

namespace strokecut::fitted {

/// Sixteen exact diffusions over one graph, one in each lane, for the price of one. A lane has its
/// own edge conductances, with Laplacian L, and maps m to x = (L + A)⁻¹ A m, where the diagonal A
/// holds the nodes' positive masses: a weighted mean of m over what each node is well joined to.
class DiffusionBank {
 public:
  DiffusionBank() = default;

  /// `conductances` has a row of 16 for each of the graph's edges.
  DiffusionBank(const RegionGraph& graph, std::span<const Point> places, Buffer<float> masses,
                Operand conductances, simd::Lanes lanes)
      : pattern_(graph, places),
        masses_(std::move(masses)),
        shares_(count_of(pattern_.later), simd::pack_size),
        totals_(pattern_.count(), simd::pack_size) {
    factorise(graph, conductances, lanes);
  }

  /// Diffuses two packs of each node's row. `in` and `out` may be the same.
  void spread(Operand in, Rows out, simd::Lanes lanes) const {
    constexpr int second = simd::pack_size;
    const int* first = pattern_.first.data();
    const int* later = pattern_.later.data();
    const int* node_at = pattern_.node_at.data();
    const int count = pattern_.count();
    const float* shares = shares_[0];
    const float* totals = totals_[0];
    const float* masses = masses_.data();
    Table scratch(count, 2 * second);
    float* const work = scratch[0];
    simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int k = 0; k < count; ++k) {  // Each node hands its load on to the later ones.
        const float* source = in.data + node_at[k] * in.row_step;
        float* own = work + k * 2 * second;
        const Floats a = Floats::load(own) + (Floats::load(source) + trace) * masses[node_at[k]];
        const Floats b = Floats::load(own + second) +
                         (Floats::load(source + second) + trace) * masses[node_at[k]];
        for (int entry = first[k]; entry < first[k + 1]; ++entry) {
          const Floats share = Floats::load(shares + entry * second);
          float* other = work + later[entry] * 2 * second;
          (Floats::load(other) + share * a).store(other);
          (Floats::load(other + second) + share * b).store(other + second);
        }
        const Floats inverse = 1.0F / Floats::load(totals + k * second);
        (a * inverse).store(own);
        (b * inverse).store(own + second);
      }
      for (int k = count - 1; k >= 0; --k) {  // And takes its value back from them.
        float* own = work + k * 2 * second;
        Floats a = Floats::load(own);
        Floats b = Floats::load(own + second);
        for (int entry = first[k + 1] - 1; entry >= first[k]; --entry) {
          const Floats share = Floats::load(shares + entry * second);
          const float* other = work + later[entry] * 2 * second;
          a += share * Floats::load(other);
          b += share * Floats::load(other + second);
        }
        a.store(own);
        b.store(own + second);
        a.store(out[node_at[k]]);
        b.store(out[node_at[k]] + second);
      }
    });
  }

 private:
  /// Added to values and conductances: far below what matters, and it keeps subnormals away.
  static constexpr float trace = 1e-12F;

  /// Eliminates by star-mesh transforms, which never subtract: removing node k, whose conductances
  /// and mass total d, joins each pair i, j of its neighbours by c(k,i) c(k,j) / d, and gives each
  /// the share c(k,i) / d of its mass.
  void factorise(const RegionGraph& graph, Operand conductances, simd::Lanes lanes) {
    const int count = pattern_.count();
    Table joined(count, simd::pack_size);
    Table masses(count, simd::pack_size);
    // The eliminated nodes wait in a list at the next later node that they are joined to.
    Buffer<int> waiting(count, -1);
    Buffer<int> behind(count);
    Buffer<int> next_entry(count);
    const int* first = pattern_.first.data();
    const int* later = pattern_.later.data();
    const auto wait = [&](int k, int entry) {
      if (entry < first[k + 1]) {
        next_entry[k] = entry;
        behind[k] = std::exchange(waiting[later[entry]], k);
      }
    };
    simd::dispatch(lanes, [&, later, shares = shares_[0],
                           row = joined[0]]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      constexpr int pack = simd::pack_size;
      for (int j = 0; j < count; ++j) {
        const int node = at(pattern_.node_at, j);
        for (const auto& link : graph.neighbours(node)) {
          Floats::load(conductances.data + link.edge * conductances.row_step)
              .store(row + pattern_.turn_of[link.region] * pack);
        }
        Floats total = masses_[node];
        for (int k = waiting[j]; k >= 0;) {
          const int entry = next_entry[k];
          const int end = first[k + 1];
          const Floats share = Floats::load(shares + entry * pack);
          const Floats conductance = share * Floats::load(totals_[k]);
          total += share * Floats::load(masses[k]);
          for (int other = entry + 1; other < end; ++other) {
            float* sum = row + later[other] * pack;
            (Floats::load(sum) + conductance * Floats::load(shares + other * pack)).store(sum);
          }
          wait(std::exchange(k, behind[k]), entry + 1);
        }
        total.store(masses[j]);
        for (int entry = first[j]; entry < first[j + 1]; ++entry) {
          total += Floats::load(row + later[entry] * pack);
        }
        total.store(totals_[j]);
        const Floats inverse = 1.0F / total;
        for (int entry = first[j]; entry < first[j + 1]; ++entry) {
          (Floats::load(row + later[entry] * pack) * inverse + trace).store(shares + entry * pack);
          Floats().store(row + later[entry] * pack);
        }
        wait(j, first[j]);
      }
    });
  }

  Elimination pattern_;
  Buffer<float> masses_;
  Table shares_;  ///< c(k,i) / d for each entry of the pattern.
  Table totals_;  ///< d for each turn.
};

}  // namespace strokecut::fitted
