#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "strokecut/diffusion/diffuse.hpp"
#include "strokecut/diffusion/grid_walk.hpp"
#include "strokecut/diffusion/islands.hpp"
#include "strokecut/image/lab.hpp"
#include "strokecut/method.hpp"
#include "strokecut/methods/diffusion/flip_problem.hpp"
#include "strokecut/prior/colour_prior.hpp"
#include "strokecut/prior/geodesic_prior.hpp"
#include "strokecut/prior/paired_prior.hpp"
#include "strokecut/prompt/guess_seeds.hpp"
#include "strokecut/segmenter.hpp"

namespace strokecut {

/// Probabilistic diffusion (Wang, Yang, Ji and Sun, 2018), for strokes of two labels or many. A
/// prior is estimated from the seeds, and diffused along the image's weak edges. The equation
/// numbers are the paper's; docs/diffusion.md says how we read it.
struct Diffusion {
  struct Options {
    Scale scale = {};
    /// Lightness against chroma. Below 1, shading parts an object less, and so does a grey edge.
    float lightness_weight = 0.7F;
    /// The neighbours that diffusion reaches. Eight take longer, and let it pass between diagonal
    /// pixels.
    Neighbourhood neighbourhood = Neighbourhood::four;
    ColourPriorOptions colour = {};
    /// Weighs the prior by the distance from the seeds. Without it, sparse strokes claim like
    /// colours all over the image.
    std::optional<GeodesicPriorOptions> geodesic = GeodesicPriorOptions{};
    /// What a geodesic step costs where nothing changes; the mean change of colour costs 1. More
    /// keeps strokes and corrections closer to where they were drawn.
    float step_cost = 0.5F;
    /// The paired distances of the paper. They take time, and add little to the geodesic prior.
    bool paired = false;
    DiffusionOptions diffusion = {};
    /// For one object on a background, drops its pieces that hold no seed. Most are stray; turn it
    /// off to find like objects from a stroke on one.
    bool connected = true;
    /// For one object, learns the colours again from the first answer, and solves once more. It
    /// nearly doubles the time, and finds parts of the object whose colours no stroke touched.
    bool relearn_colours = true;

    /// The closest working reading of the paper.
    static Options paper() {
      return {.scale = Scale::exact(),
              .lightness_weight = 1,
              .colour = {.clusters = 4,
                         .likelihood = ColourLikelihood::nearest_centre,
                         .samples = max_pixels,
                         .smooth = false},
              .geodesic = std::nullopt,
              .paired = true,
              .diffusion = {.alpha = 0.2F, .prior_gain = 1e-6F, .tolerance = std::nullopt},
              .connected = false,
              .relearn_colours = false};
    }
  };

  struct Prepared {
    ColourPlanes lab;    ///< Lab / 100, with the lightness weighted.
    GridWalk walk;       ///< W and Q.
    GridEdges contrast;  ///< What geodesic paths pay to cross edges.
  };

  static Prepared prepare(Canvas canvas, const Options& options, const Context& context = {}) {
    require(is_finite(options.lightness_weight), "lightness_weight must be finite");
    ColourPlanes lab = to_lab(std::move(canvas.rgb), context);
    for_each_pack(lab.size().area(), context,
                  [lightness = lab.channels[0].data(),
                   weight = options.lightness_weight]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
                    (simd::Floats<N>::load(lightness + i) * weight).store(lightness + i);
                  });
    return prepare_lab(std::move(lab), options, context);
  }

  static Estimate run(const Prepared& prepared, const Prompt& prompt, const Options& options,
                      const Context& context = {}) {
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

  /// Solves, for each label that has corrections, which cells round them flip to it.
  static Estimate refine(const Prepared& prepared, const Prompt& prompt, const Options& options,
                         const Context& context = {}) {
    // A large patch is shrunk, so that a correction costs a fraction of a first mask.
    const std::ptrdiff_t most_cells = divide_up<std::ptrdiff_t>(options.scale.working_pixels, 8);
    Estimate estimate = detail::certain_of(prompt.previous, prompt.label_count, context);
    for (std::uint8_t label = 0; label < prompt.label_count; ++label) {
      if (!has_label(prompt.corrections, label)) {
        continue;
      }
      detail::FlipProblem patch =
          detail::patch_round(prompt, label, prepared.lab, prepared.contrast, most_cells, context);
      const Prepared closer = prepare_lab(std::move(patch.lab), options, context);
      const Estimate flipped = solve(closer, patch.seeds, patch.seeds, 2, options, context);
      detail::apply_patch(patch.grid, flipped.probabilities[detail::flips], label, estimate);
      estimate.iterations += flipped.iterations;
      estimate.converged = estimate.converged && flipped.converged;
    }
    return estimate;
  }

 private:
  static Prepared prepare_lab(ColourPlanes lab, const Options& options, const Context& context) {
    constexpr float least_weight = 1e-6F;  // Or a pixel unlike all its neighbours has none.
    GridEdges squared = squared_differences(lab.channels, options.neighbourhood, context);
    const float beta = contrast_beta(squared, context);                                  // Eq. 2
    GridWalk walk(gaussian_weights(std::move(squared), beta, 1, least_weight, context),  // Eq. 1
                  context);
    GridEdges contrast =
        contrast_costs(squared_differences(lab.channels, Neighbourhood::eight, context),
                       options.step_cost, context);
    return {std::move(lab), std::move(walk), std::move(contrast)};
  }

  /// Algorithm 1, with the colours learnt from `examples`.
  static Estimate solve(const Prepared& image, const BytePlane& seeds, const BytePlane& examples,
                        int label_count, const Options& options, const Context& context) {
    context.begin_stage("prior", 0.3);
    LabelPlanes prior =
        colour_prior(image.lab, examples, label_count, options.colour, context);  // Eq. 7
    if (options.geodesic) {
      prior = geodesic_prior(std::move(prior), image.contrast, seeds, *options.geodesic, context);
    }
    if (options.paired) {
      const GridEdges similarity =
          paired_similarity(image.walk.weights(), prior, context);  // Eq. 9
      prior = paired_prior(std::move(prior), similarity, context);  // Eq. 17, 18
    }
    context.begin_stage("diffusion", 0.6);
    return diffuse(image.walk, std::move(prior), seeds, options.diffusion, context);  // Eq. 27
  }
};

}  // namespace strokecut
