#pragma once

#include <utility>

#include "strokecut/methods/fusion/nodes.hpp"
#include "strokecut/nn/multiply.hpp"

namespace strokecut::detail::fusion {

/// Clusters of nodes that look alike, however far apart they are. A node may be partly in several.
class SoftClusters {
 public:
  static constexpr int count = 64;

  SoftClusters() = default;
  /// `amounts` has a row for each node, which divides that node's mass among the clusters.
  SoftClusters(nn::Matrix amounts, const Nodes& nodes, simd::Lanes lanes)
      : amounts_(std::move(amounts)), nodes_(nodes.count()), masses_(nodes.mass), totals_(count) {
    simd::dispatch(lanes, [this]<int N>() STROKECUT_KERNEL {
      for (int cluster = 0; cluster < count; cluster += simd::pack_size) {
        simd::Floats<N> total;
        for (int node = 0; node < nodes_; ++node) {
          total += simd::Floats<N>::load(amounts_[node] + cluster);
        }
        total.store(&totals_[cluster]);
      }
    });
  }

  [[nodiscard]] const float* amounts(int node) const { return amounts_[node]; }

  /// Replaces the first pack of each node's row by the means over the clusters, weighted by the
  /// node's own membership of each. The last `global` channels get their mean over the image.
  void pool(nn::View rows, int global, const Context& context) const {
    constexpr int pack = simd::pack_size;
    constexpr nn::Epilogue store = nn::Epilogue::store;
    nn::Matrix means(count, pack);
    context.for_ranges(count, pack, [&](int begin, int end) {
      nn::multiply(amounts_.transposed().from_row(begin), rows, {end - begin, nodes_, pack},
                   nullptr, store, means.from_row(begin), context.lanes);
    });
    simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      Floats image_sum;
      for (int cluster = 0; cluster < count; ++cluster) {
        image_sum += Floats::load(means[cluster]);
      }
      for (int cluster = 0; cluster < count; ++cluster) {
        const Floats mean = Floats::load(means[cluster]) * (1 / larger(totals_[cluster], 1e-12F));
        if_less(Floats::iota(), static_cast<float>(pack - global), mean,
                image_sum / static_cast<float>(nodes_))
            .store(means[cluster]);
      }
    });
    context.for_ranges(amounts_.rows(), nodes_per_task, [&](int begin, int end) {
      nn::multiply(amounts_.from_row(begin), means, {end - begin, count, pack}, nullptr, store,
                   rows.from_row(begin), context.lanes);
      nn::divide_rows(rows.from_row(begin), end - begin, &masses_[begin], context.lanes);
    });
  }

  /// The share of the image that one of this node's clusters holds, on average.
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

  /// Half the L1 distance between two nodes' memberships: 0 if they are alike, 1 if disjoint.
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
  nn::Matrix amounts_;
  int nodes_ = 0;
  Buffer<float> masses_;
  Buffer<float> totals_;
};

}  // namespace strokecut::detail::fusion
