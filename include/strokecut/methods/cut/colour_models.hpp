#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "strokecut/clustering/gaussian_mixture.hpp"
#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/methods/cut/cut_options.hpp"
#include "strokecut/runtime/for_each_pack.hpp"

namespace strokecut::detail {

/// A mixture for the background and one for the object.
class ColourModels {
 public:
  /// Fits each to the pixels that carry its label. A label with no pixels keeps its last mixture.
  void fit(const ColourPlanes& colours, const BytePlane& labels, const CutOptions& options,
           const Context& context) {
    context.for_each(2, [&](int label) {
      const auto sample =
          sample_colours(colours, labels, static_cast<std::uint8_t>(label), options.samples);
      std::optional<GaussianMixture>& mixture = at(mixtures_, label);
      if (mixture) {
        mixture->refit(sample, context.serial());
      } else if (!sample.empty()) {
        mixture.emplace(sample, options.mixture, context.serial());
      }
    });
  }

  [[nodiscard]] const std::optional<GaussianMixture>& background() const { return mixtures_[0]; }

  /// Adds the colour term, log p(colour | object) − log p(colour | background), clamped to ±limit.
  /// It adds nothing unless both labels have a mixture.
  void add_unary(const ColourPlanes& colours, float limit, Plane<float>& unary,
                 const Context& context) const {
    if (!mixtures_[0] || !mixtures_[1]) {
      return;
    }
    for_each_pack(
        unary.area(), context,
        [&, limit, out = unary.data()]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
          const auto pack = ColourPack<N>::load(colours, i);
          const auto ratio = mixtures_[0]->cost(pack) - mixtures_[1]->cost(pack);
          (simd::Floats<N>::load(out + i) + simd::clamp(ratio, -limit, limit)).store(out + i);
        });
  }

 private:
  std::array<std::optional<GaussianMixture>, 2> mixtures_;
};

}  // namespace strokecut::detail
