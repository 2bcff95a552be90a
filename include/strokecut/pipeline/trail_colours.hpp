#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/core/grid.hpp"
#include "strokecut/core/random.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/image/value_range.hpp"

namespace strokecut::detail {

/// A pixel's colour, scaled so that `range` becomes 0..1. A transparent pixel is black.
inline Colour scaled_colour(const ImageView& image, const ValueRange& range, Point p) {
  const auto pixel = image.rgba(p.x, p.y);
  const float gain = pixel[3] > 0 ? 1 / (range.high - range.low) : 0.0F;
  const auto scaled = [&](float sample) { return (range.clipped(sample) - range.low) * gain; };
  return {scaled(pixel[0]), scaled(pixel[1]), scaled(pixel[2])};
}

/// The main colours of an object and of its background, for recognising thin parts and gaps.
class TrailColours {
 public:
  TrailColours() = default;

  /// `labels` are those of the working pixels, with 0 for the background. The image must outlive
  /// this.
  TrailColours(const ImageView& image, ValueRange range, const Grid& grid, const BytePlane& labels,
               const Context& context = {})
      : image_(&image), range_(range) {
    constexpr int probes = 1536;
    std::vector<Colour> object;
    std::vector<Colour> rest;
    Random random(1);
    for (int i = 0; i < probes; ++i) {
      const int x = grid.window.x + random.below(grid.window.width);
      const int y = grid.window.y + random.below(grid.window.height);
      (labels(grid.column_at(x), grid.row_at(y)) == 0 ? rest : object).push_back(colour_at({x, y}));
    }
    object_ = main_colours(object, 8, 0.05F, context);
    // The thin parts are still among the background, but too rare to be a main colour of it.
    background_ = main_colours(rest, 16, 0.015F, context);
    plain_ = plain_colours(background_, rest);
  }

  [[nodiscard]] bool knows_both() const { return !object_.empty() && !background_.empty(); }

  /// A pixel's squared distance to the background's colours, divided by that to the object's. A
  /// constant in the divisor keeps it low where object and background look alike.
  [[nodiscard]] float likeness(Point p) const {
    const Colour colour = colour_at(p);
    return nearest(background_, colour) / (nearest(object_, colour) + 0.01F);
  }

  [[nodiscard]] float distance_to_background(Point p) const {
    return std::sqrt(nearest(background_, colour_at(p)));
  }

  /// Whether the background has just a few even colours, as a wall or the sky has.
  [[nodiscard]] bool has_plain_background() const { return !plain_.empty(); }

  [[nodiscard]] float distance_to_plain(Point p) const {
    return std::sqrt(nearest(plain_, colour_at(p)));
  }

  [[nodiscard]] Colour colour_at(Point p) const { return scaled_colour(*image_, range_, p); }

  /// White is taken to be a power of two, so that 12 bits stored in 16 count as 8 do.
  [[nodiscard]] bool is_white_or_black(const Colour& colour) const {
    const float white = std::exp2(std::ceil(std::log2(larger(range_.high, 1e-30F))));
    const auto level = [&](float scaled) {
      return range_.low + scaled * (range_.high - range_.low);
    };
    const auto [least, most] = std::minmax_element(colour.begin(), colour.end());
    return level(*least) > 0.94F * white || level(*most) < 0.25F * white;
  }

 private:
  /// The squared distance to the nearest centre.
  static float nearest(const std::vector<Colour>& centres, const Colour& colour) {
    float least = 1e30F;
    for (const Colour& centre : centres) {
      least = smaller(least, squared_distance(colour, centre));
    }
    return least;
  }

  /// The common ones among the centres, if nearly all the sample lies close to them; else none.
  static std::vector<Colour> plain_colours(std::vector<Colour> centres,
                                           const std::vector<Colour>& sample) {
    const auto share_within = [&](float distance, const std::vector<Colour>& some) {
      const auto is_close = [&](const Colour& c) { return nearest(some, c) < square(distance); };
      return static_cast<double>(std::count_if(sample.begin(), sample.end(), is_close)) /
             larger(count_of(sample), 1);
    };
    std::erase_if(centres,
                  [&](const Colour& centre) { return share_within(0.1F, {centre}) < 0.15; });
    return share_within(0.08F, centres) > 0.91 ? centres : std::vector<Colour>();
  }

  /// The centres of those clusters that hold at least `least_share` of the sample.
  static std::vector<Colour> main_colours(const std::vector<Colour>& sample, int clusters,
                                          float least_share, const Context& context) {
    const std::vector<Colour> centres = kmeans(sample, {clusters, 2}, context);
    std::vector<Colour> kept;
    if (!centres.empty()) {
      const BytePlane nearest = nearest_centres(as_row(sample), centres, context);
      for (int k = 0; k < count_of(centres); ++k) {
        const auto members = static_cast<float>(std::count(nearest.begin(), nearest.end(), k));
        if (members >= least_share * static_cast<float>(sample.size())) {
          kept.push_back(at(centres, k));
        }
      }
    }
    return kept;
  }

  const ImageView* image_ = nullptr;
  ValueRange range_;
  std::vector<Colour> object_, background_, plain_;
};

}  // namespace strokecut::detail
