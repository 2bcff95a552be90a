#pragma once

// The planes on which one part of a matte is solved.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "strokecut/core/grid.hpp"
#include "strokecut/image/blur.hpp"
#include "strokecut/image/read_colours.hpp"
#include "strokecut/output/matting/trimap.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/for_each_pack.hpp"

namespace strokecut::detail {

/// An image as the matte sees it: on a grid, which may be coarser than its pixels.
struct MattePicture {
  const ImageView& image;
  ValueRange range;
  Grid grid;

  /// Pixels that are more transparent than this take no part, and keep the mask's value.
  static constexpr float least_opacity = 0.5F;

  /// A highlight may be any number of times as bright as white, which would overflow the sums.
  static float bounded(float level) { return std::clamp(level, -4.0F, 4.0F); }

  /// The image's pixel in the middle of a working pixel.
  [[nodiscard]] Point pixel_of(Point p) const {
    return grid.is_full_size() ? p + grid.window.corner()
                               : Point{grid.centre_x(p.x), grid.centre_y(p.y)};
  }

  /// That pixel as read_colours() gives it; none if it is transparent.
  [[nodiscard]] std::optional<Colour> colour_at(Point p) const {
    const Point pixel = pixel_of(p);
    const auto rgba = image.rgba(pixel.x, pixel.y);
    if (rgba[3] < least_opacity) {
      return std::nullopt;
    }
    const float opacity = smaller(rgba[3], 1.0F);
    const float gain = opacity / (range.high - range.low);
    const auto level = [&](float sample) {
      return bounded((sample - range.low) * gain + (1 - opacity) / 2);
    };
    return Colour{level(rgba[0]), level(rgba[1]), level(rgba[2])};
  }
};

/// An area of a picture. Its planes have a margin of absent pixels, so that kernels can treat them
/// as flat arrays and read neighbours without a test.
struct MatteTile {
  static constexpr int margin = 4;

  /// Unknown pixels that share their samples, and the mean of each side's nearest.
  struct Block {
    Rect area;
    std::vector<int> pixels;
    Colour object, ground;
    float ground_variance = 0;
  };

  Rect area;  ///< In the picture's grid, without the margin.
  Size size = area.grown(margin).size();
  ColourPlanes colours{size};
  Plane<float> present{size};   ///< 0 in the margin and where the image is transparent; else 1.
  Plane<float> unknown{size};   ///< 1 for the pixels of the band that are present; else 0.
  Plane<float> alpha{size};     ///< At first the mask.
  Plane<float> guess{size};     ///< The mask, feathered.
  Plane<float> variance{size};  ///< Of the α that a pixel's own colour suggests.
  std::vector<int> packs;       ///< Where packs begin that cover the unknown pixels.
  std::vector<Block> blocks;

  MatteTile(const MattePicture& picture, const Trimap& trimap, Rect part, const Context& context)
      : area(part) {
    const ColourPlanes read =
        read_colours(picture.image, picture.grid, area, picture.range, context);
    const BytePlane values = trimap.crop(area);
    const bool has_alpha = picture.image.layout().has_alpha();
    for (int y = 0; y < area.height; ++y) {
      const int row = index_of({area.x, area.y + y});
      for (int channel = 0; channel < 3; ++channel) {
        const float* levels = at(read.channels, channel).row(y);
        std::transform(levels, levels + area.width, &at(colours.channels, channel)[row],
                       MattePicture::bounded);
      }
      for (const Run run : runs_of(values.row(y), 0, area.width)) {
        std::fill_n(&alpha[row + run.begin], run.length(),
                    Trimap::leans_to_object(run.value) ? 1 : 0);
        std::fill_n(&unknown[row + run.begin], run.length(), Trimap::in_band(run.value) ? 1 : 0);
      }
      std::fill_n(&present[row], area.width, 1.0F);
      for (int x = 0; has_alpha && x < area.width; ++x) {
        if (!picture.colour_at(area.corner() + Point{x, y})) {
          present[row + x] = unknown[row + x] = 0;
        }
      }
    }
    packs = packs_over(unknown);
    feather(context);
  }

  /// Where a pixel of the picture's grid is in the planes.
  [[nodiscard]] int index_of(Point p) const {
    return (p.y - area.y + margin) * size.width + p.x - area.x + margin;
  }

  /// Calls `visit(pixel, index)` for the unknown pixels in a part of the area.
  template <class Visit>
  void for_each_unknown(Rect part, const Visit& visit) const {
    for (int y = part.y; y < part.bottom(); ++y) {
      for (int x = part.x, i = index_of({x, y}); x < part.right(); ++x, ++i) {
        if (unknown[i] != 0) {
          visit(Point{x, y}, i);
        }
      }
    }
  }

  /// The beginnings of packs that do not overlap, and cover all values that are not 0.
  static std::vector<int> packs_over(const Plane<float>& flags) {
    std::vector<int> beginnings;
    for (int i = 0; i < flags.area(); ++i) {
      if (flags[i] != 0) {
        beginnings.push_back(i);
        i += simd::pack_size - 1;
      }
    }
    return beginnings;
  }

 private:
  /// Where the colours say nothing, the edge will follow this, and so has no steps.
  void feather(const Context& context) {
    const auto product = [](const auto& a, const auto& b) STROKECUT_KERNEL { return a * b; };
    const auto ratio = [](const auto& a, const auto& b)
                           STROKECUT_KERNEL { return a / larger(b, 1e-6F); };
    map_pixels(guess, product, context, alpha, present);
    map_pixels(guess, ratio, context, blurred(guess, context), blurred(present, context));
  }
};

}  // namespace strokecut::detail
