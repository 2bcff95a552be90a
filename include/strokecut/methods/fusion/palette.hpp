#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/methods/fusion/groups.hpp"
#include "strokecut/methods/fusion/mosaic.hpp"

namespace strokecut::fitted {

/// The picture's main colours.
struct Palette {
  std::vector<Colour> centres;
  BytePlane nearest;  ///< Each pixel's colour.

  Palette() = default;
  explicit Palette(const ColourPlanes& lab, const Context& context = {}) {
    constexpr int sample_size = 2048;
    centres = kmeans(sample_colours(lab, BytePlane(lab.size()), 0, sample_size), {Groups::count},
                     context);
    nearest = nearest_centres(lab, centres, context);
  }

  /// How much of each colour there is in each superpixel.
  [[nodiscard]] Groups histograms(const Mosaic& mosaic, const Context& context = {}) const {
    const Table sharing = sharing_of(1 / square(mosaic.side));
    Table amounts(padded(mosaic.count()), Groups::count);
    context.for_ranges(amounts.rows(), nodes_per_task, [&](int begin, int end) {
      Table counts(end - begin, Groups::count);
      for (int node = begin; node < smaller(end, mosaic.count()); ++node) {
        float* row = counts[node - begin];
        for (const Span& span : mosaic.spans(node)) {
          std::for_each(&nearest(span.begin, span.y), &nearest(span.end, span.y),
                        [row](std::uint8_t colour) { ++row[colour]; });
        }
      }
      multiply(counts.read(), sharing.read(), {counts.rows(), Groups::count, Groups::count},
               nullptr, Finish::store, amounts.write().from_row(begin), context.lanes);
    });
    return {std::move(amounts), mosaic.count(), mosaic.mass, context.lanes};
  }

 private:
  /// How a pixel's count, worth `unit`, is shared with colours too close to tell apart. Without it
  /// a smooth surface would split between two of them.
  [[nodiscard]] Table sharing_of(float unit) const {
    constexpr float sigma = 0.03F;
    Table shares(Groups::count, Groups::count);
    for (int i = 0; i < count_of(centres); ++i) {
      float total = 0;
      for (int j = 0; j < count_of(centres); ++j) {
        const float closeness =
            larger(0.0F, 1 - squared_distance(at(centres, i), at(centres, j)) / square(3 * sigma));
        shares[i][j] = square(square(closeness));
        total += shares[i][j];
      }
      std::for_each_n(shares[i], Groups::count, [&](float& share) { share *= unit / total; });
    }
    return shares;
  }
};

}  // namespace strokecut::fitted
