#pragma once

// From superpixels to working pixels: a multilayer perceptron classifies each pixel of the
// contested superpixels.

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "strokecut/method.hpp"
#include "strokecut/methods/fusion/candidates.hpp"
#include "strokecut/methods/fusion/model.hpp"
#include "strokecut/methods/fusion/pixel_features.hpp"

namespace strokecut::detail::fusion {

/// The perceptron, with its working memory. It takes a pack of pixels at a time, one in each lane.
class PixelClassifier {
 public:
  PixelClassifier(const Model& model, simd::Lanes lanes)
      : model_(model),
        lanes_(lanes),
        first_(model.pixel_first.outputs + 1, simd::pack_size),
        second_(model.pixel_second.outputs, simd::pack_size) {
    std::fill_n(first_[model.pixel_first.outputs], simd::pack_size, 1.0F);
  }

  /// Writes whole packs of logits for the first `count` columns of `features`, whose last row is
  /// ones.
  void score(const nn::Matrix& features, int count, float* out) {
    for (int i = 0; i < count; i += simd::pack_size) {
      hidden_layer(model_.pixel_first, {features[0] + i, features.columns()}, first_);
      hidden_layer(model_.pixel_second, first_, second_);
      output_layer(model_.pixel_out, out + i);
    }
  }

 private:
  /// The pixels are columns, so this computes ReLU(Wᵀx). The input's row of ones adds the bias.
  void hidden_layer(const nn::Dense& layer, nn::ConstView in, nn::View out) const {
    nn::multiply(layer.weights.transposed(), in, {layer.outputs, layer.inputs + 1, simd::pack_size},
                 nullptr, nn::Epilogue::relu, out, lanes_);
  }

  void output_layer(const nn::Dense& layer, float* out) const {
    simd::dispatch(lanes_, [&]<int N>() STROKECUT_KERNEL {
      simd::Floats<N> sum = *layer.bias();
      for (int unit = 0; unit < layer.inputs; ++unit) {
        sum += simd::Floats<N>::load(second_[unit]) * layer.weights[unit][0];
      }
      sum.store(out);
    });
  }

  const Model& model_;
  simd::Lanes lanes_;
  nn::Matrix first_, second_;
};

/// Each pixel's label, and its log odds of the higher candidate, which is 0 if it was not
/// contested.
struct PixelLabels {
  BytePlane labels;
  Plane<float> odds;
};

/// Labels the pixels, given each superpixel's logits and candidates.
struct PixelDecoder {
  const Scene& scene;
  const nn::Matrix& node_features;
  const Model& model;
  const Prompt& prompt;
  const SeedShares& shares;
  const nn::Matrix& logits;
  const Buffer<Candidates>& candidates;

  /// The pixels outside these `nodes` keep their previous labels.
  [[nodiscard]] PixelLabels decide(const std::vector<int>& nodes, const Context& context) const {
    PixelLabels pixels{prompt.previous.empty() ? IndexPlane(prompt.size()) : prompt.previous,
                       Plane<float>(prompt.size())};
    constexpr int grain = 32;
    context.share(divide_up(count_of(nodes), grain), [&](Context::Tasks& tasks) {
      PixelFeatures features(scene, node_features, prompt.object_logits, context.lanes);
      PixelClassifier classifier(model, context.lanes);
      while (const auto task = tasks.next()) {
        for (int i = *task * grain; i < smaller((*task + 1) * grain, count_of(nodes)); ++i) {
          if (candidates[at(nodes, i)].is_contested()) {
            score(at(nodes, i), features, classifier, pixels.odds);
          }
          label(at(nodes, i), pixels);
        }
      }
    });
    return pixels;
  }

 private:
  void score(int node, PixelFeatures& features, PixelClassifier& classifier,
             Plane<float>& odds) const {
    const Candidates pair = candidates[node];
    const float* high = logits[pair.high()];
    const float* low = logits[pair.low()];
    const nn::Matrix& matrix = features.of(
        node, [=](int other) { return high[other] - low[other]; }, shares.outlines[pair.high()],
        shares.outlines[pair.low()]);
    Buffer<float> scores(features.count());
    classifier.score(matrix, features.count(), scores.data());
    const float* next = scores.data();
    for (const Span& span : scene.nodes.spans(node)) {
      std::copy_n(next, span.end - span.begin, &odds(span.begin, span.y));
      next += span.end - span.begin;
    }
  }

  void label(int node, PixelLabels& pixels) const {
    const std::uint8_t low = candidates[node].low();
    const std::uint8_t high = candidates[node].high();
    for (const Span& span : scene.nodes.spans(node)) {
      const std::uint8_t* seeds = prompt.seeds.row(span.y);
      const float* odds = pixels.odds.row(span.y);
      std::uint8_t* labels = pixels.labels.row(span.y);
      for (int x = span.begin, end = span.end; x < end; ++x) {
        const std::uint8_t chosen = odds[x] > 0 ? high : low;
        labels[x] = seeds[x] == unmarked ? chosen : seeds[x];
      }
    }
  }
};

}  // namespace strokecut::detail::fusion
