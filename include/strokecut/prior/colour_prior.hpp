#pragma once

// Each label's probability from colour alone, given the colours of its seeds.

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/image/blur.hpp"
#include "strokecut/prior/label_planes.hpp"

namespace strokecut {

/// How a colour's distances dₖ from a label's cluster centres become its likelihood.
enum class ColourLikelihood {
  /// exp(−min dₖ): Eq. 7 of Wang et al. In Lab / 100 it stays close to a half everywhere.
  nearest_centre,
  /// √Σ shareₖ / (dₖ² + ε²)². It favours a label's common colours, and its long tails keep it
  /// unsure of colours that no seed has.
  mixture,
};

struct ColourPriorOptions {
  /// Centres for each label: the paper's K. The time grows with it; the accuracy barely beyond 16.
  int clusters = 16;
  ColourLikelihood likelihood = ColourLikelihood::mixture;
  /// The most seeds of a label that are clustered. More take longer, and move the centres little.
  int samples = 1000;
  /// Averages the probabilities over 3×3 pixels, so that texture does not count as edges in them.
  bool smooth = true;
};

namespace detail {

inline Plane<float> log_nearest_centre(const ColourPlanes& colours, std::span<const Colour> centres,
                                       const Context& context) {
  Plane<float> scores(colours.size());
  for_each_pack(scores.area(), context, [&, centres]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
    const auto pack = ColourPack<N>::load(colours, i);
    auto least = pack.squared_distance(centres.front());
    for (const Colour& centre : centres) {
      least = smaller(least, pack.squared_distance(centre));
    }
    (-simd::sqrt(least)).store(&scores[i]);
  });
  return scores;
}

inline Plane<float> log_mixture(const ColourPlanes& colours, std::span<const Colour> centres,
                                std::span<const Colour> sample, const Context& context) {
  std::vector<float> shares(centres.size());
  for (const std::uint8_t nearest : nearest_centres(as_row(sample), centres, context)) {
    shares[nearest] += 1 / static_cast<float>(sample.size());
  }
  constexpr float epsilon = 0.03F;  // Colours within about 3 units of Lab count as the same.
  Plane<float> scores(colours.size());
  for_each_pack(scores.area(), context, [&, centres]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
    const auto pack = ColourPack<N>::load(colours, i);
    simd::Floats<N> density = 1e-20F;
    for (std::size_t k = 0; k < centres.size(); ++k) {
      density += shares[k] / square(pack.squared_distance(centres[k]) + square(epsilon));
    }
    (simd::log(density) * 0.5F).store(&scores[i]);
  });
  return scores;
}

}  // namespace detail

/// p⁰: the probability of each of `label_count` labels at each pixel of `lab`, which is Lab / 100.
/// `seeds` holds label indices or `unmarked`. A label without seeds gets next to nothing.
inline LabelPlanes colour_prior(const ColourPlanes& lab, const PlaneRef<std::uint8_t>& seeds,
                                int label_count, const ColourPriorOptions& options = {},
                                const Context& context = {}) {
  require(!seeds->empty(), "there are no pixels to give a prior to");
  LabelPlanes scores(static_cast<std::size_t>(larger(label_count, 0)));
  context.for_each(label_count, [&](int label) {
    const auto sample =
        sample_colours(lab, *seeds, static_cast<std::uint8_t>(label), options.samples);
    const auto centres = kmeans(sample, {.clusters = options.clusters}, context);
    if (centres.empty()) {
      at(scores, label) = Plane<float>(seeds->size(), -1e30F);
    } else if (options.likelihood == ColourLikelihood::nearest_centre) {
      at(scores, label) = detail::log_nearest_centre(lab, centres, context);
    } else {
      at(scores, label) = detail::log_mixture(lab, centres, sample, context);
    }
  });
  softmax(scores, context);
  if (options.smooth) {
    context.for_each(label_count, [&](int label) {
      at(scores, label) = blurred<3>(at(scores, label), context);
    });
  }
  return scores;
}

}  // namespace strokecut
