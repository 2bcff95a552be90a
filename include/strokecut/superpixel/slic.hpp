#pragma once

// SLIC and SLICO superpixels (Achanta, Shaji, Smith, Lucchi, Fua and Süsstrunk, 2012): k-means on
// colour and position, in which each cluster competes only for the pixels near it.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/simd_math.hpp"
#include "strokecut/superpixel/connect.hpp"
#include "strokecut/superpixel/superpixels.hpp"

namespace strokecut {

namespace detail {

struct SlicCluster {
  Colour colour;
  float x;
  float y;
  float colour_scale;  ///< The squared colour difference that weighs as much as one grid step.
};

/// Sums over a cluster's pixels. Positions are counted from the cluster's centre.
struct SlicSums {
  int cluster = 0;
  float count = 0;
  Colour colour = {};
  float x = 0;
  float y = 0;
  float largest_difference = 0;

  void add(const SlicSums& other) {
    count += other.count;
    colour = {colour[0] + other.colour[0], colour[1] + other.colour[1],
              colour[2] + other.colour[2]};
    x += other.x;
    y += other.y;
    largest_difference = larger(largest_difference, other.largest_difference);
  }
};

/// Every `step`th of some rows of the image, and the cluster that is nearest to each pixel there.
/// Its rows are padded, so kernels need no care at their ends and bands share no memory.
class SlicBand {
 public:
  SlicBand(const ColourPlanes& image, int top, int bottom, int step)
      : image_(image),
        top_(top),
        step_(step),
        nearest_({image.size().width + simd::pack_size, divide_up(bottom - top, step)}, -1),
        distances_(nearest_.size()) {
    // The padding keeps a distance of 0, so no cluster claims it.
    for (int row = 0; row < distances_.height(); ++row) {
      std::fill_n(distances_.row(row), image.size().width, 1e30F);
    }
  }

  /// The columns, and the band's rows, of a window round a cluster.
  [[nodiscard]] Rect reach_of(const SlicCluster& cluster, Size window) const {
    const int left = static_cast<int>(cluster.x + 1) - window.width / 2;
    const int top = static_cast<int>(2 * cluster.y + 1) / 2 - window.height / 2 - top_;
    if (top + window.height <= 0 || top >= nearest_.height() * step_) {
      return {};
    }
    return intersection(
        Rect::from_edges(left, divide_up(larger(top, 0), step_), left + window.width,
                         divide_up(top + window.height, step_)),
        {0, 0, image_.size().width, nearest_.height()});
  }

  /// Gives the cluster those pixels that are nearer to it than to any so far.
  template <int N>
  STROKECUT_INLINE void claim(int number, SlicCluster cluster, Rect reach, float space_weight) {
    using Floats = simd::Floats<N>;
    const Floats mark = simd::Ints<N>(number).template bits_as<float>();
    const Floats colour_weight = 1 / cluster.colour_scale;
    const std::ptrdiff_t stride = nearest_.width();
    for (int x = reach.x; x < reach.right(); x += simd::pack_size) {
      const Floats across =
          square(Floats::iota() + (static_cast<float>(x) - cluster.x)) * space_weight;
      Column column = column_at(x, reach.y, cluster);
      float* distances = &distances_(x, reach.y);
      std::int32_t* nearest = &nearest_(x, reach.y);
      for (int i = 0; i < reach.height; ++i) {
        const Floats distance = column.difference<N>(cluster.colour) * colour_weight +
                                (across + square(column.down) * space_weight);
        const Floats least = Floats::load(distances);
        const Floats held = simd::Ints<N>::load(nearest).template bits_as<float>();
        if_less(distance, least, mark, held).template bits_as<std::int32_t>().store(nearest);
        smaller(distance, least).store(distances);
        column.advance();
        distances += stride;
        nearest += stride;
      }
    }
  }

  template <int N>
  [[nodiscard]] STROKECUT_INLINE SlicSums sum(int number, SlicCluster cluster, Rect reach,
                                              bool with_difference) const {
    using Floats = simd::Floats<N>;
    std::array<Floats, 3> colour;
    Floats count;
    Floats across;
    Floats down;
    Floats most;
    for (int x = reach.x; x < reach.right(); x += simd::pack_size) {
      Column column = column_at(x, reach.y, cluster);
      Floats in_column;
      for (int row = reach.y; row < reach.bottom(); ++row) {
        const Floats member = if_equal(simd::load_floats<N>(&nearest_(x, row)),
                                       static_cast<float>(number), 1.0F, Floats());
        colour[0] += member * column.load<N>(0);
        colour[1] += member * column.load<N>(1);
        colour[2] += member * column.load<N>(2);
        down += member * column.down;
        in_column += member;
        if (with_difference) {
          most = larger(most, member * column.difference<N>(cluster.colour));
        }
        column.advance();
      }
      count += in_column;
      across += in_column * (Floats::iota() + (static_cast<float>(x) - cluster.x));
    }
    return {number,       count.sum(), {colour[0].sum(), colour[1].sum(), colour[2].sum()},
            across.sum(), down.sum(),  with_difference ? simd::largest(most) : 0};
  }

  /// For a band with every row.
  void copy_to(Plane<std::int32_t>& clusters) const {
    clusters.paste(nearest_, {0, 0, clusters.width(), nearest_.height()}, {0, top_});
  }

 private:
  /// A pack of the image's pixels that moves down the band.
  struct Column {
    std::array<const float*, 3> channels;
    std::ptrdiff_t index;
    std::ptrdiff_t stride;
    float down;  ///< From the cluster's centre.
    float step;

    template <int N>
    [[nodiscard]] STROKECUT_INLINE simd::Floats<N> load(std::size_t channel) const {
      return simd::Floats<N>::load(channels[channel] + index);
    }
    template <int N>
    [[nodiscard]] STROKECUT_INLINE simd::Floats<N> difference(const Colour& colour) const {
      return square(load<N>(0) - colour[0]) + square(load<N>(1) - colour[1]) +
             square(load<N>(2) - colour[2]);
    }
    STROKECUT_INLINE void advance() {
      index += stride;
      down += step;
    }
  };

  [[nodiscard]] STROKECUT_INLINE Column column_at(int x, int row, const SlicCluster& from) const {
    const int y = top_ + row * step_;
    const std::ptrdiff_t width = image_.size().width;
    return {{image_.channels[0].data(), image_.channels[1].data(), image_.channels[2].data()},
            y * width + x,
            step_ * width,
            static_cast<float>(y) - from.y,
            static_cast<float>(step_)};
  }

  const ColourPlanes& image_;
  int top_;
  int step_;
  Plane<std::int32_t> nearest_;
  Plane<float> distances_;
};

class SlicClustering {
 public:
  SlicClustering(const ColourPlanes& image, const SlicOptions& options, const Context& context)
      : image_(image), context_(context), adapts_(!options.compactness) {
    const Size size = image.size();
    const double count = smaller<double>(options.count, static_cast<double>(size.area()));
    const auto fit = [&](double wanted, int most) {
      return static_cast<int>(
          std::clamp<double>(std::round(wanted), 1, smaller<double>(most, count)));
    };
    const int rows = fit(std::sqrt(count * size.height / size.width), size.height);
    const int columns = fit(count / rows, size.width);
    const float width = static_cast<float>(size.width) / static_cast<float>(columns);
    const float height = static_cast<float>(size.height) / static_cast<float>(rows);
    cluster_area_ = width * height;
    // The search window is about two grid steps wide and high, and is whole packs wide.
    window_ = {divide_up(static_cast<int>(1.8F * width), simd::pack_size) * simd::pack_size,
               2 * static_cast<int>(height) + 1};
    row_step_ = larger(1, static_cast<int>(std::sqrt(height * 0.6F)));
    band_rows_ = row_step_ * divide_up(larger(48, (1 << 13) / size.width), row_step_);

    const float colour_scale = square(options.compactness.value_or(0.1F));
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const float x = (static_cast<float>(column) + 0.5F) * width - 0.5F;
        const float y = (static_cast<float>(row) + 0.5F) * height - 0.5F;
        clusters_.push_back({image(static_cast<int>(x), static_cast<int>(y)), x, y, colour_scale});
      }
    }
  }

  /// One step of k-means. A mean needs only a sample of the rows; each pass takes other ones.
  void move_centres(int pass) {
    std::vector<std::vector<SlicSums>> found(static_cast<std::size_t>(band_count()));
    context_.for_each(band_count(), [&](int i) {
      SlicBand band = band_at(i, pass % row_step_, row_step_);
      const auto claims = assign(band);
      at(found, i).resize(claims.size());
      simd::dispatch(context_.lanes, [&]<int N>() STROKECUT_KERNEL {
        SlicSums* out = at(found, i).data();
        for (const auto& [number, reach] : claims) {
          *out++ = band.sum<N>(number, at(clusters_, number), reach, adapts_);
        }
      });
    });
    std::vector<SlicSums> totals(clusters_.size());
    for (const auto& of_band : found) {
      for (const SlicSums& sums : of_band) {
        at(totals, sums.cluster).add(sums);
      }
    }
    for (std::size_t k = 0; k < clusters_.size(); ++k) {
      move(clusters_[k], totals[k]);
    }
  }

  [[nodiscard]] PixelClusters clusters() const {
    Plane<std::int32_t> nearest(image_.size());
    context_.for_each(band_count(), [&](int i) {
      SlicBand band = band_at(i, 0, 1);
      assign(band);
      band.copy_to(nearest);
    });
    nearest[0] = larger(nearest[0], 0);  // Even NaN colours give one region.
    std::vector<Colour> colours;
    colours.reserve(clusters_.size());
    for (const SlicCluster& cluster : clusters_) {
      colours.push_back(cluster.colour);
    }
    return {std::move(nearest), std::move(colours), static_cast<int>(cluster_area_ / 3) + 1};
  }

 private:
  [[nodiscard]] int band_count() const { return divide_up(image_.size().height, band_rows_); }

  [[nodiscard]] SlicBand band_at(int index, int offset, int step) const {
    const int bottom = smaller((index + 1) * band_rows_, image_.size().height);
    return {image_, smaller(index * band_rows_ + offset, bottom), bottom, step};
  }

  /// Returns the clusters that reach into the band, and where.
  std::vector<std::pair<int, Rect>> assign(SlicBand& band) const {
    std::vector<std::pair<int, Rect>> claims;
    for (int k = 0; k < count_of(clusters_); ++k) {
      if (const Rect reach = band.reach_of(at(clusters_, k), window_); !reach.empty()) {
        claims.emplace_back(k, reach);
      }
    }
    simd::dispatch(context_.lanes, [&]<int N>() STROKECUT_KERNEL {
      for (const auto& [number, reach] : claims) {
        band.claim<N>(number, at(clusters_, number), reach, 1 / cluster_area_);
      }
    });
    return claims;
  }

  void move(SlicCluster& cluster, const SlicSums& sums) const {
    if (sums.count == 0) {
      return;
    }
    const float share = 1 / sums.count;
    cluster.colour = {sums.colour[0] * share, sums.colour[1] * share, sums.colour[2] * share};
    cluster.x += sums.x * share;
    cluster.y += sums.y * share;
    if (adapts_) {
      cluster.colour_scale = larger(sums.largest_difference, square(0.01F));
    }
  }

  const ColourPlanes& image_;
  const Context& context_;
  bool adapts_;
  float cluster_area_;
  Size window_;
  int row_step_;
  int band_rows_;
  std::vector<SlicCluster> clusters_;
};

/// The first step of slic(), in which a cluster may still be in several pieces.
inline PixelClusters slic_clusters(const ColourPlanes& lab, const SlicOptions& options,
                                   const Context& context = {}) {
  require(lab.size().area() > 0, "superpixels need an image with at least one pixel");
  if (options.count < 1 || options.iterations < 1) {
    throw Error("superpixels need a count and iterations of at least 1, not " +
                std::to_string(options.count) + " and " + std::to_string(options.iterations));
  }
  if (const auto value = options.compactness; value && !(is_finite(*value) && *value >= 1e-6F)) {
    throw Error("superpixels need a positive compactness, not " + std::to_string(*value));
  }
  SlicClustering clustering(lab, options, context);
  for (int pass = 0; pass + 1 < options.iterations; ++pass) {
    clustering.move_centres(pass);
  }
  return clustering.clusters();
}

}  // namespace detail

/// Divides an image into superpixels. The colours must be finite, and are best in to_lab()'s space.
inline Superpixels slic(const ColourPlanes& lab, const SlicOptions& options,
                        const Context& context = {}) {
  return detail::connected(detail::slic_clusters(lab, options, context), lab, context);
}

}  // namespace strokecut
