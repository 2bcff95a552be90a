#pragma once

// Which pixels a correction means. People click in the middle of what is wrong, so a seed deep in a
// wrong area means a large patch, and one beside the boundary a small one. Every distance here is
// therefore measured in units of that depth.

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "strokecut/core/runs.hpp"
#include "strokecut/method.hpp"
#include "strokecut/prior/colour_prior.hpp"
#include "strokecut/prior/geodesic.hpp"

namespace strokecut::detail {

/// The edges between the pixels of `window`.
inline GridEdges edges_within(const GridEdges& edges, Rect window) {
  GridEdges part;
  for (int d = 0; d < edges.directions(); ++d) {
    part.along.push_back(at(edges.along, d).crop(window));
    part.clear_border(d);
  }
  return part;
}

/// Each pixel's distance in pixels from those that carry `label`, or the sum of the sides if none
/// does.
inline Plane<float> depths_outside(const BytePlane& labels, std::uint8_t label,
                                   const Context& context) {
  GridEdges steps;
  for (const float length : step_lengths) {
    steps.along.emplace_back(labels.size(), length);
  }
  Plane<float> depths = geodesic_distance(steps, labels, label, 1, context);
  const auto limited = [most = static_cast<float>(labels.width() + labels.height())](
                           const auto& depth) STROKECUT_KERNEL { return smaller(depth, most); };
  map_pixels(depths, limited, context.serial(), depths);
  return depths;
}

struct FlipPrior {
  Rect window;            ///< No pixel outside it flips.
  Plane<float> log_odds;  ///< That a pixel of the window takes the corrections' label.
};

/// For the corrections of `label`, of which there must be one. `contrast` is from contrast_costs(),
/// and at a geodesic distance of `reach_per_depth` times their depth, nearness counts for nothing.
inline FlipPrior flip_prior(const ColourPlanes& lab, const GridEdges& contrast,
                            const Prompt& prompt, std::uint8_t label, float reach_per_depth,
                            const Context& context) {
  const Plane<float> depths = depths_outside(prompt.previous, label, context);
  Rect bounds;
  double total = 0;
  double area = 0;
  for (int y = 0; y < depths.height(); ++y) {
    for (const Run run : runs_of(prompt.corrections.row(y), 0, depths.width())) {
      if (run.value == label) {
        bounds = hull(bounds, Rect::from_edges(run.begin, y, run.end, y + 1));
        total = std::accumulate(depths.row(y) + run.begin, depths.row(y) + run.end, total);
        area += run.length();
      }
    }
  }
  const float depth = larger(static_cast<float>(total / area), 1.0F);
  const float reach = reach_per_depth * depth;
  const Rect window =
      intersection(bounds.grown(static_cast<int>(5 * depth) + 4), Rect::of(depths.size()));

  const GridEdges costs = edges_within(contrast, window);
  const Plane<float> to_correction =
      geodesic_distance(costs, prompt.corrections.crop(window), label, 2, context);
  Plane<float> to_rival(window.size());
  const auto rival = [own = static_cast<float>(label)](const auto& seed) STROKECUT_KERNEL {
    return if_equal(seed, unmarked, unreached, if_equal(seed, own, unreached, 0.0F));
  };
  map_pixels(to_rival, rival, context.serial(), prompt.seeds.crop(window));
  relax_distances(to_rival, costs, 1, context);

  // Three kinds of colour: of distant pixels, of those by the corrections, and of their label.
  enum Example : std::uint8_t { distant, close, labelled };
  const auto example = [reach, own = static_cast<float>(label)](
                           const auto& distance, const auto& previous) STROKECUT_KERNEL {
    const auto if_not_close = if_less(0.6F * reach, distance, distant, unmarked);
    return if_equal(previous, own, labelled, if_less(distance, 0.3F * reach, close, if_not_close));
  };
  BytePlane examples(window.size());
  map_pixels(examples, example, context.serial(), to_correction, prompt.previous.crop(window));
  ColourPlanes colours;
  std::transform(lab.channels.begin(), lab.channels.end(), colours.channels.begin(),
                 [window](const Plane<float>& channel) { return channel.crop(window); });
  const LabelPlanes likelihoods = colour_prior(
      colours, examples, 3, {.clusters = 4, .samples = 128, .smooth = false}, context.serial());

  const auto log_odds = [=](const auto& own, const auto& other, const auto& deep,
                            const auto& if_distant, const auto& if_close,
                            const auto& if_labelled) STROKECUT_KERNEL {
    const auto against_distant = [&](const auto& likelihood) STROKECUT_KERNEL {
      return simd::clamp(simd::log((likelihood + 1e-9F) / (if_distant + 1e-9F)), -2, 2);
    };
    const float least = 0.05F * reach;
    const auto nearness = simd::log((smaller(other, reach) + least) / (own + least));
    // A patch along the boundary is about twice as deep as its middle.
    const auto too_deep = larger(deep * (1 / depth) - 1.5F, 0.0F);
    return nearness * 6.0F + against_distant(if_close) * 2.0F + against_distant(if_labelled) -
           too_deep * 4.0F;
  };
  FlipPrior prior{window, Plane<float>(window.size())};
  map_pixels(prior.log_odds, log_odds, context.serial(), to_correction, to_rival,
             depths.crop(window), likelihoods[distant], likelihoods[close], likelihoods[labelled]);
  return prior;
}

}  // namespace strokecut::detail
