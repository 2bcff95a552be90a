#pragma once

// A mixture of Gaussians on colours, with full covariances, fitted as GrabCut does it: each colour
// belongs wholly to its likeliest component.

#include <array>
#include <span>
#include <vector>

#include "strokecut/core/compiled.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/colour_pack.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut {

struct MixtureOptions {
  /// More follow the colours more closely, and cost in proportion.
  int components = 5;
  /// The deviation of the noise that is added to every component, in each channel, so that a flat
  /// colour has a finite density. The default is about one 8-bit step.
  Colour noise = {0.004F, 0.004F, 0.004F};
  /// The density is the sum over the components. Otherwise it is the likeliest's, as in GrabCut:
  /// quicker, but too low for a colour that several components share.
  bool sum_components = true;
};

class GaussianMixture {
 public:
  struct Component {
    float weight = 0;
    Colour mean = {};
    /// The lower triangle, row by row, of the matrix W for which WᵀW is the inverse covariance.
    std::array<float, 6> whitening = {};
    float cost_at_mean = 0;

    /// −log(weight · N(colour)), for sixteen colours.
    template <int N>
    [[nodiscard]] STROKECUT_INLINE simd::Floats<N> cost(const ColourPack<N>& pack) const {
      const auto a = pack.first - mean[0];
      const auto b = pack.second - mean[1];
      const auto c = pack.third - mean[2];
      const auto& w = whitening;
      return (square(a * w[0]) + square(a * w[1] + b * w[2]) +
              square(a * w[3] + b * w[4] + c * w[5])) *
                 0.5F +
             cost_at_mean;
    }
  };

  /// Starts from k-means on at least one colour. Few different colours give few components.
  explicit GaussianMixture(std::span<const Colour> colours, const MixtureOptions& options = {},
                           const Context& context = {});

  /// Gives each colour to its likeliest component, and fits the components to what they got. Those
  /// that got nothing are dropped. With no colours, nothing changes.
  void refit(std::span<const Colour> colours, const Context& context = {});

  [[nodiscard]] const std::vector<Component>& components() const { return components_; }

  /// −log of the density, for sixteen colours.
  template <int N>
  [[nodiscard]] STROKECUT_INLINE simd::Floats<N> cost(const ColourPack<N>& pack) const {
    simd::Floats<N> least = 1e30F;
    for (const Component& component : components_) {
      least = smaller(component.cost(pack), least);
    }
    if (!sums_) {
      return least;
    }
    simd::Floats<N> sum;  // Relative to the likeliest, so that it cannot underflow.
    for (const Component& component : components_) {
      sum += simd::exp(least - component.cost(pack));
    }
    return least - simd::log(sum);
  }

  /// The same for every pixel.
  [[nodiscard]] Plane<float> costs(const ColourPlanes& colours, const Context& context = {}) const;

 private:
  /// Fits a component to the colours of each owner below `count` that has any.
  void fit(std::span<const Colour> colours, const BytePlane& owners, int count);

  Colour noise_;
  bool sums_;
  std::vector<Component> components_;
};

}  // namespace strokecut

#if !defined(STROKECUT_COMPILED)
#include "strokecut/clustering/gaussian_mixture.cpp"
#endif
