#pragma once

#include <optional>

#include "strokecut/core/compiled.hpp"
#include "strokecut/diffusion/diffuse.hpp"
#include "strokecut/diffusion/grid_walk.hpp"
#include "strokecut/prior/colour_prior.hpp"
#include "strokecut/prior/geodesic_prior.hpp"
#include "strokecut/segmenter.hpp"

namespace strokecut {

/// Probabilistic diffusion (Wang, Yang, Ji and Sun, 2018), for strokes of two labels or many. A
/// prior is estimated from the seeds, and diffused along the image's weak edges. The equation
/// numbers are the paper's; docs/diffusion.md says how we read it.
struct Diffusion {
  struct Options {
    Scale scale = {};
    /// Lightness against chroma. Below 1, shading splits an object less, but a grey edge is weaker
    /// too.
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

  static Prepared prepare(Canvas canvas, const Options& options, const Context& context = {});
  static Estimate run(const Prepared& prepared, const Prompt& prompt, const Options& options,
                      const Context& context = {});
  /// Solves, for each label that has corrections, which working pixels round them flip to it.
  static Estimate refine(const Prepared& prepared, const Prompt& prompt, const Options& options,
                         const Context& context = {});

 private:
  /// Algorithm 1, with the colours learnt from `examples`.
  static Estimate solve(const Prepared& image, const BytePlane& seeds, const BytePlane& examples,
                        int label_count, const Options& options, const Context& context);
};

}  // namespace strokecut

#if !defined(STROKECUT_COMPILED)
#include "strokecut/methods/diffusion.cpp"
#endif
