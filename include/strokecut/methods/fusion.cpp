#include "strokecut/methods/fusion.hpp"

#include <memory>
#include <utility>

#include "strokecut/methods/fusion/colour_logits.hpp"
#include "strokecut/methods/fusion/edge_cues.hpp"
#include "strokecut/methods/fusion/network.hpp"
#include "strokecut/methods/fusion/pixel_stage.hpp"
#include "strokecut/methods/fusion/probabilities.hpp"
#include "strokecut/methods/fusion/texture.hpp"

namespace strokecut {
namespace detail {

struct FusionScene : fitted::Scene {
  fitted::Table node_cues = {};
  fitted::Network network = {};
};

/// A row for each label. The model weighs one label against the rest. The background needs no
/// turn of its own, since it is what no object claims; without one, every contest is counted from
/// both sides, and so is halved.
inline fitted::Table label_logits(const FusionScene& scene, const Prompt& prompt,
                                  const fitted::SeedCensus& census, const Context& context) {
  const fitted::PromptCues cues(scene, prompt, census, context.lanes);
  context.begin_stage("diffusion", 0.5);
  fitted::Table logits(prompt.label_count, scene.mosaic.count());
  // In a correction, a large patch is to change only on clear evidence.
  constexpr float head_start = 0.75F;
  const int first = prompt.has_background ? 1 : 0;
  const float gain = prompt.has_background ? 1.0F : 0.5F;
  context.for_each(prompt.label_count - first, [&](int turn) {
    const int label = first + turn;
    const fitted::Table table = cues.of(label);
    const Buffer<float> own =
        scene.is_sliver()
            ? fitted::colour_logits(scene.node_cues, census, label, scene.mosaic.count())
            : scene.network.logits(scene.colours, table, context);
    for (int node = 0; node < scene.mosaic.count(); ++node) {
      logits[label][node] =
          gain * (own[node] + head_start * table[fitted::prompt_cue::previous][node]);
    }
  });
  if (prompt.has_background && prompt.previous.empty() && !has_label(prompt.seeds, 1)) {
    fitted::insist_on_object(census, scene.mosaic.count(), logits[1]);
  }
  return logits;
}

}  // namespace detail

STROKECUT_DEFINE const Superpixels& Fusion::Prepared::superpixels() const {
  return scene->superpixels;
}

STROKECUT_DEFINE Fusion::Prepared Fusion::prepare(Canvas canvas, const Options& options,
                                                  const Context& context) {
  context.begin_stage("superpixels", 0.1);
  const auto shared = std::make_shared<detail::FusionScene>(
      detail::FusionScene{{std::move(canvas.rgb), options.superpixels, context}});
  detail::FusionScene& scene = *shared;
  if (scene.is_sliver()) {
    scene.node_cues = fitted::node_cues(scene, context);
    return {shared};
  }
  context.begin_stage("cues", 0.25);
  fitted::Table edge_cues;
  fitted::Table texture;
  Elimination order;
  context.together({[&] {
                      scene.node_cues = fitted::node_cues(scene, context);
                      edge_cues = fitted::edge_cues(scene, scene.node_cues, context);
                    },
                    [&] {
                      texture = fitted::texture(options.weights, scene.lab, scene.superpixels,
                                                scene.mosaic, context);
                    },
                    [&] { order = Elimination(scene.mosaic.graph, scene.mosaic.places()); }});
  context.begin_stage("factorise", 0.4);
  scene.network = fitted::Network(options.weights, scene.mosaic, std::move(order),
                                  {scene.node_cues, texture, edge_cues}, context);
  return {shared};
}

STROKECUT_DEFINE Estimate Fusion::run(const Prepared& prepared, const Prompt& prompt,
                                      const Options& options, const Context& context) {
  const detail::FusionScene& scene = *prepared.scene;
  const fitted::SeedCensus census(scene, prompt);
  const fitted::Table logits = detail::label_logits(scene, prompt, census, context);
  context.begin_stage("pixels", 0.6);
  const auto contests = fitted::contests(scene.mosaic, logits, census.seeded);
  const fitted::PixelStage stage{scene,  scene.node_cues, options.weights, prompt,
                                 census, logits,          contests};
  auto [labels, odds] =
      stage.decide(fitted::nodes_to_decide(scene.mosaic, prompt, census, contests), context);
  context.begin_stage("probabilities", 0.75);
  return {std::move(labels), fitted::probabilities(scene.mosaic, logits, contests, odds, context),
          fitted::layer::rounds};
}

}  // namespace strokecut
