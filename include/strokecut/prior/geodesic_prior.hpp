#pragma once

// A prior that makes a stroke act on its own surroundings, up to the nearest strong edge.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/prior/geodesic.hpp"
#include "strokecut/prior/label_planes.hpp"

namespace strokecut {

struct GeodesicPriorOptions {
  /// The power of the colour prior. More reaches further to like colours, the object's or not.
  float colour_weight = 2;
  /// The power of the inverse distance. More keeps each label closer to its strokes.
  float distance_weight = 4;
};

/// Turns each d² into d² over their mean, plus `step_cost` times the edge's length.
inline GridEdges contrast_costs(GridEdges squared, float step_cost, const Context& context = {}) {
  require(step_cost >= 0, "step_cost must not be negative");
  const float gain = 2 * contrast_beta(squared, context);
  for (int d = 0; d < squared.directions(); ++d) {
    float* values = at(squared.along, d).data();
    const float step = step_cost * at(step_lengths, d);
    for_each_pack(squared.size().area(), context, [=]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
      (simd::Floats<N>::load(values + i) * gain + step).store(values + i);
    });
    squared.clear_border(d);
  }
  return squared;
}

/// Probabilities in proportion to prior^colour_weight / (1 + distance)^distance_weight, where the
/// distance is geodesic, from the label's `seeds`. An edge costs its value in `contrast`, which
/// comes from contrast_costs(), plus its squared change in `prior` over the mean of that.
inline LabelPlanes geodesic_prior(LabelPlanes prior, const GridEdges& contrast,
                                  const BytePlane& seeds, const GeodesicPriorOptions& options = {},
                                  const Context& context = {}) {
  detail::check_label_planes(prior, contrast.size());
  const std::ptrdiff_t area = contrast.size().area();
  GridEdges costs = contrast_costs(
      squared_differences(prior, Neighbourhood{2 * contrast.directions()}, context), 0, context);
  for (int d = 0; d < costs.directions(); ++d) {
    const float* colour = at(contrast.along, d).data();
    float* total = at(costs.along, d).data();
    for_each_pack(area, context, [=]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
      (simd::Floats<N>::load(total + i) + simd::Floats<N>::load(colour + i)).store(total + i);
    });
  }
  context.for_each(count_of(prior), [&](int label) {
    const Plane<float> distances =
        geodesic_distance(costs, seeds, static_cast<std::uint8_t>(label), 2, context.serial());
    const float* distance = distances.data();
    float* score = at(prior, label).data();
    for_each_pack(area, context.serial(), [=]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
      const auto colour = simd::log(simd::Floats<N>::load(score + i));
      const auto remoteness = simd::log(simd::Floats<N>::load(distance + i) + 1.0F);
      (colour * options.colour_weight - remoteness * options.distance_weight).store(score + i);
    });
  });
  softmax(prior, context);
  return prior;
}

}  // namespace strokecut
