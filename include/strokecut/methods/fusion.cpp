#include "strokecut/methods/fusion.hpp"

#include <memory>
#include <utility>

#include "strokecut/methods/fusion/colour_logits.hpp"
#include "strokecut/methods/fusion/edge_features.hpp"
#include "strokecut/methods/fusion/graph_network.hpp"
#include "strokecut/methods/fusion/pixel_decoder.hpp"
#include "strokecut/methods/fusion/probabilities.hpp"
#include "strokecut/methods/fusion/texture.hpp"

namespace strokecut {
namespace detail::fusion {

struct PreparedScene : Scene {
  using Scene::Scene;

  nn::Matrix node_features;
  GraphNetwork network;
};

/// A row of node logits for each label, from a pass of the network for that label against the
/// rest. The background needs no pass: its logit is 0. Without a background, the difference of
/// two labels' logits counts the same evidence twice, so they are halved.
inline nn::Matrix label_logits(const Model& model, const PreparedScene& scene, const Prompt& prompt,
                               const SeedShares& shares, const Context& context) {
  const int count = scene.nodes.count();
  const PromptFeatures prompt_features(scene, prompt, shares, context.lanes);
  context.begin_stage("diffusion", 0.5);
  nn::Matrix logits(prompt.label_count, count);
  // In a correction this favours the previous label, so a large patch changes only on clear
  // evidence.
  constexpr float head_start = 0.75F;
  // From marks alone, the graph network tends to spread past the object that was located.
  const float located_share = prompt.region ? 0.0F : 1.0F;
  const int first = prompt.has_background ? 1 : 0;
  const float gain = prompt.has_background ? 1.0F : 0.5F;
  context.for_each(prompt.label_count - first, [&](int pass) {
    const int label = first + pass;
    const auto features = prompt_features.of(label);
    const float* previous = features[prompt_feature::previous];
    const float* located = features[prompt_feature::object_logit];  // A quarter of the logit.
    const Buffer<float> own = scene.is_sliver()
                                  ? colour_logits(scene.node_features, shares, label, count)
                                  : scene.network.logits(model, scene.colours, features, context);
    for (int node = 0; node < count; ++node) {
      logits[label][node] =
          gain * (own[node] + head_start * previous[node] + located_share * located[node]);
    }
  });
  if (prompt.has_background && prompt.previous.empty() && !has_label(prompt.seeds, 1)) {
    insist_on_object(shares, count, logits[1]);
  }
  return logits;
}

}  // namespace detail::fusion

STROKECUT_DEFINE const Superpixels& Fusion::Prepared::superpixels() const {
  return scene->superpixels;
}

STROKECUT_DEFINE Fusion::Prepared Fusion::prepare(Canvas canvas, const Options& options,
                                                  const Context& context) {
  namespace fusion = detail::fusion;
  context.begin_stage("superpixels", 0.1);
  const auto shared =
      std::make_shared<fusion::PreparedScene>(std::move(canvas.rgb), options.superpixels, context);
  fusion::PreparedScene& scene = *shared;
  if (scene.is_sliver()) {
    scene.node_features = fusion::node_features(scene, context);
    return {shared};
  }

  context.begin_stage("features", 0.25);
  const fusion::Model& model = options.weights.model();
  detail::nn::Matrix edge_features;
  detail::nn::Matrix texture;
  Elimination order;
  const auto describe = [&] {
    scene.node_features = fusion::node_features(scene, context);
    edge_features = fusion::edge_features(scene, scene.node_features, context);
  };
  const auto convolve = [&] {
    texture = fusion::texture_features(model, scene.lab, scene.superpixels, scene.nodes, context);
  };
  context.together({describe, convolve, [&] {
                      order = {scene.nodes.graph, scene.nodes.centres()};
                    }});

  context.begin_stage("factorise", 0.4);
  fusion::Encoding encoding = fusion::encode(model, scene.node_features, texture, context);
  scene.network = {model,         scene.nodes, std::move(order), std::move(encoding),
                   edge_features, context};
  return {shared};
}

STROKECUT_DEFINE Estimate Fusion::run(const Prepared& prepared, const Prompt& prompt,
                                      const Options& options, const Context& context) {
  namespace fusion = detail::fusion;
  const fusion::PreparedScene& scene = *prepared.scene;
  const fusion::Model& model = options.weights.model();
  const fusion::SeedShares shares(scene, prompt);
  const auto logits = fusion::label_logits(model, scene, prompt, shares, context);

  context.begin_stage("pixels", 0.6);
  const auto candidates = fusion::candidate_labels(scene.nodes, logits, shares.seeded);
  const fusion::PixelDecoder decoder{scene,  scene.node_features, model, prompt, shares,
                                     logits, candidates};
  auto [labels, odds] = decoder.decide(
      fusion::nodes_to_decide(scene.nodes, prompt, shares, logits, candidates), context);

  context.begin_stage("probabilities", 0.75);
  return {std::move(labels), fusion::probabilities(scene.nodes, logits, candidates, odds, context),
          fusion::round_count};
}

}  // namespace strokecut
