#pragma once

#include <span>
#include <utility>

#include "strokecut/nn/multiply.hpp"

namespace strokecut::fitted {

/// Groups of nodes that look alike, however far apart they are. A node may be partly in several.
class Groups {
 public:
  static constexpr int count = 64;

  Groups() = default;
  /// `amounts` has a row for each of the `masses`, which it divides among the groups. Their mean is
  /// 1, and both are padded with zeros.
  Groups(Table amounts, int nodes, Buffer<float> masses, simd::Lanes lanes)
      : amounts_(std::move(amounts)), nodes_(nodes), masses_(std::move(masses)), totals_(count) {
    simd::dispatch(lanes, [this]<int N>() STROKECUT_KERNEL {
      for (int group = 0; group < count; group += simd::pack_size) {
        simd::Floats<N> total;
        for (int node = 0; node < nodes_; ++node) {
          total += simd::Floats<N>::load(amounts_[node] + group);
        }
        total.store(&totals_[group]);
      }
    });
  }

  [[nodiscard]] const float* amounts(int node) const { return amounts_[node]; }

  /// For one pack of each node's row: its mean over each group, then over the node's own groups.
  /// The last `global` channels get their mean over the picture. `in` and `out` may be the same.
  void spread(Operand in, Rows out, int global, simd::Lanes lanes) const {
    const Table sums = gather(in, 0, amounts_.rows(), lanes);
    hand_out(means({&sums, 1}, global, lanes), 0, amounts_.rows(), out, lanes);
  }

  // The steps of spread(), for a caller that shares out the nodes in ranges of whole packs.

  [[nodiscard]] Table gather(Operand in, int begin, int end, simd::Lanes lanes) const {
    Table sums(count, simd::pack_size);
    multiply({amounts_[begin], 1, count}, in.from_row(begin),
             {count, smaller(end, nodes_) - begin, simd::pack_size}, nullptr, Finish::store,
             sums.write(), lanes);
    return sums;
  }

  [[nodiscard]] Table means(std::span<const Table> gathered, int global, simd::Lanes lanes) const {
    Table table(count, simd::pack_size);
    simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      Floats everywhere;
      for (int group = 0; group < count; ++group) {
        Floats sum;
        for (const Table& part : gathered) {
          sum += Floats::load(part[group]);
        }
        everywhere += sum;
        (sum * (1 / larger(totals_[group], 1e-12F))).store(table[group]);
      }
      for (int group = 0; group < count; ++group) {
        if_less(Floats::iota(), static_cast<float>(simd::pack_size - global),
                Floats::load(table[group]), everywhere / static_cast<float>(nodes_))
            .store(table[group]);
      }
    });
    return table;
  }

  void hand_out(const Table& means, int begin, int end, Rows out, simd::Lanes lanes) const {
    multiply(amounts_.read().from_row(begin), means.read(), {end - begin, count, simd::pack_size},
             nullptr, Finish::store, out.from_row(begin), lanes);
    divide_rows(out.from_row(begin), &masses_[begin], end - begin, lanes);
  }

  /// The mean share of the picture that is in a group of this node's.
  [[nodiscard]] float commonness(int node, simd::Lanes lanes) const {
    const float sum = simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
      simd::Floats<N> sums;
      for (int i = 0; i < count; i += simd::pack_size) {
        sums += simd::Floats<N>::load(amounts_[node] + i) * simd::Floats<N>::load(&totals_[i]);
      }
      return sums.sum();
    });
    return sum / (masses_[node] * static_cast<float>(nodes_));
  }

  /// Half the L1 distance between two nodes' shares: 0 if they are alike, 1 if disjoint.
  [[nodiscard]] float gap(int a, int b, simd::Lanes lanes) const {
    const float unit_a = 0.5F / masses_[a];
    const float unit_b = 0.5F / masses_[b];
    return simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
      simd::Floats<N> sums;
      for (int i = 0; i < count; i += simd::pack_size) {
        sums += simd::abs(simd::Floats<N>::load(amounts_[a] + i) * unit_a -
                          simd::Floats<N>::load(amounts_[b] + i) * unit_b);
      }
      return sums.sum();
    });
  }

 private:
  Table amounts_;
  int nodes_ = 0;
  Buffer<float> masses_;
  Buffer<float> totals_;
};

}  // namespace strokecut::fitted
