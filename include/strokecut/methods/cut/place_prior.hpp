#pragma once

// The location prior: a unary term from where a pixel lies, whatever its colour.

#include "strokecut/core/runs.hpp"
#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/prior/geodesic.hpp"

namespace strokecut::detail {

/// The centre and the covariance of the pixels with label 1.
struct Blob {
  float x, y, xx, xy, yy;

  static Blob of(const BytePlane& labels) {
    double area = 1e-9;
    double x = 0;
    double y = 0;
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (int row = 0; row < labels.height(); ++row) {
      for (const Run run : runs_of(labels.row(row), 0, labels.width())) {
        const double length = run.value == 1 ? run.length() : 0;
        const double middle = (run.begin + run.end - 1) / 2.0;
        area += length;
        x += length * middle;
        y += length * row;
        xx += length * (square(middle) + square(length) / 12);
        xy += length * middle * row;
        yy += length * row * row;
      }
    }
    constexpr double least_variance = 4;
    const auto mean = [&](double sum) { return static_cast<float>(sum / area); };
    return {mean(x), mean(y), mean(xx - x * x / area + least_variance * area),
            mean(xy - x * y / area), mean(yy - y * y / area + least_variance * area)};
  }
};

/// An object is likelier in the middle of its box than at the rim, and near the pixels that
/// `labels` give it so far than far from them.
inline Plane<float> region_prior(const BytePlane& labels, Rect box, float weight,
                                 const Context& context) {
  constexpr float at_rim = -1;
  constexpr float rise_to_middle = 1.5F;
  constexpr float neutral_distance = 1.7F;  // A solid shape's edge, in standard deviations.
  constexpr float most_inside = 1;          // The prior is capped, since the centre may be a hole.
  const Blob blob = Blob::of(labels);
  const float scale = 1 / larger(blob.xx * blob.yy - square(blob.xy), 1.0F);
  Plane<float> prior(labels.size());
  simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    const auto inwards = [](const Floats& place, int begin, int length) STROKECUT_KERNEL {
      const auto from_middle = place * 2.0F - static_cast<float>(2 * begin + length - 1);
      return larger(1.0F - square(from_middle * (1 / static_cast<float>(larger(length, 1)))), 0.0F);
    };
    for (int row = 0; row < prior.height(); ++row) {
      const Floats rise = inwards(static_cast<float>(row), box.y, box.height) * rise_to_middle;
      const float dy = static_cast<float>(row) - blob.y;
      for (int column = 0; column < prior.width(); column += simd::pack_size) {
        const Floats x = Floats::iota() + static_cast<float>(column);
        const Floats dx = x - blob.x;
        const Floats spread = (dx * blob.yy - 2 * blob.xy * dy) * dx + blob.xx * dy * dy;
        const Floats in_blob =
            smaller(neutral_distance - simd::sqrt(larger(spread * scale, 0.0F)), most_inside);
        const Floats in_box = inwards(x, box.x, box.width) * rise + at_rim;
        ((in_box + in_blob) * weight).store(&prior(column, row));
      }
    }
  });
  return prior;
}

/// The contrast_costs() between four neighbours.
inline GridEdges path_costs(const ColourPlanes& colours, float step_cost, const Context& context) {
  return contrast_costs(squared_differences(colours.channels, Neighbourhood::four, context),
                        step_cost, context.serial());
}

/// weight · log((rival + least) / (own + least)) of two distances, where `rival` counts as `reach`
/// at most.
inline Plane<float> nearness(const Plane<float>& own, Plane<float> rival, float least, float reach,
                             float weight, const Context& context) {
  const auto log_ratio = [=](const auto& to_own, const auto& to_rival) STROKECUT_KERNEL {
    return simd::log((smaller(to_rival, reach) + least) / (to_own + least)) * weight;
  };
  map_pixels(rival, log_ratio, context.serial(), own, rival);
  return rival;
}

/// How much nearer each pixel is to the object's marks than to the background's, by geodesic
/// distance.
inline Plane<float> stroke_prior(const ColourPlanes& colours, const BytePlane& marks,
                                 const Context& context) {
  const GridEdges costs = path_costs(colours, 0.2F, context);
  constexpr float weight = 4;
  return nearness(geodesic_distance(costs, marks, 1, 2, context),
                  geodesic_distance(costs, marks, 0, 2, context), 2, unreached, weight, context);
}

}  // namespace strokecut::detail
