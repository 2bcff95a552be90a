#pragma once

// A prior that makes a stroke act on its own surroundings, up to the nearest strong edge.

#include <cstdint>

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

/// Probabilities in proportion to prior^colour_weight / (1 + distance)^distance_weight, where the
/// distance is geodesic, from the label's `seeds`. An edge costs its value in `contrast`, which
/// comes from contrast_costs(), plus its squared change in `prior` over the mean of that.
inline LabelPlanes geodesic_prior(LabelPlanes prior, const GridEdges& contrast,
                                  const PlaneRef<std::uint8_t>& seeds,
                                  const GeodesicPriorOptions& options = {},
                                  const Context& context = {}) {
  detail::check_label_planes(prior, contrast.size());
  GridEdges costs = contrast_costs(
      squared_differences(prior, Neighbourhood{2 * contrast.directions()}, context), 0, context);
  const auto sum = [](const auto& a, const auto& b) STROKECUT_KERNEL { return a + b; };
  for (int d = 0; d < costs.directions(); ++d) {
    detail::map_pixels(at(costs.along, d), sum, context, at(costs.along, d), at(contrast.along, d));
  }
  const auto score = [options](const auto& colour, const auto& distance) STROKECUT_KERNEL {
    return simd::log(colour) * options.colour_weight -
           simd::log(distance + 1.0F) * options.distance_weight;
  };
  context.for_each(count_of(prior), [&](int label) {
    const Plane<float> distances =
        geodesic_distance(costs, *seeds, static_cast<std::uint8_t>(label), 2, context.serial());
    detail::map_pixels(at(prior, label), score, context.serial(), at(prior, label), distances);
  });
  softmax(prior, context);
  return prior;
}

}  // namespace strokecut
