#pragma once

// Tells soft stretches of an outline from hard ones, by a matte that was solved in a wide band.
//
// Such a matte cannot simply be believed: it takes a shadow, or a stripe near the edge, for a mix
// of object and background. But those are few and run parallel to a sharp outline, while hair has
// many strands that cross it, and blur has no sharp outline.

#include <algorithm>
#include <array>
#include <cmath>

#include "strokecut/image/blur.hpp"
#include "strokecut/output/matting/tile.hpp"

namespace strokecut::detail {

/// What the surroundings of a block look like.
struct EdgeFeatures {
  float crossing = 0;     ///< The share of α's gradient that points along the outline.
  float colour_step = 0;  ///< How much the colour changes right at the outline.
  float alpha_step = 0;   ///< The same for α: about 1 at a hard edge.
  float strands = 0;      ///< How much α varies in all, for the length of the outline.
  float contrast = 0;     ///< Between the mean colours of the two sides.
  float variance = 0;     ///< Of α, where it departs from the mask.

  /// Where the sides look alike, or the picture has no edge at all, a wide band would be a fog.
  [[nodiscard]] bool are_soft(float least_contrast) const {
    return contrast > least_contrast && colour_step > least_contrast / 4 &&
           (show_blur() || show_hair());
  }

  /// A logistic regression, fitted on composites with drawn hair and on photos with true masks.
  [[nodiscard]] bool show_hair() const {
    if (crossing < 0.25F && alpha_step > 0.8F) {  // Stripes behind a hard edge, however many.
      return false;
    }
    const float logit = 5.9F * crossing + 2.2F * std::log(smaller(strands, 60.0F) + 1) -
                        1.25F * std::log(colour_step + 0.02F) - 0.5F * std::log(variance + 0.004F);
    return logit > 8.8F;
  }

  /// α falls slowly, and the colours leave little doubt of it.
  [[nodiscard]] bool show_blur() const { return alpha_step < 0.8F && variance < 0.012F; }
};

/// Sums over the blocks of a grid.
class EdgeSurvey {
 public:
  /// The band reaches `radius` pixels from the outline.
  EdgeSurvey(Size grid, int radius) : block_side_(std::clamp((radius + 3) / 7 * 4, 8, 16)) {
    static_assert(Trimap::tile_side % 48 == 0, "threads must not share a block");
    sums_.fill(
        Plane<float>({divide_up(grid.width, block_side_), divide_up(grid.height, block_side_)}));
  }

  [[nodiscard]] Point block_of(Point p) const { return {p.x / block_side_, p.y / block_side_}; }

  /// Adds the unknown pixels in a part of a solved tile.
  void add(Rect part, const MatteTile& tile) {
    tile.for_each_unknown(part, [&](Point p, int i) {
      const auto terms = terms_at(tile, i);
      const Point block = block_of(p);
      for (int k = 0; k < count_of(terms); ++k) {
        at(sums_, k)(block) += at(terms, k);
      }
    });
    for (const MatteTile::Block& block : tile.blocks) {
      if (const Rect inside = intersection(block.area, part); !inside.empty()) {
        sums_[contrast](block_of(inside.corner())) += contrast_of(block);
        sums_[sample_blocks](block_of(inside.corner())) += 1;
      }
    }
  }

  [[nodiscard]] Plane<EdgeFeatures> features(const Context& context) const {
    const auto around = [&](Sum sum) { return blurred(at(sums_, sum), context); };
    const Plane<float> normal_x = around(mask_x);
    const Plane<float> normal_y = around(mask_y);
    Plane<float> along(normal_x.size());
    Plane<float> all(normal_x.size());
    for (int i = 0; i < all.area(); ++i) {
      const float x = normal_x[i];
      const float y = normal_y[i];
      along[i] = (sums_[alpha_xx][i] * y * y - 2 * sums_[alpha_xy][i] * x * y +
                  sums_[alpha_yy][i] * x * x) /
                 (x * x + y * y + 1e-9F);
      all[i] = sums_[alpha_xx][i] + sums_[alpha_yy][i];
    }
    Plane<EdgeFeatures> features(all.size());
    const auto set = [&](float EdgeFeatures::*feature, const Plane<float>& sum,
                         const Plane<float>& weight) {
      for (int i = 0; i < features.area(); ++i) {
        features[i].*feature = sum[i] / (weight[i] + 1e-6F);
      }
    };
    const Plane<float> outline = around(mask_step);
    all = blurred(all, context);
    set(&EdgeFeatures::crossing, blurred(along, context), all);
    set(&EdgeFeatures::strands, all, outline);
    set(&EdgeFeatures::colour_step, around(colour_step), outline);
    set(&EdgeFeatures::alpha_step, around(alpha_step), outline);
    set(&EdgeFeatures::contrast, around(contrast), around(sample_blocks));
    set(&EdgeFeatures::variance, around(departure_variance), around(departure));
    return features;
  }

 private:
  enum Sum {
    mask_x,  // ∇m, the gradient of the feathered mask
    mask_y,
    mask_step,    // ∇m·∇m
    alpha_step,   // ∇α·∇m
    colour_step,  // |∇I·∇m|
    alpha_xx,     // ∇α∇αᵀ / |∇α|
    alpha_xy,
    alpha_yy,
    departure,           // |α − m|
    departure_variance,  // That, times α's variance
    contrast,            // |F − B| of each block of samples
    sample_blocks,
    sum_count
  };

  /// Without hue, any grey of a busy background passes for a mix. Such a block counts against.
  static float contrast_of(const MatteTile::Block& block) {
    const auto is_grey = [](const Colour& c) {
      return std::abs(c[0] - c[1]) + std::abs(c[1] - c[2]) < 0.01F;
    };
    const bool misleads =
        is_grey(block.object) && is_grey(block.ground) && block.ground_variance > square(0.05F);
    return std::sqrt(squared_distance(block.object, block.ground)) * (misleads ? -1.0F : 1.0F);
  }

  /// The sums before `contrast` have a term for each pixel.
  static std::array<float, contrast> terms_at(const MatteTile& tile, int i) {
    const auto gradient = [&](const Plane<float>& plane) {
      const auto slope = [&](int step) {
        return (plane[i + step] - plane[i - step]) / 2 * tile.present[i + step] *
               tile.present[i - step];
      };
      return std::array{slope(1), slope(tile.size.width)};
    };
    const auto [mx, my] = gradient(tile.guess);
    const auto [ax, ay] = gradient(tile.alpha);
    float squared_step = 0;
    if (mx != 0 || my != 0) {
      for (const Plane<float>& channel : tile.colours.channels) {
        const auto [cx, cy] = gradient(channel);
        squared_step += square(cx * mx + cy * my);
      }
    }
    const float per_length = 1 / std::sqrt(ax * ax + ay * ay + 1e-12F);
    const float away = std::abs(tile.alpha[i] - tile.guess[i]);
    return {mx,
            my,
            mx * mx + my * my,
            ax * mx + ay * my,
            std::sqrt(squared_step),
            ax * ax * per_length,
            ax * ay * per_length,
            ay * ay * per_length,
            away,
            away * tile.variance[i]};
  }

  int block_side_;
  std::array<Plane<float>, sum_count> sums_;
};

}  // namespace strokecut::detail
