#pragma once

// From superpixels to cells: a perceptron scores each cell of the superpixels on a boundary.

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "strokecut/method.hpp"
#include "strokecut/methods/fusion/contest.hpp"
#include "strokecut/methods/fusion/pixel_cues.hpp"
#include "strokecut/methods/fusion/weights.hpp"
#include "strokecut/nn/multiply.hpp"

namespace strokecut::fitted {

/// The pixel perceptron, with its working memory.
class PixelScorer {
 public:
  PixelScorer(const Weights& weights, simd::Lanes lanes)
      : weights_(weights),
        lanes_(lanes),
        first_(layer::pixel_first.outputs + 1, simd::pack_size),
        second_(layer::pixel_second.outputs, simd::pack_size) {
    std::fill_n(first_[layer::pixel_first.outputs], simd::pack_size, 1.0F);
  }

  /// Logits for the first `count` columns of `cues`, whose last row is ones. `out` takes whole
  /// packs.
  void score(const Table& cues, int count, float* out) {
    for (int i = 0; i < count; i += simd::pack_size) {
      apply(layer::pixel_first, {cues[0] + i, cues.columns()}, first_);
      apply(layer::pixel_second, first_.read(), second_);
      multiply_row(out + i);
    }
  }

 private:
  /// Pixels lie along the lanes, so the layer's matrix is the left factor, biases included.
  void apply(Layer layer, Operand in, Table& out) const {
    multiply({weights_.matrix(layer), 1, layer.outputs}, in,
             {layer.outputs, layer.inputs + 1, simd::pack_size}, nullptr, Finish::rectify,
             out.write(), lanes_);
  }

  void multiply_row(float* out) const {
    simd::dispatch(lanes_, [&]<int N>() STROKECUT_KERNEL {
      simd::Floats<N> sum = *weights_.biases(layer::pixel_out);
      for (int unit = 0; unit < layer::pixel_out.inputs; ++unit) {
        sum += simd::Floats<N>::load(second_[unit]) * weights_.matrix(layer::pixel_out)[unit];
      }
      sum.store(out);
    });
  }

  const Weights& weights_;
  simd::Lanes lanes_;
  Table first_, second_;
};

/// Cells' labels, and each one's log odds of its contest's high label; 0 if it had no contest.
struct Verdicts {
  BytePlane labels;
  Plane<float> odds;
};

/// Decides cells, given each superpixel's logits and contest.
struct PixelStage {
  const Scene& scene;
  const Table& node_cues;
  const Weights& weights;
  const Prompt& prompt;
  const SeedCensus& census;
  const Table& logits;
  const Buffer<Contest>& contests;

  /// The cells of other superpixels than `nodes` keep their previous labels.
  [[nodiscard]] Verdicts decide(const std::vector<int>& nodes, const Context& context) const {
    Verdicts verdicts{prompt.previous.empty() ? BytePlane(prompt.size()) : prompt.previous,
                      Plane<float>(prompt.size())};
    constexpr int grain = 32;
    context.share(divide_up(count_of(nodes), grain), [&](Context::Tasks& tasks) {
      PixelCues cues(scene, node_cues, context.lanes);
      PixelScorer scorer(weights, context.lanes);
      while (const auto task = tasks.next()) {
        for (int i = *task * grain; i < smaller((*task + 1) * grain, count_of(nodes)); ++i) {
          if (contests[at(nodes, i)].is_open()) {
            score(at(nodes, i), cues, scorer, verdicts.odds);
          }
          label(at(nodes, i), verdicts);
        }
      }
    });
    return verdicts;
  }

 private:
  void score(int node, PixelCues& cues, PixelScorer& scorer, Plane<float>& odds) const {
    const Contest contest = contests[node];
    const float* high = logits[contest.high()];
    const float* low = logits[contest.low()];
    const Table& table = cues.of(
        node, [=](int other) { return high[other] - low[other]; }, census.outlines[contest.high()],
        census.outlines[contest.low()]);
    Buffer<float> scores(cues.count());
    scorer.score(table, cues.count(), scores.data());
    const float* next = scores.data();
    for (const Span& span : scene.mosaic.spans(node)) {
      std::copy_n(next, span.end - span.begin, &odds(span.begin, span.y));
      next += span.end - span.begin;
    }
  }

  void label(int node, Verdicts& verdicts) const {
    const std::uint8_t low = contests[node].low();
    const std::uint8_t high = contests[node].high();
    for (const Span& span : scene.mosaic.spans(node)) {
      const std::uint8_t* seeds = prompt.seeds.row(span.y);
      const float* odds = verdicts.odds.row(span.y);
      std::uint8_t* labels = verdicts.labels.row(span.y);
      for (int x = span.begin, end = span.end; x < end; ++x) {
        const std::uint8_t chosen = odds[x] > 0 ? high : low;
        labels[x] = seeds[x] == unmarked ? chosen : seeds[x];
      }
    }
  }
};

}  // namespace strokecut::fitted
