#pragma once

// A mixture of Gaussians on colours, with full covariances, fitted as GrabCut does it: each colour
// belongs wholly to its likeliest component.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/clustering/mixture_options.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/for_each_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut {

class GaussianMixture {
 public:
  struct Component {
    float weight = 0;
    Colour mean = {};
    /// The lower triangle, row by row, of the matrix W for which WᵀW is the inverse covariance.
    std::array<float, 6> whitening = {};
    float cost_at_mean = 0;

    /// −log(weight · N(colour)), for floats or for packs.
    template <class T>
    [[nodiscard]] STROKECUT_INLINE T cost(const T& first, const T& second, const T& third) const {
      const T a = first - mean[0];
      const T b = second - mean[1];
      const T c = third - mean[2];
      const auto& w = whitening;
      return (square(a * w[0]) + square(a * w[1] + b * w[2]) +
              square(a * w[3] + b * w[4] + c * w[5])) *
                 0.5F +
             cost_at_mean;
    }
  };

  /// Starts from k-means on at least one colour. Few different colours give few components.
  explicit GaussianMixture(std::span<const Colour> colours, const MixtureOptions& options = {},
                           const Context& context = {})
      : noise_(options.noise), sums_(options.sum_components) {
    require(!colours.empty(), "a mixture needs at least one colour");
    for (const float noise : noise_) {
      if (!is_finite(noise) || noise <= 0) {
        throw Error("a mixture's noise must be positive, not " + std::to_string(noise));
      }
    }
    const auto centres =
        kmeans(colours, {.clusters = options.components, .iterations = 2}, context);
    fit(colours, nearest_centres(detail::as_row(colours), centres, context), count_of(centres));
  }

  /// Gives each colour to its likeliest component, and fits the components to what they got. Those
  /// that got nothing are dropped. With no colours, nothing changes.
  void refit(std::span<const Colour> colours, const Context& context = {}) {
    if (colours.empty()) {
      return;
    }
    const ColourPlanes row = detail::as_row(colours);
    BytePlane owners(row.size());
    simd::dispatch(context.lanes, [&, out = owners.data()]<int N>() STROKECUT_KERNEL {
      for (int i = 0; i < count_of(colours); i += simd::pack_size) {
        const auto pack = ColourPack<N>::load(row, i);
        simd::Floats<N> least = highest_cost;
        simd::Floats<N> best;
        simd::Floats<N> index;
        for (const Component& component : components_) {
          const auto cost = component.cost(pack.first, pack.second, pack.third);
          best = if_less(cost, least, index, best);
          least = smaller(cost, least);
          index += 1.0F;
        }
        best.template to<std::uint8_t>().store(out + i);
      }
    });
    fit(colours, owners, count_of(components_));
  }

  [[nodiscard]] const std::vector<Component>& components() const { return components_; }

  /// −log of the density, for sixteen colours.
  template <int N>
  [[nodiscard]] STROKECUT_INLINE simd::Floats<N> cost(const ColourPack<N>& pack) const {
    simd::Floats<N> least = highest_cost;
    for (const Component& component : components_) {
      least = smaller(component.cost(pack.first, pack.second, pack.third), least);
    }
    if (!sums_) {
      return least;
    }
    simd::Floats<N> sum;  // Relative to the likeliest, so that it cannot underflow.
    for (const Component& component : components_) {
      sum += simd::exp(least - component.cost(pack.first, pack.second, pack.third));
    }
    return least - simd::log(sum);
  }

  /// The same for every pixel.
  [[nodiscard]] Plane<float> costs(const ColourPlanes& colours, const Context& context = {}) const {
    Plane<float> plane(colours.size());
    for_each_pack(plane.area(), context,
                  [&, out = plane.data()]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
                    this->cost(ColourPack<N>::load(colours, i)).store(out + i);
                  });
    return plane;
  }

 private:
  static constexpr float highest_cost = 1e30F;

  /// Sums of 1, of x, and of the lower triangle of x xᵀ.
  struct Moments {
    double count = 0;
    std::array<double, 3> first = {};
    std::array<double, 6> second = {};

    void add(double a, double b, double c) {
      ++count;
      first = {first[0] + a, first[1] + b, first[2] + c};
      second = {second[0] + a * a, second[1] + b * a, second[2] + b * b,
                second[3] + c * a, second[4] + c * b, second[5] + c * c};
    }
  };

  void fit(std::span<const Colour> colours, const BytePlane& owners, int count) {
    std::vector<Moments> moments(static_cast<std::size_t>(count));
    for (int i = 0; i < count_of(colours); ++i) {
      const Colour& colour = at(colours, i);
      moments[owners[i]].add(colour[0], colour[1], colour[2]);
    }
    components_.clear();
    for (const Moments& sums : moments) {
      if (sums.count > 0) {
        components_.push_back(component_of(sums, sums.count / count_of(colours)));
      }
    }
  }

  [[nodiscard]] Component component_of(const Moments& sums, double weight) const {
    const auto mean = [&](int i) { return at(sums.first, i) / sums.count; };
    const auto covariance = [&](int i, int j) {
      return at(sums.second, i * (i + 1) / 2 + j) / sums.count - mean(i) * mean(j);
    };
    // Cholesky's factor L of the covariance plus the noise; W is its inverse.
    const auto pivot = [&](int i, double explained) {
      return std::sqrt(larger(covariance(i, i) - explained, 0.0) + square<double>(at(noise_, i)));
    };
    const double l00 = pivot(0, 0);
    const double l10 = covariance(1, 0) / l00;
    const double l20 = covariance(2, 0) / l00;
    const double l11 = pivot(1, l10 * l10);
    const double l21 = (covariance(2, 1) - l20 * l10) / l11;
    const double l22 = pivot(2, l20 * l20 + l21 * l21);
    const double volume = l00 * l11 * l22;
    const auto narrow = [](double value) { return static_cast<float>(value); };
    return {narrow(weight),
            {narrow(mean(0)), narrow(mean(1)), narrow(mean(2))},
            {narrow(1 / l00), narrow(-l10 / (l00 * l11)), narrow(1 / l11),
             narrow((l10 * l21 - l20 * l11) / volume), narrow(-l21 / (l11 * l22)), narrow(1 / l22)},
            narrow(std::log(volume / weight) + 1.5 * std::log(2 * std::numbers::pi))};
  }

  Colour noise_;
  bool sums_;
  std::vector<Component> components_;
};

}  // namespace strokecut
