#pragma once

// GrabCut (Rother, Kolmogorov and Blake, 2004): colour models and a minimum cut, in turn. It is
// NcCut with γ = 0.

#include "strokecut/core/compiled.hpp"
#include "strokecut/methods/cut/cut_image.hpp"
#include "strokecut/segmenter.hpp"

namespace strokecut {

struct GrabCut {
  static constexpr int max_labels = 2;
  using Options = CutOptions;
  using Prepared = CutImage;

  static Prepared prepare(Canvas canvas, const Options& options, const Context& context = {});
  static Estimate run(Prepared& image, const Prompt& prompt, const Options& options,
                      const Context& context = {});
  static Estimate refine(Prepared& image, const Prompt& prompt, const Options& options,
                         const Context& context = {});
};

}  // namespace strokecut

#if !defined(STROKECUT_COMPILED)
#include "strokecut/methods/grab_cut.cpp"
#endif
