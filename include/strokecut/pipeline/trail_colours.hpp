#pragma once

#include <algorithm>
#include <vector>

#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/core/grid.hpp"
#include "strokecut/core/random.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/image/value_range.hpp"

namespace strokecut::detail {

/// The main colours of an object and of its background, for recognising thin parts.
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
  }

  [[nodiscard]] bool knows_both() const { return !object_.empty() && !background_.empty(); }

  /// A pixel's squared distance to the background's colours, divided by that to the object's. A
  /// constant in the divisor keeps it low where object and background look alike.
  [[nodiscard]] float likeness(Point p) const {
    const Colour colour = colour_at(p);
    const auto nearest = [&](const std::vector<Colour>& centres) {
      float least = 1e30F;
      for (const Colour& centre : centres) {
        least = smaller(least, squared_distance(colour, centre));
      }
      return least;
    };
    return nearest(background_) / (nearest(object_) + 0.01F);
  }

 private:
  [[nodiscard]] Colour colour_at(Point p) const {
    const auto pixel = image_->rgba(p.x, p.y);
    const float gain = pixel[3] > 0 ? 1 / (range_.high - range_.low) : 0.0F;
    const auto scaled = [&](float sample) { return (range_.clipped(sample) - range_.low) * gain; };
    return {scaled(pixel[0]), scaled(pixel[1]), scaled(pixel[2])};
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
  std::vector<Colour> object_, background_;
};

}  // namespace strokecut::detail
