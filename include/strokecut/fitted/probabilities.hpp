#pragma once

#include <cmath>
#include <vector>

#include "strokecut/fitted/contest.hpp"

namespace strokecut::fitted {

/// Each label's probability in each cell: the softmax of its superpixel's logits, with the share of
/// a contest's two labels divided by the cell's own `preference` where that is not 0.
inline std::vector<Plane<float>> probabilities(const Mosaic& mosaic, const Table& logits,
                                               const Buffer<Contest>& contests,
                                               const Plane<float>& preference,
                                               const Context& context = {}) {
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
  std::vector<Plane<float>> planes(static_cast<std::size_t>(logits.rows()));
  context.for_each(logits.rows(), [&](int label) {
    Plane<float>& plane = at(planes, label) = Plane<float>(mosaic.size());
    simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int node = 0; node < mosaic.count(); ++node) {
        const Contest contest = contests[node];
        const bool contested =
            contest.is_open() && (label == contest.low() || label == contest.high());
        const float both = shares[contest.low()][node] + shares[contest.high()][node];
        for (const Span& span : mosaic.spans(node)) {
          for (int x = span.begin; x < span.end; x += simd::pack_size) {
            Floats value = shares[label][node];
            if (contested) {
              const Floats odds = Floats::load(&preference(x, span.y));
              const Floats share = simd::logistic(label == contest.high() ? odds : -odds);
              value = if_equal(odds, 0.0F, value, share * both);
            }
            float* cells = &plane(x, span.y);
            if_less(Floats::iota(), static_cast<float>(span.end - x), value, Floats::load(cells))
                .store(cells);
          }
        }
      }
    });
  });
  return planes;
}

}  // namespace strokecut::fitted
