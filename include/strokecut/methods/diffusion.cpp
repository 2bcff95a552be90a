#include "strokecut/methods/diffusion.hpp"

#include <cstdint>
#include <utility>

#include "strokecut/diffusion/islands.hpp"
#include "strokecut/image/lab.hpp"
#include "strokecut/methods/diffusion/flip_problem.hpp"
#include "strokecut/prior/flip_prior.hpp"
#include "strokecut/prior/paired_prior.hpp"
#include "strokecut/prompt/guess_seeds.hpp"

namespace strokecut {

STROKECUT_DEFINE Diffusion::Prepared Diffusion::prepare(Canvas canvas, const Options& options,
                                                        const Context& context) {
  require(is_finite(options.lightness_weight), "lightness_weight must be finite");
  ColourPlanes lab = to_lab(std::move(canvas.rgb), context);
  const auto weighted = [weight = options.lightness_weight](const auto& lightness)
                            STROKECUT_KERNEL { return lightness * weight; };
  detail::map_pixels(lab.channels[0], weighted, context, lab.channels[0]);
  // Without a floor, all the weights of a pixel unlike its neighbours would underflow.
  constexpr float least_weight = 1e-6F;
  GridEdges squared = squared_differences(lab.channels, options.neighbourhood, context);
  const float beta = contrast_beta(squared, context);                                  // Eq. 2
  GridWalk walk(gaussian_weights(std::move(squared), beta, 1, least_weight, context),  // Eq. 1
                context);
  GridEdges contrast = contrast_costs(
      squared_differences(lab.channels, Neighbourhood::eight, context), options.step_cost, context);
  return {std::move(lab), std::move(walk), std::move(contrast)};
}

STROKECUT_DEFINE Estimate Diffusion::run(const Prepared& prepared, const Prompt& prompt,
                                         const Options& options, const Context& context) {
  context.begin_stage("prior", 0.3);
  const BytePlane seeds = guess_seeds(prepared.lab, prepared.contrast, prompt, context);
  const bool is_one_object = prompt.has_background && prompt.label_count == 2;
  const auto solve_with_colours_of = [&](const BytePlane& examples) {
    Estimate estimate = solve(prepared, seeds, examples, prompt.label_count, options, context);
    if (is_one_object && options.connected) {
      drop_islands(estimate, seeds);
    }
    return estimate;
  };
  Estimate estimate = solve_with_colours_of(seeds);
  if (is_one_object && options.relearn_colours) {
    const int first_iterations = estimate.iterations;
    estimate.probabilities.clear();
    estimate = solve_with_colours_of(estimate.labels);
    estimate.iterations += first_iterations;
  }
  return estimate;
}

STROKECUT_DEFINE Estimate Diffusion::refine(const Prepared& prepared, const Prompt& prompt,
                                            const Options& options, const Context& context) {
  constexpr float reach_per_depth = 1.5F;  // Three depths on flat ground, at the default step_cost.
  Estimate estimate = detail::certain_of(prompt.previous, prompt.label_count, context);
  for (std::uint8_t label = 0; label < prompt.label_count; ++label) {
    if (!has_label(prompt.corrections, label)) {
      continue;
    }
    auto [window, log_odds] = detail::flip_prior(prepared.lab, prepared.contrast, prompt, label,
                                                 reach_per_depth, context);
    LabelPlanes prior = {Plane<float>(window.size()), std::move(log_odds)};
    softmax(prior, context);
    const GridWalk walk(detail::edges_within(prepared.walk.weights(), window), context);
    const Estimate flipped =
        diffuse(walk, std::move(prior), detail::flip_seeds(prompt, label, window),
                options.diffusion, context);
    detail::apply_patch(window, flipped.probabilities[detail::flips], label, estimate);
    estimate.iterations += flipped.iterations;
    estimate.converged = estimate.converged && flipped.converged;
  }
  return estimate;
}

STROKECUT_DEFINE Estimate Diffusion::solve(const Prepared& image, const BytePlane& seeds,
                                           const BytePlane& examples, int label_count,
                                           const Options& options, const Context& context) {
  context.begin_stage("prior", 0.3);
  LabelPlanes prior =
      colour_prior(image.lab, examples, label_count, options.colour, context);  // Eq. 7
  if (options.geodesic) {
    prior = geodesic_prior(std::move(prior), image.contrast, seeds, *options.geodesic, context);
  }
  if (options.paired) {
    const GridEdges similarity = paired_similarity(image.walk.weights(), prior, context);  // Eq. 9
    prior = paired_prior(std::move(prior), similarity, context);  // Eq. 17, 18
  }
  context.begin_stage("diffusion", 0.6);
  return diffuse(image.walk, std::move(prior), seeds, options.diffusion, context);  // Eq. 27
}

}  // namespace strokecut
