#pragma once

// The paired distances of Wang et al. (Eq. 8 to 18): neighbours that are alike probably share a
// label, and neighbours that are not probably differ.

#include <cstddef>
#include <utility>

#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/graph/stencil.hpp"
#include "strokecut/prior/label_planes.hpp"

namespace strokecut {

/// Ŵ = (W + DF) / 2, where DF weighs differences of `prior` as W does those of colour (Eq. 9 to
/// 11).
inline GridEdges paired_similarity(const GridEdges& weights, const LabelPlanes& prior,
                                   const Context& context = {}) {
  detail::check_label_planes(prior, weights.size());
  GridEdges squared = squared_differences(prior, Neighbourhood{2 * weights.directions()}, context);
  const float beta = contrast_beta(squared, context);
  GridEdges similarity = gaussian_weights(std::move(squared), beta, 1, 0, context);
  const auto mean = [](const auto& a, const auto& b)
                        STROKECUT_KERNEL { return smaller((a + b) * 0.5F, 1.0F); };
  for (int d = 0; d < weights.directions(); ++d) {
    Plane<float>& both = at(similarity.along, d);
    detail::map_pixels(both, mean, context, at(weights.along, d), both);
  }
  return similarity;
}

/// p¹(i) = ½ [p⁰(i) + the mean over neighbours j of (Ŵ p⁰(j) + (1 − Ŵ)(1 − p⁰(j)) / (L − 1))], for
/// L labels. `similarity` is Ŵ: above 0 and at most 1 on every edge.
inline LabelPlanes paired_prior(LabelPlanes prior, const GridEdges& similarity,
                                const Context& context = {}) {
  detail::check_label_planes(prior, similarity.size());
  require(prior.size() > 1, "paired distances need at least two labels");
  const float per_other_label = 1 / static_cast<float>(prior.size() - 1);
  const detail::Stencil stencil(similarity);
  Plane<float> paired(similarity.size());
  for (Plane<float>& plane : prior) {
    const float* in = plane.data();
    float* out = paired.data();
    for_each_pack(plane.area(), context, [=]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      Floats votes;
      Floats voters;
      stencil.for_each_neighbour<N>(i, [&](const Floats& alike, std::ptrdiff_t j) STROKECUT_KERNEL {
        const Floats other = Floats::load(in + j);
        const Floats vote = alike * other + (1.0F - alike) * (1.0F - other) * per_other_label;
        votes += if_less(0.0F, alike, vote, 0.0F);
        voters += if_less(0.0F, alike, 1.0F, 0.0F);
      });
      const Floats own = Floats::load(in + i);
      if_less(0.0F, voters, (own + votes / larger(voters, 1.0F)) * 0.5F, own).store(out + i);
    });
    std::swap(plane, paired);
  }
  return prior;
}

}  // namespace strokecut
