#pragma once

// Learned features of the texture and shape round each superpixel, from a small convolutional
// network that halves the image three times.

#include <algorithm>

#include "strokecut/image/resize.hpp"
#include "strokecut/methods/fusion/model.hpp"
#include "strokecut/methods/fusion/nodes.hpp"

namespace strokecut::detail::fusion {

/// The first layer, whose input is the image with its border pixels repeated: by one pixel all
/// round, and further on the right and below, so that each halving is exact.
inline nn::RowConvolver colour_convolver(const Model& model, const ColourPlanes& lab,
                                         simd::Lanes lanes) {
  const Size size = lab.size();
  const Size extended{nn::padded(size.width) + 2, nn::padded(size.height) + 2};
  const auto write_row = [&lab, size, extended](int y, nn::View out) {
    for (int channel = 0; channel < 3; ++channel) {
      const float* in = at(lab.channels, channel).row(std::clamp(y - 1, 0, size.height - 1));
      out[0][channel] = in[0];
      for (int x = 1; x < extended.width; ++x) {
        out[x][channel] = in[smaller(x, size.width) - 1];
      }
    }
  };
  return {model.texture_half, extended, write_row, lanes};
}

/// Adds to each node's row the map's channels at its centre. The map is `shrink` times smaller than
/// the image.
inline void add_at_centres(const nn::FeatureMap& map, float shrink, const Nodes& nodes,
                           nn::View out, simd::Lanes lanes) {
  nn::transform_rows(
      out, nodes.count(), lanes, [&]<class Floats>(const Floats& sum, int node) STROKECUT_KERNEL {
        const Between x = Between::at((nodes.x[node] - 0.5F) / shrink, map.size.width);
        const Between y = Between::at((nodes.y[node] - 0.5F) / shrink, map.size.height);
        const auto along = [&](nn::ConstView row) STROKECUT_KERNEL {
          return x.mix(Floats::load(row[x.before]), Floats::load(row[x.after]));
        };
        return sum + y.mix(along(map.row(y.before)), along(map.row(y.after)));
      });
}

/// A row for each node: its mean of the channels at half size, and then the channels at its centre
/// at a quarter and at an eighth of the size.
inline nn::Matrix texture_features(const Model& model, const ColourPlanes& lab,
                                   const Superpixels& superpixels, const Nodes& nodes,
                                   const Context& context = {}) {
  constexpr nn::Epilogue relu = nn::Epilogue::relu;
  const simd::Lanes lanes = context.lanes;
  nn::Matrix features(nn::padded(nodes.count()), 3 * texture_channels);
  const nn::View sums = features;
  Buffer<float> counts(nodes.count());

  // The half-size map is never stored: each row is summed over the nodes on its way to the next
  // layer.
  nn::RowConvolver half = colour_convolver(model, lab, lanes);
  const auto half_row = [&](int y, nn::View out) {
    half.next_row(relu, out);
    const int inside = 2 * y < lab.size().height ? divide_up(lab.size().width, 2) : 0;
    nn::transform_rows(out, half.size().width, lanes,
                       [=, node_at = superpixels.labels.row(inside > 0 ? 2 * y : 0),
                        count = counts.data()]<class Floats>(const Floats& response, int x)
                           STROKECUT_KERNEL {
                             // Saturation lets faint texture count for nearly as much as strong.
                             const Floats saturated = 2.0F - 2.0F / (response + 1.0F);
                             if (x < inside) {
                               const int node = node_at[2 * x];
                               (Floats::load(sums[node]) + saturated).store(sums[node]);
                               ++count[node];
                             }
                             return saturated;
                           });
  };
  const auto quarter = nn::convolve(model.texture_quarter, half.size(), half_row, relu, lanes);
  context.poll();
  const auto eighth = nn::convolve(model.texture_eighth, quarter, relu, lanes);
  context.poll();
  const auto surround = nn::convolve(model.texture_surround, eighth, relu, lanes);

  nn::divide_rows(sums, nodes.count(), counts.data(), lanes);
  add_at_centres(quarter, 4, nodes, sums.from_column(texture_channels), lanes);
  add_at_centres(eighth, 8, nodes, sums.from_column(2 * texture_channels), lanes);
  add_at_centres(surround, 8, nodes, sums.from_column(2 * texture_channels), lanes);
  return features;
}

}  // namespace strokecut::detail::fusion
