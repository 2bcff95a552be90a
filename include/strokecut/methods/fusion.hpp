#pragma once

#include <memory>

#include "strokecut/core/compiled.hpp"
#include "strokecut/methods/fusion/weights.hpp"
#include "strokecut/segmenter.hpp"
#include "strokecut/superpixel/superpixels.hpp"

namespace strokecut {
namespace detail {
struct FusionScene;
}

/// The default method, for any prompt and any number of labels: diffusion over superpixels, with
/// what is diffused and along which edges fitted instead of guessed. See docs/fusion.md.
struct Fusion {
  struct Options {
    /// The model was fitted near this size and margin.
    Scale scale = {.margin = 0.1};
    /// More follow finer shapes, and cost in proportion. The model was fitted on 800 to 1,250.
    int superpixels = 1250;
    /// The built-in model, or one fitted on your own images.
    fitted::Weights weights = {};
  };

  struct Prepared {
    std::shared_ptr<const detail::FusionScene> scene;

    [[nodiscard]] const Superpixels& superpixels() const;
  };

  static Prepared prepare(Canvas canvas, const Options& options, const Context& context = {});
  static Estimate run(const Prepared& scene, const Prompt& prompt, const Options& options,
                      const Context& context = {});
};

}  // namespace strokecut

#if !defined(STROKECUT_COMPILED)
#include "strokecut/methods/fusion.cpp"
#endif
