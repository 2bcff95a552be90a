#pragma once

// From superpixels to cells: a perceptron scores each cell of the superpixels on a boundary, and a
// minimum cut smooths its verdicts.

#include <algorithm>
#include <cstdint>

#include "strokecut/core/method.hpp"
#include "strokecut/fitted/contest.hpp"
#include "strokecut/fitted/pixel_cues.hpp"
#include "strokecut/fitted/weights.hpp"
#include "strokecut/scale/polish.hpp"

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

/// Decides the cells of the superpixels, given each one's logits and contest.
class PixelStage {
 public:
  PixelStage(const Scene& scene, const Table& node_cues, const Weights& weights,
             const Prompt& prompt, const SeedCensus& census, const Table& logits)
      : scene_(scene),
        node_cues_(node_cues),
        weights_(weights),
        prompt_(prompt),
        census_(census),
        logits_(logits),
        band_{prompt.previous.empty() ? BytePlane(prompt.size()) : prompt.previous, {}},
        preference_(prompt.size()) {
    band_.high = band_.low;
  }

  /// The cells of the other superpixels than `nodes` keep their previous labels.
  BytePlane decide(const std::vector<int>& nodes, const Buffer<Contest>& contests,
                   const Context& context) {
    constexpr int nodes_per_task = 128;
    context.for_ranges(count_of(nodes), nodes_per_task, [&](int begin, int end) {
      PixelCues cues(scene_, node_cues_, context.lanes);
      PixelScorer scorer(weights_, context.lanes);
      for (int i = begin; i < end; ++i) {
        open(at(nodes, i), contests[at(nodes, i)], cues, scorer);
      }
    });
    context.begin_stage("cut", 0.7);
    BytePlane labels = band_.low;
    const Rect all = Rect::of(labels.size());
    for_each_tile(all, context, [&](Rect tile, GridCut& solver) {
      constexpr int halo = 3;
      const Rect open = band_.open_bounds(tile);
      if (!open.empty()) {
        const Rect near = intersection(open.grown(halo), all);
        const BytePlane cut =
            cut_band(band_.crop(near), preference_.crop(near), scene_.lab.crop(near),
                     {TUNE("fg", 1.0F), TUNE("ff", 0.1F)}, solver, context.serial());
        labels.paste(cut, open.relative_to(near.corner()), open.corner());
      }
    });
    return labels;
  }

  /// Each cell's log odds of its contest's high label; 0 where there was no contest.
  [[nodiscard]] const Plane<float>& preference() const { return preference_; }

 private:
  void open(int node, Contest contest, PixelCues& cues, PixelScorer& scorer) {
    Buffer<float> scores;
    if (contest.is_open()) {
      const float* high = logits_[contest.high()];
      const float* low = logits_[contest.low()];
      const Table& table = cues.of(
          node, [=](int other) { return high[other] - low[other]; },
          census_.outlines[contest.high()], census_.outlines[contest.low()]);
      scores = Buffer<float>(cues.count());
      scorer.score(table, cues.count(), scores.data());
    }
    const float sure = TUNE("sure", 3.0F);
    const float* score = scores.data();
    for (const Span& span : scene_.mosaic.spans(node)) {
      const std::uint8_t* seeds = prompt_.seeds.row(span.y);
      std::uint8_t* lows = band_.low.row(span.y);
      std::uint8_t* highs = band_.high.row(span.y);
      float* preferences = preference_.row(span.y);
      for (int x = span.begin; x < span.end; ++x) {
        std::uint8_t low = contest.low();
        std::uint8_t high = contest.high();
        if (score != nullptr) {
          const float value = preferences[x] = *score++;
          low = value > sure ? contest.high() : low;
          high = value < -sure ? contest.low() : high;
        }
        lows[x] = seeds[x] == unmarked ? low : seeds[x];
        highs[x] = seeds[x] == unmarked ? high : seeds[x];
      }
    }
  }

  const Scene& scene_;
  const Table& node_cues_;
  const Weights& weights_;
  const Prompt& prompt_;
  const SeedCensus& census_;
  const Table& logits_;
  Band band_;
  Plane<float> preference_;
};

}  // namespace strokecut::fitted
