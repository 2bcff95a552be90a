#pragma once

#include <array>
#include <span>
#include <utility>

#include "strokecut/graph/elimination.hpp"
#include "strokecut/graph/region_graph.hpp"
#include "strokecut/nn/matrix.hpp"

namespace strokecut::detail::fusion {

/// Sixteen exact diffusions over one graph, one in each vector lane. A lane has its
/// own edge conductances, with Laplacian L, and maps m to x = (L + A)⁻¹ A m, where the diagonal A
/// holds the nodes' positive masses: a weighted mean of m over what each node is well joined to.
/// It is a sparse LDLᵀ factorisation in nested-dissection order. The graph's two halves are worked
/// on in parallel, and the nodes that separate them afterwards.
class DiffusionBank {
 public:
  DiffusionBank() = default;

  /// `conductances` has a row of 16 for each of the graph's edges.
  DiffusionBank(const RegionGraph& graph, Elimination pattern, Buffer<float> masses,
                nn::ConstView conductances, const Context& context = {})
      : pattern_(std::move(pattern)),
        masses_(std::move(masses)),
        multipliers_(count_of(pattern_.later), pack),
        pivots_(pattern_.count(), pack) {
    Factorising work{graph, conductances, pattern_.count()};
    std::array<Buffer<int>, 2> waiting;
    context.for_each(2, [&](int which) {
      at(waiting, which) = Buffer<int>(pattern_.count(), -1);
      eliminate(half(which), std::span(&at(waiting, which), 1), work, context.lanes);
    });
    eliminate(separator(), waiting, work, context.lanes);
  }

  /// Diffuses the first two packs of each node's row, in place.
  void diffuse(nn::View values, const Context& context = {}) const {
    // Both halves add to the separator's rows, so the second gets its own copies, after the rest.
    const Steps last = separator();
    const int copies = last.end - last.begin;
    nn::Matrix work(last.end + copies, 2 * pack);
    context.for_each(2, [&](int which) {
      substitute_forward(half(which), which * copies, values, work, context.lanes);
    });
    for (int i = 0; i < copies * work.columns(); ++i) {
      work[last.begin][i] += work[last.end][i];
    }
    substitute_forward(last, 0, values, work, context.lanes);
    substitute_back(last, work, values, context.lanes);
    context.for_each(2,
                     [&](int which) { substitute_back(half(which), work, values, context.lanes); });
  }

 private:
  static constexpr int pack = simd::pack_size;
  /// Adding this to values and multipliers changes no result, and keeps slow subnormals away.
  static constexpr float tiny = 1e-12F;

  /// A range of positions in the order of elimination.
  struct Steps {
    int begin, end;
  };

  struct Factorising {
    const RegionGraph& graph;
    nn::ConstView conductances;
    int count;
    nn::Matrix masses = nn::Matrix(count, pack);  ///< They include what earlier nodes passed on.
    /// An eliminated node waits in the linked list of the next node that it has to update.
    Buffer<int> behind = Buffer<int>(count);
    Buffer<int> next_entry = Buffer<int>(count);
  };

  [[nodiscard]] Steps half(int which) const {
    return which == 0 ? Steps{0, pattern_.second_half}
                      : Steps{pattern_.second_half, pattern_.separator};
  }
  [[nodiscard]] Steps separator() const { return {pattern_.separator, pattern_.count()}; }

  /// Eliminates by star-mesh transforms, which never subtract: removing node k, whose conductances
  /// and mass total d, joins each pair i, j of its neighbours by c(k,i) c(k,j) / d, and gives each
  /// the share c(k,i) / d of its mass. `lists` hold the heads of the linked lists.
  void eliminate(Steps steps, std::span<Buffer<int>> lists, Factorising& work, simd::Lanes lanes) {
    nn::Matrix joined(pattern_.count(), pack);
    const int* first = pattern_.first.data();
    const int* later = pattern_.later.data();
    const auto wait = [&](Buffer<int>& waiting, int k, int entry) {
      if (entry < first[k + 1]) {
        work.next_entry[k] = entry;
        work.behind[k] = std::exchange(waiting[later[entry]], k);
      }
    };
    simd::dispatch(lanes, [&, later, multipliers = multipliers_[0],
                           row = joined[0]]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int j = steps.begin; j < steps.end; ++j) {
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
            const Floats multiplier = Floats::load(multipliers + entry * pack);
            const Floats conductance = multiplier * Floats::load(pivots_[k]);
            total += multiplier * Floats::load(work.masses[k]);
            for (int other = entry + 1; other < end; ++other) {
              float* sum = row + later[other] * pack;
              (Floats::load(sum) + conductance * Floats::load(multipliers + other * pack))
                  .store(sum);
            }
            wait(waiting, std::exchange(k, work.behind[k]), entry + 1);
          }
        }
        total.store(work.masses[j]);
        for (int entry = first[j]; entry < first[j + 1]; ++entry) {
          total += Floats::load(row + later[entry] * pack);
        }
        total.store(pivots_[j]);
        const Floats inverse = 1.0F / total;
        for (int entry = first[j]; entry < first[j + 1]; ++entry) {
          (Floats::load(row + later[entry] * pack) * inverse + tiny)
              .store(multipliers + entry * pack);
          Floats().store(row + later[entry] * pack);
        }
        wait(lists.front(), j, first[j]);
      }
    });
  }

  /// Forward substitution, and the division by D. What it adds to the separator's rows goes `shift`
  /// rows further on.
  void substitute_forward(Steps steps, int shift, nn::ConstView in, nn::View work,
                          simd::Lanes lanes) const {
    simd::dispatch(lanes, [=, this, first = pattern_.first.data(), later = pattern_.later.data(),
                           multipliers = multipliers_[0], rows = work.data,
                           shifted = pattern_.separator]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int k = steps.begin; k < steps.end; ++k) {
        const int node = at(pattern_.order, k);
        float* own = rows + k * 2 * pack;
        const Floats a = Floats::load(own) + (Floats::load(in[node]) + tiny) * masses_[node];
        const Floats b =
            Floats::load(own + pack) + (Floats::load(in[node] + pack) + tiny) * masses_[node];
        for (int entry = first[k], end = first[k + 1]; entry < end; ++entry) {
          const Floats multiplier = Floats::load(multipliers + entry * pack);
          float* other = rows + (later[entry] + (later[entry] < shifted ? 0 : shift)) * 2 * pack;
          (Floats::load(other) + multiplier * a).store(other);
          (Floats::load(other + pack) + multiplier * b).store(other + pack);
        }
        const Floats inverse = 1.0F / Floats::load(pivots_[k]);
        (a * inverse).store(own);
        (b * inverse).store(own + pack);
      }
    });
  }

  /// Back substitution, which also writes each node's solution to `out`.
  void substitute_back(Steps steps, nn::View work, nn::View out, simd::Lanes lanes) const {
    simd::dispatch(lanes, [=, first = pattern_.first.data(), later = pattern_.later.data(),
                           multipliers = multipliers_[0], rows = work.data,
                           order = pattern_.order.data()]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int k = steps.end - 1; k >= steps.begin; --k) {
        float* own = rows + k * 2 * pack;
        Floats a = Floats::load(own);
        Floats b = Floats::load(own + pack);
        for (int entry = first[k + 1] - 1; entry >= first[k]; --entry) {
          const Floats multiplier = Floats::load(multipliers + entry * pack);
          const float* other = rows + later[entry] * 2 * pack;
          a += multiplier * Floats::load(other);
          b += multiplier * Floats::load(other + pack);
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
  nn::Matrix multipliers_;  ///< c(k,i) / d for each entry of the pattern.
  nn::Matrix pivots_;       ///< d for each step.
};

}  // namespace strokecut::detail::fusion
