#pragma once

#include <cmath>
#include <vector>

#include "strokecut/methods/fusion/contest.hpp"

namespace strokecut::fitted {
namespace detail {

/// The softmax of each node's logits, a row for each label.
inline Table node_probabilities(const Mosaic& mosaic, const Table& logits,
                                const Buffer<Contest>& contests) {
  Table shares(logits.rows(), mosaic.count());
  for (int node = 0; node < mosaic.count(); ++node) {
    float total = 0;
    for (int label = 0; label < logits.rows(); ++label) {
      const float behind = logits[label][node] - logits[contests[node].winner][node];
      total += shares[label][node] = std::exp(larger(behind, -40.0F));
    }
    for (int label = 0; label < logits.rows(); ++label) {
      shares[label][node] /= total;
    }
  }
  return shares;
}

/// Writes `value_at(x, y)`, a pack, over each pack of a node's cells.
template <int N, class ValueAt>
STROKECUT_INLINE void fill_node(std::span<const Span> spans, Plane<float>& plane,
                                const ValueAt& value_at) {
  using Floats = simd::Floats<N>;
  for (const Span& span : spans) {
    for (int x = span.begin; x < span.end; x += simd::pack_size) {
      float* cells = &plane(x, span.y);
      if_less(Floats::iota(), static_cast<float>(span.end - x), value_at(x, span.y),
              Floats::load(cells))
          .store(cells);
    }
  }
}

}  // namespace detail

/// Each label's probability in each cell: that of its superpixel, but where a cell has `odds` of
/// its own, they divide what its contest's two labels have together.
inline std::vector<Plane<float>> probabilities(const Mosaic& mosaic, const Table& logits,
                                               const Buffer<Contest>& contests,
                                               const Plane<float>& odds,
                                               const Context& context = {}) {
  const Table shares = detail::node_probabilities(mosaic, logits, contests);
  std::vector<Plane<float>> planes(static_cast<std::size_t>(logits.rows()));
  context.for_each(logits.rows(), [&](int label) {
    Plane<float>& plane = at(planes, label) = Plane<float>(mosaic.size());
    simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int node = 0; node < mosaic.count(); ++node) {
        const Contest contest = contests[node];
        const Floats share = shares[label][node];
        const float both = shares[contest.low()][node] + shares[contest.high()][node];
        const int side =
            static_cast<int>(label == contest.high()) - static_cast<int>(label == contest.low());
        detail::fill_node<N>(mosaic.spans(node), plane, [&](int x, int y) STROKECUT_KERNEL {
          if (side == 0) {
            return share;
          }
          const Floats own = Floats::load(&odds(x, y)) * static_cast<float>(side);
          return if_equal(own, 0.0F, share, simd::logistic(own) * both);
        });
      }
    });
  });
  return planes;
}

}  // namespace strokecut::fitted
