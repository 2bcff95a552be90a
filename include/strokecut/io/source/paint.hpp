#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/io/source/colour_bounds.hpp"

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
        if (pixel.alpha > least_alpha && differs({x, y}, pixel.colour, least_change)) {
          painted_(x, y) = 1;
        }
      }
    }
    see_through_ = ground_ == Ground::photo ? measure_see_through() : 0;
  }

  [[nodiscard]] Size size() const { return painted_.size(); }
  [[nodiscard]] bool covers(Point p) const {
    return Rect::of(size()).contains(p) && painted_(p) != 0;
  }
  /// The paint's colour, without what shows through it.
  [[nodiscard]] Colour colour(Point p) const {
    Colour seen = paint_pixel(scribbles_, p).colour;
    if (see_through_ > 0) {
      const Colour ground = beneath(p);
      for (std::size_t i = 0; i < seen.size(); ++i) {
        seen[i] =
            std::clamp((seen[i] - see_through_ * ground[i]) / (1 - see_through_), 0.0F, 255.0F);
      }
    }
    return seen;
  }
  /// How far a colour may stray from its brush's. Lossy compression makes it more.
  [[nodiscard]] float tolerance() const {
    return smaller((24 + 12 * noise_) / (1 - see_through_), 72.0F);
  }

  template <class Visit>
  void for_each_pixel(const Visit& visit) const {
    for (int y = 0; y < size().height; ++y) {
      for (const Run run : runs_of(painted_.row(y), 0, size().width)) {
        for (int x = run.begin; x < run.end && run.value != 0; ++x) {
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

  /// Whether the paint at `p` could be a mix of these brushes with each other or with the ground.
  [[nodiscard]] bool is_mix(Point p, const std::vector<Colour>& brushes) const {
    ColourBounds bounds(brushes.empty() ? colour(p) : brushes.front());
    for (const Colour& brush : brushes) {
      bounds.add(brush);
    }
    if (ground_ != Ground::none) {
      bounds.add(beneath(p));
    }
    return squared_distance(bounds.nearest(colour(p)), colour(p)) < square(tolerance());
  }

 private:
  enum class Ground { none, photo, paper };

  [[nodiscard]] Colour beneath(Point p) const {
    return ground_ == Ground::photo ? paint_pixel(photo_, p).colour : paper_;
  }

  /// Whether `seen` is more than the ground at `p`. JPEG keeps a pixel's luma, but may give it the
  /// chroma of its neighbours, which at a vivid edge makes colours that the photo does not have.
  [[nodiscard]] bool differs(Point p, const Colour& seen, float least_change) const {
    if (ground_ == Ground::none) {
      return true;
    }
    if (squared_distance(seen, beneath(p)) <= least_change) {
      return false;
    }
    ColourBounds smear(beneath(p));
    const Rect around = intersection(Rect{p.x, p.y, 1, 1}.grown(2), Rect::of(size()));
    for (int y = around.y; y < around.bottom(); ++y) {
      for (int x = around.x; x < around.right(); ++x) {
        smear.add_chroma(beneath({x, y}));
      }
    }
    return squared_distance(seen, smear.nearest(seen)) > least_change;
  }

  /// The share of the photo that shows through the paint. Where two painted pixels differ in the
  /// photo, they differ by that share of it in the copy. Soft edges vote for all shares alike.
  [[nodiscard]] float measure_see_through() const {
    constexpr int steps = 20;
    std::array<int, steps> votes = {};
    for_each_pixel([&](Point p) {
      for (const Point other : {p + Point{3, 0}, p + Point{0, 3}}) {
        const float detail = covers(other) ? luma(beneath(other)) - luma(beneath(p)) : 0;
        if (std::abs(detail) > 6 + 2 * noise_) {
          const float kept = (luma(colour(other)) - luma(colour(p))) / detail;
          if (const long step = std::lround(kept * steps); step >= 0 && step < steps) {
            ++at(votes, step);
          }
        }
      }
    });
    const auto* best = std::max_element(votes.begin(), votes.end() - steps / 5);
    const bool is_clear = *best > 10 + 2 * votes.front();
    return is_clear ? static_cast<float>(best - votes.begin()) / steps : 0;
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
  float see_through_ = 0;
  float noise_ = 0;  ///< The mean change of the pixels that were not painted.
};

}  // namespace strokecut::detail
