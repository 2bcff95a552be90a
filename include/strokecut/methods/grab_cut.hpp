#pragma once

// GrabCut (Rother, Kolmogorov and Blake, 2004): colour models and a minimum cut, in turn. It is
// NcCut with γ = 0.

#include <utility>

#include "strokecut/methods/cut/correct_locally.hpp"
#include "strokecut/methods/cut/iterated_cut.hpp"

namespace strokecut {

struct GrabCut {
  static constexpr int max_labels = 2;
  using Options = CutOptions;
  using Prepared = CutImage;

  static Prepared prepare(Canvas canvas, const Options& options, const Context& context = {}) {
    return {std::move(canvas.rgb), options, context};
  }

  static Estimate run(Prepared& image, const Prompt& prompt, const Options& options,
                      const Context& context = {}) {
    const detail::RegionTerms no_forest(image.graph);
    detail::IteratedCut labels(image, prompt, options, context);
    while (!labels.finished()) {
      labels.fit_colour_models();
      labels.cut(no_forest);
    }
    return std::move(labels).estimate();
  }

  static Estimate refine(Prepared& image, const Prompt& prompt, const Options& options,
                         const Context& context = {}) {
    return options.local_corrections ? detail::correct_locally(image, prompt, options, context)
                                     : run(image, prompt, options, context);
  }
};

}  // namespace strokecut
