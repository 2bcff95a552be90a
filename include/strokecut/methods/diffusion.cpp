#include "strokecut/methods/diffusion.hpp"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "strokecut/diffusion/islands.hpp"
#include "strokecut/image/lab.hpp"
#include "strokecut/methods/diffusion/flip_problem.hpp"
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
  return prepare_lab(std::move(lab), options, context);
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
  // A large patch is shrunk, so that a correction costs a fraction of a first mask.
  const std::ptrdiff_t most_pixels = divide_up<std::ptrdiff_t>(options.scale.working_pixels, 8);
  Estimate estimate = detail::certain_of(prompt.previous, prompt.label_count, context);
  for (std::uint8_t label = 0; label < prompt.label_count; ++label) {
    if (!has_label(prompt.corrections, label)) {
      continue;
    }
    detail::FlipProblem patch =
        detail::patch_round(prompt, label, prepared.lab, prepared.contrast, most_pixels, context);
    const Prepared closer = prepare_lab(std::move(patch.lab), options, context);
    const Estimate flipped = solve(closer, patch.seeds, patch.seeds, 2, options, context);
    detail::apply_patch(patch.grid, flipped.probabilities[detail::flips], label, estimate);
    estimate.iterations += flipped.iterations;
    estimate.converged = estimate.converged && flipped.converged;
  }
  return estimate;
}

STROKECUT_DEFINE Diffusion::Prepared Diffusion::prepare_lab(ColourPlanes lab,
                                                            const Options& options,
                                                            const Context& context) {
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
