#pragma once

#include <vector>

#include "strokecut/methods/fusion/candidates.hpp"
#include "strokecut/nn/softmax.hpp"

namespace strokecut::detail::fusion {

/// Fills a node's pixels with the packs that `value_at(x, y)` gives.
template <int N, class ValueAt>
STROKECUT_INLINE void fill_node(std::span<const Span> spans, Plane<float>& plane,
                                const ValueAt& value_at) {
  using Floats = simd::Floats<N>;
  for (const Span& span : spans) {
    for (int x = span.begin; x < span.end; x += simd::pack_size) {
      float* pixels = &plane(x, span.y);
      if_less(Floats::iota(), static_cast<float>(span.end - x), value_at(x, span.y),
              Floats::load(pixels))
          .store(pixels);
    }
  }
}

/// Each label's probability at each pixel, which is the softmax of its superpixel's logits. Where a
/// pixel has `odds` of its own, they divide the two candidates' joint probability.
inline std::vector<Plane<float>> probabilities(const Nodes& nodes, const nn::Matrix& logits,
                                               const Buffer<Candidates>& candidates,
                                               const Plane<float>& odds,
                                               const Context& context = {}) {
  nn::Matrix shares = logits;
  simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
    for (int node = 0; node < nodes.count(); node += simd::pack_size) {
      nn::softmax<N, nn::Softmax::per_lane>(shares.rows(),
                                            [&](int label) { return shares[label] + node; });
    }
  });
  std::vector<Plane<float>> planes(static_cast<std::size_t>(logits.rows()));
  context.for_each(logits.rows(), [&](int label) {
    Plane<float>& plane = at(planes, label) = Plane<float>(nodes.size());
    simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int node = 0; node < nodes.count(); ++node) {
        const Candidates pair = candidates[node];
        const Floats share = shares[label][node];
        const float both = shares[pair.low()][node] + shares[pair.high()][node];
        const int side =
            static_cast<int>(label == pair.high()) - static_cast<int>(label == pair.low());
        fill_node<N>(nodes.spans(node), plane, [&](int x, int y) STROKECUT_KERNEL {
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

}  // namespace strokecut::detail::fusion
