#pragma once

// A window's colours as the object network sees them, whatever the window's size and shape.

#include <cmath>

#include "strokecut/image/read_colours.hpp"
#include "strokecut/methods/fusion/object_network.hpp"
#include "strokecut/pipeline/sighting.hpp"

namespace strokecut::detail::fusion {

inline constexpr Size window_size = {window_side, window_side};

/// How one axis of a window is read from an image that has `pixels` along it.
struct WindowAxis {
  /// The window's samples that lie in the image. They come in pairs, as the network takes them.
  int first = 0, last = 0;
  int begin = 0, end = 0;                                   ///< The pixels to read.
  int count = 0;                                            ///< How many means to take of them.
  Buffer<Between> places{window_side, Between::nowhere()};  ///< Each sample's, among the means.

  WindowAxis(Extent window, int pixels) {
    constexpr int pairs = window_side / 2;
    const auto pair_at = [&](double edge, int least, int most) {
      return static_cast<int>(
          std::clamp<double>(std::round(window.steps_to(edge, pairs)), least, most));
    };
    first = 2 * pair_at(0, 0, pairs - 1);
    last = 2 * pair_at(pixels, first / 2 + 1, pairs);
    // Without averaging, a window with this many pixels to a sample would alias.
    const bool shrinks = window.length() >= 1.5 * window_side;
    const auto pixel_at = [&](int sample, double slack, int least, int most) {
      const double edge = std::round(window.at(sample, window_side) + (shrinks ? 0 : slack));
      return static_cast<int>(std::clamp<double>(edge, least, most));
    };
    begin = pixel_at(first, -1, 0, pixels - 1);
    end = pixel_at(last, 1, begin + 1, pixels);
    count = shrinks ? smaller(last - first, end - begin) : end - begin;
    for (int i = first; i < last; ++i) {
      places[i] = shrinks ? Between::centres(i - first, last - first, count)
                          : Between::at(window.at(i + 0.5, window_side) - 0.5 - begin, count);
    }
  }
};

/// The mean of each 2×2 pixels.
inline Plane<float> halved(const Plane<float>& plane) {
  Plane<float> half({plane.width() / 2, plane.height() / 2});
  for (int y = 0; y < half.height(); ++y) {
    const float* above = plane.row(2 * y);
    const float* below = plane.row(2 * y + 1);
    for (int x = 0; x < half.width(); ++x) {
      half(x, y) = ((above[2 * x] + below[2 * x]) + (above[2 * x + 1] + below[2 * x + 1])) / 4;
    }
  }
  return half;
}

struct WindowColours {
  Rect inside;  ///< The samples that lie in the image. The others are 0.
  /// Lightness and two opponent colours, with mean 0 and a fixed spread.
  ColourPlanes colours;
  ColourPlanes half;

  WindowColours(const Query& query, const Box& window, const Context& context) {
    const Size size = query.image.size();
    const WindowAxis across(window.x, size.width);
    const WindowAxis down(window.y, size.height);
    inside = Rect::from_edges(across.first, down.first, across.last, down.last);
    const Grid grid{Rect::from_edges(across.begin, down.begin, across.end, down.end),
                    {across.count, down.count}};
    // A wider range than the window's own keeps a plain surface from looking like strong noise.
    const ValueRange range =
        query.range ? *query.range
                    : robust_range(query.image, hull(grid.window, window.scaled(2).pixels(size)));
    const ColourPlanes rgb = read_colours(query.image, grid, Rect::of(grid.size), range, context);
    for (int c = 0; c < 3; ++c) {
      at(colours.channels, c) = resampled(at(rgb.channels, c), across.places, down.places, 0);
    }
    standardise(context.lanes);
    for (int c = 0; c < 3; ++c) {
      at(half.channels, c) = halved(at(colours.channels, c));
    }
  }

 private:
  void standardise(simd::Lanes lanes) {
    simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      const auto for_each_pack = [&](const auto& visit) STROKECUT_KERNEL {
        for (int y = inside.y; y < inside.bottom(); ++y) {
          for (int x = inside.x; x < inside.right(); x += simd::pack_size) {
            visit(Point{x, y}, inside.right() - x);
          }
        }
      };
      std::array<Floats, 3> sums;
      Floats squares;
      const auto opponent = [&](Point pixel) STROKECUT_KERNEL {
        // Wild samples would overflow the squares.
        const auto sample = [&](int c) STROKECUT_KERNEL {
          return simd::clamp(Floats::load(&at(colours.channels, c)(pixel)), -4, 5);
        };
        const Floats red = sample(0);
        const Floats green = sample(1);
        const Floats blue = sample(2);
        return std::array{red * 0.3F + green * 0.59F + blue * 0.11F, red - green,
                          blue - (red + green) * 0.5F};
      };
      for_each_pack([&](Point pixel, int count) STROKECUT_KERNEL {
        const std::array<Floats, 3> values = opponent(pixel);
        for (int c = 0; c < 3; ++c) {
          const Floats value = simd::keep_first(at(values, c), count);
          at(sums, c) += value;
          squares += square(value);
        }
      });
      const auto area = static_cast<float>(inside.size().area());
      const Colour mean = {sums[0].sum() / area, sums[1].sum() / area, sums[2].sum() / area};
      const float variance = larger(squares.sum() / area - squared_distance(mean, {}), 0.0F);
      const float gain = 1.3F / std::sqrt(variance + square(0.02F));
      for_each_pack([&](Point pixel, int count) STROKECUT_KERNEL {
        const std::array<Floats, 3> values = opponent(pixel);
        for (int c = 0; c < 3; ++c) {
          ((at(values, c) - at(mean, c)) * gain).store(&at(colours.channels, c)(pixel), count);
        }
      });
    });
  }
};

}  // namespace strokecut::detail::fusion
