#pragma once

// Neutro-Connectedness Cut (Xian, Zhang, Cheng, Xu and Ding): GrabCut, plus a term for how well
// each superpixel is connected to the background. Equation numbers are the paper's.

#include <functional>
#include <optional>
#include <vector>

#include "strokecut/connectedness/forest.hpp"
#include "strokecut/connectedness/forest_weights.hpp"
#include "strokecut/connectedness/prune_and_link.hpp"
#include "strokecut/core/compiled.hpp"
#include "strokecut/methods/cut/cut_image.hpp"
#include "strokecut/segmenter.hpp"

namespace strokecut {

/// The forest of one iteration, with an entry for each superpixel.
struct BackgroundForest {
  int iteration = 0;  ///< From 0.
  Forest forest;      ///< T, I and the parents, before pruning.
  std::vector<Candidate> candidates;
  std::vector<int> links;  ///< Edges of the region graph.
  float gamma = 0;
};

struct NcCutOptions : CutOptions {
  /// δt of Eq. 3: the step of colour between superpixels that still counts as connected.
  double colour_deviation = 0.02;
  /// Widens δt to suit the steps within the region, so that T spreads over 0..1 in any photo.
  bool relative_truth = true;
  /// Off is the paper's NC-Cut₀: I = 0, and so γ = 1.
  bool indeterminacy = true;
  /// δγ of Eq. 15. More trusts the forest in busier images.
  double indeterminacy_deviation = 0.06;
  /// Each superpixel's unary terms take their γ from its own path's I, not from the mean. A smooth
  /// sky then counts in a busy photo, and a path through a blurred edge does not.
  bool local_trust = true;
  /// Eq. 9: how far a leaf's log density may lie below the seeds' for it to count as background.
  float background_tolerance = 1.5F;
  bool pruning = true;
  bool linking = true;
  /// A pruned leaf within δt of this share of the seeds' colours becomes a seed itself; otherwise
  /// its low T still favours the object. Less opens more holes, and loses more of the object.
  std::optional<double> hole_share = 0.25;
  /// The most that T's unary term favours the background: a path may leak through a weak edge.
  float leak_limit = 1.2F;
  /// The weight of a further term for the background, T before it is made relative. With
  /// `local_trust`, γ² scales it.
  float continuity_weight = 4;
  /// Multiplies the forest's links. At the paper's η they outweigh the colour term.
  float link_weight = 0.5F;
  /// Receives each iteration's forest, on the calling thread: for pictures. A local correction
  /// grows none. If a small object is solved again on a closer grid, the iterations start again
  /// from 0.
  std::function<void(const BackgroundForest&)> on_forest = {};

  static NcCutOptions paper() {
    NcCutOptions options{CutOptions::paper()};
    options.colour_deviation = 30.0 / 255;
    options.relative_truth = false;
    options.indeterminacy_deviation = 0.025;
    options.local_trust = false;
    options.background_tolerance = 2;
    options.hole_share = std::nullopt;
    options.leak_limit = forest_link_weight;
    options.continuity_weight = 0;
    options.link_weight = options.smoothness;
    return options;
  }

  void check() const {
    detail::check_option("colour_deviation", colour_deviation, 1e-6);
    detail::check_option("indeterminacy_deviation", indeterminacy_deviation, 1e-6);
    detail::check_option("background_tolerance", background_tolerance, 0);
    detail::check_option("leak_limit", leak_limit, 0);
    detail::check_option("continuity_weight", continuity_weight, 0);
    detail::check_option("link_weight", link_weight, 0);
  }
};

struct NcCut {
  static constexpr int max_labels = 2;
  using Options = NcCutOptions;

  struct Prepared {
    CutImage image;               ///< With the superpixels and their graph.
    ColourPlanes mean_colours;    ///< m
    Buffer<float> inhomogeneity;  ///< h
    std::vector<double> truths;   ///< μT
  };

  static Prepared prepare(Canvas canvas, const Options& options, const Context& context = {});
  /// Algorithm 2.
  static Estimate run(Prepared& prepared, const Prompt& prompt, const Options& options,
                      const Context& context = {});
  static Estimate refine(Prepared& prepared, const Prompt& prompt, const Options& options,
                         const Context& context = {});
  /// The graph of the first iteration, with no pixel settled by a coarse cut: for measuring a
  /// max-flow.
  static CutGraph first_graph(Prepared& prepared, const Prompt& prompt, const Options& options,
                              const Context& context = {});

 private:
  class Connections;
};

}  // namespace strokecut

#if !defined(STROKECUT_COMPILED)
#include "strokecut/methods/nc_cut.cpp"
#endif
