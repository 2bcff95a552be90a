#pragma once

#include <array>
#include <span>
#include <utility>

#include "strokecut/graph/elimination.hpp"
#include "strokecut/graph/region_graph.hpp"
#include "strokecut/nn/table.hpp"

namespace strokecut::fitted {

/// Sixteen exact diffusions over one graph, one in each lane, for the price of one. A lane has its
/// own edge conductances, with Laplacian L, and maps m to x = (L + A)⁻¹ A m, where the diagonal A
/// holds the nodes' positive masses: a weighted mean of m over what each node is well joined to.
///
/// The graph's two halves are worked on at once, and the nodes that separate them afterwards.
class DiffusionBank {
 public:
  DiffusionBank() = default;

  /// `conductances` has a row of 16 for each of the graph's edges.
  DiffusionBank(const RegionGraph& graph, Elimination pattern, Buffer<float> masses,
                Operand conductances, const Context& context = {})
      : pattern_(std::move(pattern)),
        masses_(std::move(masses)),
        shares_(count_of(pattern_.later), pack),
        totals_(pattern_.count(), pack) {
    Factorising work{graph, conductances, pattern_.count()};
    std::array<Buffer<int>, 2> waiting;
    context.for_each(2, [&](int which) {
      at(waiting, which) = Buffer<int>(pattern_.count(), -1);
      eliminate(half(which), std::span(&at(waiting, which), 1), work, context.lanes);
    });
    eliminate(separator(), waiting, work, context.lanes);
  }

  /// Diffuses two packs of each node's row. `in` and `out` may be the same.
  void spread(Operand in, Rows out, const Context& context = {}) const {
    // The second half hands its loads to copies of the separator's rows, which follow the rest.
    const Turns last = separator();
    const int copies = last.end - last.begin;
    Table loads(last.end + copies, 2 * pack);
    context.for_each(2, [&](int which) {
      hand_on(half(which), which * copies, in, loads.write(), context.lanes);
    });
    for (int i = 0; i < copies * loads.columns(); ++i) {
      loads[last.begin][i] += loads[last.end][i];
    }
    hand_on(last, 0, in, loads.write(), context.lanes);
    take_back(last, loads.write(), out, context.lanes);
    context.for_each(2,
                     [&](int which) { take_back(half(which), loads.write(), out, context.lanes); });
  }

 private:
  static constexpr int pack = simd::pack_size;
  /// Added to values and conductances: far below what matters, and it keeps subnormals away.
  static constexpr float trace = 1e-12F;

  struct Turns {
    int begin, end;
  };

  struct Factorising {
    const RegionGraph& graph;
    Operand conductances;
    int count;
    Table masses = Table(count, pack);  ///< With what earlier nodes have given.
    /// An eliminated node waits in a list at the next later node that it is joined to.
    Buffer<int> behind = Buffer<int>(count);
    Buffer<int> next_entry = Buffer<int>(count);
  };

  [[nodiscard]] Turns half(int which) const {
    return which == 0 ? Turns{0, pattern_.second_half}
                      : Turns{pattern_.second_half, pattern_.separator};
  }
  [[nodiscard]] Turns separator() const { return {pattern_.separator, pattern_.count()}; }

  /// Eliminates by star-mesh transforms, which never subtract: removing node k, whose conductances
  /// and mass total d, joins each pair i, j of its neighbours by c(k,i) c(k,j) / d, and gives each
  /// the share c(k,i) / d of its mass. Each of `lists` has the first node that waits at each turn.
  void eliminate(Turns turns, std::span<Buffer<int>> lists, Factorising& work, simd::Lanes lanes) {
    Table joined(pattern_.count(), pack);
    const int* first = pattern_.first.data();
    const int* later = pattern_.later.data();
    const auto wait = [&](Buffer<int>& waiting, int k, int entry) {
      if (entry < first[k + 1]) {
        work.next_entry[k] = entry;
        work.behind[k] = std::exchange(waiting[later[entry]], k);
      }
    };
    simd::dispatch(lanes, [&, later, shares = shares_[0],
                           row = joined[0]]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int j = turns.begin; j < turns.end; ++j) {
        const int node = at(pattern_.order, j);
        for (const auto& link : work.graph.neighbours(node)) {
          Floats::load(work.conductances[link.edge])
              .store(row + pattern_.turn_of[link.region] * pack);
        }
        Floats total = masses_[node];
        for (Buffer<int>& waiting : lists) {
          for (int k = waiting[j]; k >= 0;) {
            const int entry = work.next_entry[k];
            const int end = first[k + 1];
            const Floats share = Floats::load(shares + entry * pack);
            const Floats conductance = share * Floats::load(totals_[k]);
            total += share * Floats::load(work.masses[k]);
            for (int other = entry + 1; other < end; ++other) {
              float* sum = row + later[other] * pack;
              (Floats::load(sum) + conductance * Floats::load(shares + other * pack)).store(sum);
            }
            wait(waiting, std::exchange(k, work.behind[k]), entry + 1);
          }
        }
        total.store(work.masses[j]);
        for (int entry = first[j]; entry < first[j + 1]; ++entry) {
          total += Floats::load(row + later[entry] * pack);
        }
        total.store(totals_[j]);
        const Floats inverse = 1.0F / total;
        for (int entry = first[j]; entry < first[j + 1]; ++entry) {
          (Floats::load(row + later[entry] * pack) * inverse + trace).store(shares + entry * pack);
          Floats().store(row + later[entry] * pack);
        }
        wait(lists.front(), j, first[j]);
      }
    });
  }

  /// Each node hands its load on to the later ones; for the separator's, `shift` rows further on.
  void hand_on(Turns turns, int shift, Operand in, Rows loads, simd::Lanes lanes) const {
    simd::dispatch(lanes, [=, this, first = pattern_.first.data(), later = pattern_.later.data(),
                           shares = shares_[0], rows = loads.data,
                           shifted = pattern_.separator]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int k = turns.begin; k < turns.end; ++k) {
        const int node = at(pattern_.order, k);
        float* own = rows + k * 2 * pack;
        const Floats a = Floats::load(own) + (Floats::load(in[node]) + trace) * masses_[node];
        const Floats b =
            Floats::load(own + pack) + (Floats::load(in[node] + pack) + trace) * masses_[node];
        for (int entry = first[k], end = first[k + 1]; entry < end; ++entry) {
          const Floats share = Floats::load(shares + entry * pack);
          float* other = rows + (later[entry] + (later[entry] < shifted ? 0 : shift)) * 2 * pack;
          (Floats::load(other) + share * a).store(other);
          (Floats::load(other + pack) + share * b).store(other + pack);
        }
        const Floats inverse = 1.0F / Floats::load(totals_[k]);
        (a * inverse).store(own);
        (b * inverse).store(own + pack);
      }
    });
  }

  /// And takes its value back from them.
  void take_back(Turns turns, Rows loads, Rows out, simd::Lanes lanes) const {
    simd::dispatch(lanes, [=, first = pattern_.first.data(), later = pattern_.later.data(),
                           shares = shares_[0], rows = loads.data,
                           order = pattern_.order.data()]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int k = turns.end - 1; k >= turns.begin; --k) {
        float* own = rows + k * 2 * pack;
        Floats a = Floats::load(own);
        Floats b = Floats::load(own + pack);
        for (int entry = first[k + 1] - 1; entry >= first[k]; --entry) {
          const Floats share = Floats::load(shares + entry * pack);
          const float* other = rows + later[entry] * 2 * pack;
          a += share * Floats::load(other);
          b += share * Floats::load(other + pack);
        }
        a.store(own);
        b.store(own + pack);
        a.store(out[order[k]]);
        b.store(out[order[k]] + pack);
      }
    });
  }

  Elimination pattern_;
  Buffer<float> masses_;
  Table shares_;  ///< c(k,i) / d for each entry of the pattern.
  Table totals_;  ///< d for each turn.
};

}  // namespace strokecut::fitted
