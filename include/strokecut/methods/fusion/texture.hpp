#pragma once

// Texture and shape round each superpixel, by four small convolutions that halve the picture three
// times. Each gives sixteen features for each place.

#include <algorithm>
#include <functional>

#include "strokecut/image/bilinear.hpp"
#include "strokecut/methods/fusion/mosaic.hpp"
#include "strokecut/methods/fusion/perceptron.hpp"

namespace strokecut::fitted {
namespace detail {

inline constexpr int features = simd::pack_size;

/// A row of features for each place of a grid.
struct FeatureMap {
  Size size;
  Table places = Table(padded(size.width) * size.height, features);

  [[nodiscard]] int index(int x, int y) const { return y * padded(size.width) + x; }

  void copy_row(int y, Rows out) const {
    for (int x = 0; x < size.width; ++x) {
      std::copy_n(places[index(x, y)], features, out[x]);
    }
  }
};

/// A rectified 3×3 convolution at every `stride`th place, with zeros beyond the border.
/// `write_row(y, out)` is asked for each row of the input once, in order.
inline FeatureMap convolve(const Weights& weights, Layer layer, Size size, int stride,
                           const std::function<void(int, Rows)>& write_row, simd::Lanes lanes) {
  FeatureMap map{{size.width / stride, size.height / stride}};
  const Perceptron apply{weights, padded(map.size.width), lanes};
  // Three rows of the input, column by column, so that the numbers of a 3×3 patch are adjacent.
  Table strip(stride * apply.rows + 2, 3 * features);
  const Rows inside = strip.write().from_row(1);
  for (int y = 0; y <= size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      std::copy_n(inside[x] + features, features, inside[x]);
      std::copy_n(inside[x] + 2 * features, features, inside[x] + features);
      std::fill_n(inside[x] + 2 * features, features, 0.0F);
    }
    if (y < size.height) {
      write_row(y, inside.from_column(2 * features));
    }
    if (y > 0 && (y - 1) % stride == 0) {
      apply(layer, {strip[0], std::ptrdiff_t{stride} * strip.columns()}, Finish::rectify,
            map.places.write().from_row(map.index(0, (y - 1) / stride)));
    }
  }
  return map;
}

/// The first convolution, 4×4 on the colours, a row at a time. The border's pixels repeat.
class ColourFilters {
 public:
  ColourFilters(const Weights& weights, const ColourPlanes& lab, simd::Lanes lanes)
      : lab_(lab),
        apply_{weights, padded(lab.size().width) / 2, lanes},
        strip_((2 * apply_.rows + 2) * column_size) {}

  [[nodiscard]] Size size() const { return {apply_.rows, padded(lab_.size().height) / 2}; }

  void write_row(int y, Rows out) {
    const auto [width, height] = lab_.size();
    for (int tap = 0; tap < column_size; ++tap) {
      const float* in =
          at(lab_.channels, tap % 3).row(std::clamp(2 * y - 1 + tap / 3, 0, height - 1));
      float* column = &strip_[tap];
      *column = in[0];
      for (int x = 0; x <= 2 * apply_.rows; ++x) {
        *(column += column_size) = in[smaller(x, width - 1)];
      }
    }
    apply_(layer::texture_half, {strip_.data(), 2 * column_size}, Finish::rectify, out);
    simd::dispatch(apply_.lanes, [out, count = apply_.rows]<int N>() STROKECUT_KERNEL {
      for (int x = 0; x < count; ++x) {  // Faint texture counts for nearly as much as strong.
        (2.0F - 2.0F / (simd::Floats<N>::load(out[x]) + 1.0F)).store(out[x]);
      }
    });
  }

 private:
  static constexpr int column_size = 4 * 3;

  const ColourPlanes& lab_;
  Perceptron apply_;
  Buffer<float> strip_;
};

/// Adds to each node's row the map's features at its centre. A place is `pitch` cells wide.
inline void add_at_centres(const FeatureMap& map, float pitch, const Mosaic& mosaic, Rows out,
                           simd::Lanes lanes) {
  simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (int node = 0; node < mosaic.count(); ++node) {
      const Between x = Between::at((mosaic.x[node] - 0.5F) / pitch, map.size.width);
      const Between y = Between::at((mosaic.y[node] - 0.5F) / pitch, map.size.height);
      const auto along = [&](int row) STROKECUT_KERNEL {
        return x.mix(Floats::load(map.places[map.index(x.before, row)]),
                     Floats::load(map.places[map.index(x.after, row)]));
      };
      (Floats::load(out[node]) + y.mix(along(y.before), along(y.after))).store(out[node]);
    }
  });
}

}  // namespace detail

/// A row for each node: the mean of the finest features over it, and two coarser sets at its
/// centre.
inline Table texture(const Weights& weights, const ColourPlanes& lab,
                     const Superpixels& superpixels, const Mosaic& mosaic,
                     const Context& context = {}) {
  using detail::features;
  const simd::Lanes lanes = context.lanes;
  Table table(padded(mosaic.count()), 3 * features);
  Buffer<float> counts(mosaic.count());
  detail::ColourFilters filters(weights, lab, lanes);
  const auto filter_and_sum = [&](int y, Rows out) {
    filters.write_row(y, out);
    simd::dispatch(lanes, [&, out, sums = table.write()]<int N>() STROKECUT_KERNEL {
      for (int x = 0; 2 * y < lab.size().height && 2 * x < lab.size().width; ++x) {
        const int node = superpixels.labels(2 * x, 2 * y);
        (simd::Floats<N>::load(sums[node]) + simd::Floats<N>::load(out[x])).store(sums[node]);
        ++counts[node];
      }
    });
  };
  const auto next = [&](const detail::FeatureMap& map, Layer layer, int stride) {
    context.poll();
    return detail::convolve(
        weights, layer, map.size, stride, [&](int y, Rows out) { map.copy_row(y, out); }, lanes);
  };
  const auto quarter =
      detail::convolve(weights, layer::texture_quarter, filters.size(), 2, filter_and_sum, lanes);
  const auto eighth = next(quarter, layer::texture_eighth, 2);
  const auto surround = next(eighth, layer::texture_surround, 1);

  divide_rows(table.write(), counts.data(), mosaic.count(), lanes);
  detail::add_at_centres(quarter, 4, mosaic, table.write().from_column(features), lanes);
  for (const detail::FeatureMap* map : {&eighth, &surround}) {
    detail::add_at_centres(*map, 8, mosaic, table.write().from_column(2 * features), lanes);
  }
  return table;
}

}  // namespace strokecut::fitted
