#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/methods/fusion/nodes.hpp"
#include "strokecut/methods/fusion/soft_clusters.hpp"

namespace strokecut::detail::fusion {

/// The image's main colours, by k-means.
struct Palette {
  std::vector<Colour> centres;
  BytePlane nearest;  ///< The index of each pixel's nearest centre.

  Palette() = default;
  explicit Palette(const ColourPlanes& lab, const Context& context = {}) {
    constexpr int sample_size = 2048;
    centres = kmeans(sample_colours(lab, BytePlane(lab.size()), 0, sample_size),
                     {SoftClusters::count}, context);
    nearest = nearest_centres(lab, centres, context);
  }

  /// How much of each colour there is in each superpixel.
  [[nodiscard]] SoftClusters histograms(const Nodes& nodes, const Context& context = {}) const {
    const nn::Matrix sharing = sharing_of(1 / square(nodes.side));
    nn::Matrix amounts(nn::padded(nodes.count()), SoftClusters::count);
    context.for_ranges(amounts.rows(), nodes_per_task, [&](int begin, int end) {
      nn::Matrix counts(end - begin, SoftClusters::count);
      for (int node = begin; node < smaller(end, nodes.count()); ++node) {
        float* row = counts[node - begin];
        for (const Span& span : nodes.spans(node)) {
          std::for_each(&nearest(span.begin, span.y), &nearest(span.end, span.y),
                        [row](std::uint8_t colour) { ++row[colour]; });
        }
      }
      nn::multiply(counts, sharing, {counts.rows(), SoftClusters::count, SoftClusters::count},
                   nullptr, nn::Epilogue::store, amounts.from_row(begin), context.lanes);
    });
    return {std::move(amounts), nodes, context.lanes};
  }

 private:
  /// Row i divides a pixel of colour i, which is worth `unit`, among the colours close to i.
  /// Without this, a smooth surface would split between two of them.
  [[nodiscard]] nn::Matrix sharing_of(float unit) const {
    constexpr float sigma = 0.03F;
    nn::Matrix shares(SoftClusters::count, SoftClusters::count);
    for (int i = 0; i < count_of(centres); ++i) {
      float total = 0;
      for (int j = 0; j < count_of(centres); ++j) {
        const float closeness =
            larger(0.0F, 1 - squared_distance(at(centres, i), at(centres, j)) / square(3 * sigma));
        shares[i][j] = square(square(closeness));
        total += shares[i][j];
      }
      std::for_each_n(shares[i], SoftClusters::count, [&](float& share) { share *= unit / total; });
    }
    return shares;
  }
};

}  // namespace strokecut::detail::fusion
