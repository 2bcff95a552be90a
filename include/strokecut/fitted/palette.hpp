#pragma once

#include <algorithm>
#include <vector>

#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/fitted/mosaic.hpp"
#include "strokecut/fitted/table.hpp"

namespace strokecut::fitted {

/// The picture's main colours, and how much of each there is in each superpixel. It joins nodes
/// that look alike, however far apart they are.
class Palette {
 public:
  static constexpr int colours = 64;

  BytePlane nearest;  ///< Each pixel's colour.
  Table histograms;   ///< A row for each node, summing to its mass.

  Palette() = default;
  Palette(const ColourPlanes& lab, const Mosaic& mosaic, const Context& context = {})
      : histograms(padded(mosaic.count()), colours), totals_(colours) {
    constexpr int sample_size = 2048;
    const std::vector<Colour> centres =
        kmeans(sample_colours(lab, BytePlane(lab.size()), 0, sample_size), {colours}, context);
    nearest = nearest_centres(lab, centres, context);
    const Table likeness = likeness_of(centres, 1 / square(mosaic.side));
    Table counts(simd::pack_size, colours);
    for (int first = 0; first < mosaic.count(); first += counts.rows()) {
      std::fill_n(counts[0], counts.rows() * colours, 0.0F);
      for (int node = first; node < smaller(first + counts.rows(), mosaic.count()); ++node) {
        float* row = counts[node - first];
        for (const Span& span : mosaic.spans(node)) {
          std::for_each(&nearest(span.begin, span.y), &nearest(span.end, span.y),
                        [row](std::uint8_t colour) { ++row[colour]; });
        }
      }
      multiply(counts.read(), likeness.read(), {counts.rows(), colours, colours}, nullptr,
               Finish::store, {histograms[first], colours}, context.lanes);
    }
    for (int node = 0; node < mosaic.count(); ++node) {
      for (int colour = 0; colour < colours; ++colour) {
        totals_[colour] += histograms[node][colour];
      }
    }
  }

  /// For one pack of each node's row: its mean over the pixels of each colour, then over the
  /// node's own colours. `in` and `out` may be the same.
  void spread(const Mosaic& mosaic, Operand in, Rows out, simd::Lanes lanes) const {
    Table means(colours, simd::pack_size);
    multiply(histograms.transposed(), in, {colours, mosaic.count(), simd::pack_size}, nullptr,
             Finish::store, means.write(), lanes);
    divide_rows(means.write(), totals_.data(), colours, lanes);
    multiply(histograms.read(), means.read(), {histograms.rows(), colours, simd::pack_size},
             nullptr, Finish::store, out, lanes);
    divide_rows(out, mosaic.mass.data(), mosaic.count(), lanes);
  }

  /// The mean share of the picture that has a colour of this node's.
  [[nodiscard]] float commonness(const Mosaic& mosaic, int node, simd::Lanes lanes) const {
    const float sum = simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
      simd::Floats<N> sums;
      for (int i = 0; i < colours; i += simd::pack_size) {
        sums += simd::Floats<N>::load(histograms[node] + i) * simd::Floats<N>::load(&totals_[i]);
      }
      return sums.sum();
    });
    return sum / (mosaic.mass[node] * static_cast<float>(mosaic.count()));
  }

 private:
  /// How a pixel's count, worth `unit`, is shared with colours too close to tell apart. Without it
  /// a smooth surface would split between two of them.
  static Table likeness_of(const std::vector<Colour>& centres, float unit) {
    constexpr float sigma = 0.03F;
    Table likeness(colours, colours);
    for (int i = 0; i < count_of(centres); ++i) {
      float total = 0;
      for (int j = 0; j < count_of(centres); ++j) {
        const float closeness =
            larger(0.0F, 1 - squared_distance(at(centres, i), at(centres, j)) / square(3 * sigma));
        likeness[i][j] = square(square(closeness));
        total += likeness[i][j];
      }
      std::for_each(likeness[i], likeness[i] + colours,
                    [&](float& share) { share *= unit / total; });
    }
    return likeness;
  }

  static void divide_rows(Rows rows, const float* divisors, int count, simd::Lanes lanes) {
    simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
      for (int row = 0; row < count; ++row) {
        (simd::Floats<N>::load(rows[row]) * (1 / larger(divisors[row], 1e-12F))).store(rows[row]);
      }
    });
  }

  Buffer<float> totals_;
};

}  // namespace strokecut::fitted
