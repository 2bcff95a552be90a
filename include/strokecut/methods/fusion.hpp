#pragma once

#include <memory>
#include <optional>

#include "strokecut/core/compiled.hpp"
#include "strokecut/methods/fusion/weights.hpp"
#include "strokecut/segmenter.hpp"
#include "strokecut/superpixel/superpixels.hpp"

namespace strokecut {
namespace detail::fusion {
struct PreparedScene;
}

/// The default method, for any prompt and any number of labels: a small U-Net says which object is
/// meant, and a graph neural network over superpixels, which has learnt what to diffuse and along
/// which edges, draws it. See docs/fusion.md.
struct Fusion {
  struct Options {
    /// The model was trained near this size and margin.
    Scale scale = {.margin = 0.1};
    /// More follow finer shapes, and cost in proportion. The model was trained on 800 to 1,250.
    int superpixels = 1250;
    /// The built-in model, or one trained on your own images.
    fitted::Weights weights = {};
  };

  struct Prepared {
    std::shared_ptr<const detail::fusion::PreparedScene> scene;

    [[nodiscard]] const Superpixels& superpixels() const;
  };

  /// Where the object is, if the weights have an object network. Segmenter calls it first.
  static std::optional<detail::Sighting> locate(const detail::Query& query, const Options& options,
                                                const Context& context);
  static Prepared prepare(Canvas canvas, const Options& options, const Context& context = {});
  static Estimate run(const Prepared& prepared, const Prompt& prompt, const Options& options,
                      const Context& context = {});
};

}  // namespace strokecut

#if !defined(STROKECUT_COMPILED)
#include "strokecut/methods/fusion.cpp"
#include "strokecut/methods/fusion/locate.cpp"
#endif
