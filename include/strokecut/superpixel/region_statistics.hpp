#pragma once

// What each superpixel holds: its area, its mean colour and how uneven it is.

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/simd_math.hpp"
#include "strokecut/superpixel/superpixels.hpp"

namespace strokecut {

/// For each region, the sum of `value_at(index)` over its pixels.
template <class T, class ValueAt>
Buffer<T> sum_over_regions(const Superpixels& regions, const ValueAt& value_at) {
  // Neighbouring pixels mostly add to the same region. With four sums for each region, one
  // addition need not wait for the one before.
  Buffer<std::array<T, 4>> partial(regions.count);
  const std::int32_t* labels = regions.labels.data();
  const std::ptrdiff_t area = regions.labels.area();
  for (std::ptrdiff_t i = 0; i < area; ++i) {
    at(partial[labels[i]], i & 3) += value_at(i);
  }
  Buffer<T> sums(regions.count);
  std::transform(partial.begin(), partial.end(), sums.begin(),
                 [](const auto& four) { return (four[0] + four[1]) + (four[2] + four[3]); });
  return sums;
}

inline Buffer<int> region_areas(const Superpixels& regions) {
  return sum_over_regions<int>(regions, [](std::ptrdiff_t) { return 1; });
}

/// Each region's mean of `values`, given its area.
inline Buffer<float> region_means(const Superpixels& regions, const Buffer<int>& areas,
                                  const PlaneRef<float>& values) {
  require(values->size() == regions.labels.size() && areas.size() == regions.count,
          "the values or the areas do not fit the regions");
  const auto sums =
      sum_over_regions<double>(regions, [in = values->data()](std::ptrdiff_t i) { return in[i]; });
  Buffer<float> means(regions.count);
  std::transform(sums.begin(), sums.end(), areas.begin(), means.begin(),
                 [](double sum, int area) { return static_cast<float>(sum / larger(area, 1)); });
  return means;
}

/// One row, with a colour for each region.
inline ColourPlanes mean_colours(const Superpixels& regions, const Buffer<int>& areas,
                                 const ColourPlanes& colours, const Context& context = {}) {
  ColourPlanes row({regions.count, 1});
  context.for_each(3, [&](int c) {
    const Buffer<float> means = region_means(regions, areas, at(colours.channels, c));
    std::copy(means.begin(), means.end(), at(row.channels, c).begin());
  });
  return row;
}

namespace detail {

/// The luma, less that of the first pixel, with its border repeated `margin` times all round.
inline Plane<float> padded_grey(const ColourPlanes& rgb, int margin, const Context& context) {
  const Size size = rgb.size();
  Plane<float> grey({size.width + 2 * margin, size.height + 2 * margin});
  simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
    for (int y = 0; y < grey.height(); ++y) {
      const int from = std::clamp(y - margin, 0, size.height - 1);
      float* row = grey.row(y) + margin;
      for (int x = 0; x < size.width; x += simd::pack_size) {
        const auto load = [&](const Plane<float>& channel) STROKECUT_KERNEL {
          return simd::Floats<N>::load(&channel(x, from)) - channel[0];
        };
        (load(rgb.channels[0]) * 0.299F + load(rgb.channels[1]) * 0.587F +
         load(rgb.channels[2]) * 0.114F)
            .store(row + x);
      }
      std::fill_n(row - margin, margin, row[0]);
      std::fill_n(row + size.width, margin, row[size.width - 1]);
    }
  });
  return grey;
}

/// The variance of the 5×5 values round `centre`.
template <int N>
STROKECUT_INLINE simd::Floats<N> local_variance(const float* centre, std::ptrdiff_t stride) {
  const auto own = simd::Floats<N>::load(centre);
  simd::Floats<N> sum;
  simd::Floats<N> squares;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) {
      const auto value = simd::Floats<N>::load(centre + y * stride + x) - own;
      sum += value;
      squares += square(value);
    }
  }
  return larger(squares * (1.0F / 25) - square(sum * (1.0F / 25)), 0.0F);
}

template <int N>
STROKECUT_INLINE simd::Floats<N> squared_sobel(const float* centre, std::ptrdiff_t stride) {
  const auto slope = [&](std::ptrdiff_t along, std::ptrdiff_t across) STROKECUT_KERNEL {
    const auto step = [&](const float* middle) STROKECUT_KERNEL {
      return simd::Floats<N>::load(middle + along) - simd::Floats<N>::load(middle - along);
    };
    return step(centre - across) + step(centre) * 2.0F + step(centre + across);
  };
  return square(slope(1, stride)) + square(slope(stride, 1));
}

}  // namespace detail

/// How uneven the grey is at each pixel, from 0 to 1: its deviation over 5×5 pixels times its Sobel
/// magnitude, each divided by its largest value in the image. A flat image gives 0.
inline Plane<float> inhomogeneity(const ColourPlanes& rgb, const Context& context = {}) {
  require(rgb.size().area() > 0, "inhomogeneity needs an image with at least one pixel");
  const Plane<float> grey = detail::padded_grey(rgb, 2, context);
  Plane<float> product(rgb.size());
  context.poll();
  simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    const int width = product.width();
    Floats most_variance;
    Floats most_slope;
    for (int y = 0; y < product.height(); ++y) {
      for (int x = 0; x < width; x += simd::pack_size) {
        const float* centre = &grey(x + 2, y + 2);
        const Floats variance = detail::local_variance<N>(centre, grey.width());
        const Floats slope = detail::squared_sobel<N>(centre, grey.width());
        most_variance = larger(most_variance, simd::keep_first(variance, width - x));
        most_slope = larger(most_slope, simd::keep_first(slope, width - x));
        (variance * slope).store(&product(x, y));
      }
    }
    const float most = simd::largest(most_variance) * simd::largest(most_slope);
    const float scale = most > 1e-30F ? 1 / most : 0;
    for (std::ptrdiff_t i = 0; i < product.area(); i += simd::pack_size) {
      smaller(simd::sqrt(Floats::load(&product[i]) * scale), 1.0F).store(&product[i]);
    }
  });
  return product;
}

}  // namespace strokecut
