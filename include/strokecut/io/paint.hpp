#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "strokecut/core/plane.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/image/image.hpp"

namespace strokecut::detail {

/// Red, green and blue from 0 to 255, and then alpha.
struct PaintPixel {
  Colour colour;
  float alpha;
};

inline PaintPixel converted_paint_pixel(const ImageView& image, Point at) {
  const auto rgba = image.rgba(at.x, at.y);
  const auto level = [](float share) { return 255 * smaller(larger(0.0F, share), 1.0F); };
  return {{level(rgba[0]), level(rgba[1]), level(rgba[2])}, level(rgba[3])};
}

[[gnu::always_inline]] inline PaintPixel paint_pixel(const ImageView& image, Point at) {
  const Layout layout = image.layout();
  if (image.sample_type() != SampleType::uint8 || layout.premultiplied) {
    return converted_paint_pixel(image, at);
  }
  const auto* pixel = image.row<std::uint8_t>(at.y) + std::ptrdiff_t{at.x} * layout.channels;
  const auto level = [&](int channel) { return static_cast<float>(pixel[channel]); };
  return {{level(layout.rgb[0]), level(layout.rgb[1]), level(layout.rgb[2])},
          layout.has_alpha() ? level(layout.alpha) : 255};
}

/// Where a picture of scribbles has paint: what is opaque in a layer, what differs from the photo
/// in a copy of it, or what differs from the paper on a blank sheet.
class Paint {
 public:
  Paint(const ImageView& scribbles, const ImageView& photo)
      : scribbles_(scribbles), photo_(photo), painted_(photo.size()) {
    survey();
    const float least_alpha = strongest_alpha() / 2;
    const float least_change = square(16 + 5 * noise_);
    for (int y = 0; y < size().height; ++y) {
      for (int x = 0; x < size().width; ++x) {
        const PaintPixel pixel = paint_pixel(scribbles_, {x, y});
        if (pixel.alpha > least_alpha &&
            (ground_ == Ground::none ||
             squared_distance(pixel.colour, beneath({x, y})) > least_change)) {
          painted_(x, y) = 1;
        }
      }
    }
  }

  [[nodiscard]] Size size() const { return painted_.size(); }
  [[nodiscard]] bool covers(Point p) const {
    return Rect::of(size()).contains(p) && painted_(p) != 0;
  }
  [[nodiscard]] Colour colour(Point p) const { return paint_pixel(scribbles_, p).colour; }
  /// How far a colour may stray from its brush's. Lossy compression makes it more.
  [[nodiscard]] float tolerance() const { return smaller(24 + 12 * noise_, 72.0F); }

  template <class Visit>
  void for_each_pixel(const Visit& visit) const {
    for (int y = 0; y < size().height; ++y) {
      for (int x = 0, end = 0; x < size().width; x = end) {
        end = end_of_stretch(painted_.row(y), x, size().width);
        for (; x < end && painted_(x, y) != 0; ++x) {
          visit(Point{x, y});
        }
      }
    }
  }

  /// Whether compression alone might have changed the pixel so: it smears small, vivid details.
  [[nodiscard]] bool is_faint(Point p) const {
    return squared_distance(colour(p), beneath(p)) < square(smaller(100 * noise_, 56.0F));
  }

  /// Whether the paint at `p` is a thinner coat of the colour `full`.
  [[nodiscard]] bool is_thinner(Point p, const Colour& full) const {
    const float between = std::sqrt(squared_distance(colour(p), full));
    if (ground_ == Ground::none || between <= 3 + 2 * noise_) {  // A layer thins by its alpha.
      return false;
    }
    const Colour ground = beneath(p);
    const float to_here = std::sqrt(squared_distance(ground, colour(p)));
    const float to_full = std::sqrt(squared_distance(ground, full));
    return to_full - to_here > 0.8F * between;
  }

 private:
  enum class Ground { none, photo, paper };

  [[nodiscard]] Colour beneath(Point p) const {
    return ground_ == Ground::photo ? paint_pixel(photo_, p).colour : paper_;
  }

  /// Decides from a sample of the pixels what was painted on, and how much compression changed.
  void survey() {
    const std::array<Colour, 3> grounds = {Colour{}, Colour{0, 0, 0}, Colour{255, 255, 255}};
    std::array<float, 3> matches = {};
    std::array<float, 3> deviation = {};
    float clear = 0;
    float samples = 0;
    const int step = 1 + static_cast<int>(std::sqrt(static_cast<double>(size().area())) / 128);
    for (int y = 0; y < size().height; y += step) {
      for (int x = 0; x < size().width; x += step) {
        const PaintPixel pixel = paint_pixel(scribbles_, {x, y});
        const PaintPixel original = paint_pixel(photo_, {x, y});
        if (original.alpha == 0) {
          continue;
        }
        ++samples;
        clear += static_cast<float>(pixel.alpha == 0);
        for (std::size_t i = 0; i < grounds.size() && pixel.alpha > 0; ++i) {
          const float distance =
              std::sqrt(squared_distance(pixel.colour, i == 0 ? original.colour : grounds[i]));
          matches[i] += static_cast<float>(distance < 24);
          deviation[i] += distance < 24 ? distance : 0;
        }
      }
    }
    const auto best = std::max_element(matches.begin(), matches.end()) - matches.begin();
    if (clear == 0) {
      require(at(matches, best) >= samples / 4,
              "it is not a transparent layer, a copy of the image, or white or black paper");
      ground_ = best == 0 ? Ground::photo : Ground::paper;
      paper_ = at(grounds, best);
      noise_ = at(deviation, best) / larger(at(matches, best), 1.0F);
    }
  }

  /// A layer may be see-through all over, so that the photo shows while painting.
  [[nodiscard]] float strongest_alpha() const {
    float strongest = 0;
    for (int y = 0; y < size().height && strongest < 255; ++y) {
      for (int x = 0; x < size().width; ++x) {
        strongest = larger(strongest, paint_pixel(scribbles_, {x, y}).alpha);
      }
    }
    return strongest;
  }

  ImageView scribbles_;
  ImageView photo_;
  BytePlane painted_;
  Ground ground_ = Ground::none;
  Colour paper_ = {};
  float noise_ = 0;  ///< The mean change of the pixels that were not painted.
};

}  // namespace strokecut::detail
