#pragma once

#include <optional>
#include <string>

#include "strokecut/clustering/gaussian_mixture.hpp"
#include "strokecut/core/limits.hpp"
#include "strokecut/method.hpp"
#include "strokecut/superpixel/superpixels.hpp"

namespace strokecut {
namespace detail {

inline void check_option(const char* name, double value, double least) {
  if (!is_finite(static_cast<float>(value)) || value < least) {
    throw Error(std::string("the option ") + name + " must be at least " + std::to_string(least) +
                ", not " + std::to_string(value));
  }
}

}  // namespace detail

/// The options that GrabCut and NcCut share. Weights are in the colour term's unit: the natural
/// logarithm of a likelihood ratio, for one working pixel.
struct CutOptions {
  /// Boundary refinement restores the edge at full size, so more working pixels gain little.
  Scale scale = {.working_pixels = 16'384};
  /// More superpixels follow thinner parts, and let the background leak along more paths.
  SlicOptions superpixels = {.count = 400, .compactness = 0.12F, .iterations = 3};
  /// Colours are compared in Lab, where shading is one channel; otherwise in RGB.
  bool lab = true;
  /// The wide noise in lightness keeps a lit patch of background from passing as a new colour.
  MixtureOptions mixture = {.components = 5, .noise = {0.04F, 0.004F, 0.004F}};
  /// The working pixels of each label that its mixture is fitted to. Fewer are quicker, and make
  /// the mask less steady.
  int samples = 1200;
  /// The colour term is clamped to ± this, because a mixture is overconfident in its tails.
  float colour_limit = 6.4F;
  /// η, the cost of a boundary where there is no edge. More gives rounder shapes with fewer parts.
  float smoothness = 12;
  /// Multiplies β. More lets the boundary follow fainter edges.
  float edge_sensitivity = 1.6F;
  /// The weight of the location prior, which favours the middle of the box and of the object, and
  /// the surroundings of the object's strokes.
  float place_weight = 1;
  /// The most iterations on whole superpixels. One costs a tenth of one on working pixels.
  int coarse_iterations = 8;
  /// The most iterations on working pixels, at least 1. A second gains little.
  int iterations = 1;
  /// A correction cuts once, round the new seeds. Otherwise it brushes the superpixels that they
  /// touch and iterates again, which is slower and flips less of a wrong patch. It also lets
  /// background strokes within a region take the patch that they lie on.
  bool local_corrections = true;

  /// As published: every pixel, in RGB, with no location prior.
  static CutOptions paper() {
    return {.scale = Scale::exact(),
            .superpixels = {.count = 500, .compactness = std::nullopt, .iterations = 10},
            .lab = false,
            .mixture = {.sum_components = false},
            .samples = static_cast<int>(max_pixels),
            .colour_limit = 1e6F,
            .smoothness = 50,
            .edge_sensitivity = 1,
            .place_weight = 0,
            .coarse_iterations = 0,
            .iterations = 10,
            .local_corrections = false};
  }

  /// Throws an Error that names an option out of range. The blocks check their own.
  void check() const {
    detail::check_option("samples", samples, 1);
    detail::check_option("colour_limit", colour_limit, 0);
    detail::check_option("smoothness", smoothness, 0);
    detail::check_option("edge_sensitivity", edge_sensitivity, 0);
    detail::check_option("place_weight", place_weight, 0);
    detail::check_option("coarse_iterations", coarse_iterations, 0);
    detail::check_option("iterations", iterations, 1);
  }
};

}  // namespace strokecut
