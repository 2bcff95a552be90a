#pragma once

// Which colours were painted with. Soft edges, crossings and compression add many more.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "strokecut/core/random.hpp"
#include "strokecut/io/source/paint.hpp"

namespace strokecut::detail {

inline constexpr std::array<Point, 8> compass = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

/// The index of the nearest colour, if it is within `tolerance`.
inline std::optional<int> nearest_colour(const std::vector<Colour>& colours, const Colour& wanted,
                                         float tolerance) {
  std::optional<int> nearest;
  float least = square(tolerance);
  for (int i = 0; i < count_of(colours); ++i) {
    if (const float distance = squared_distance(at(colours, i), wanted); distance < least) {
      least = distance;
      nearest = i;
    }
  }
  return nearest;
}

/// Pixels of nearly one colour from the middles of strokes.
struct Shade {
  Colour mean = {};
  int pixels = 0;
  int solid = 0;  ///< Those whose neighbours are all the same.
  std::vector<Point> sample;

  void add(Point p, const Colour& colour, bool is_solid, Random& random) {
    constexpr int sample_size = 32;
    ++pixels;
    solid += static_cast<int>(is_solid);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      mean[channel] += (colour[channel] - mean[channel]) / static_cast<float>(pixels);
    }
    if (pixels <= sample_size) {
      sample.push_back(p);
    } else if (const int slot = random.below(pixels); slot < sample_size) {
      at(sample, slot) = p;
    }
  }
};

/// Whether a thicker coat of the same paint lies near.
inline bool is_on_soft_edge(const Paint& paint, Point p) {
  for (const int reach : {1, 2, 4, 8}) {
    for (const Point step : compass) {
      const Point other{p.x + reach * step.x, p.y + reach * step.y};
      if (paint.covers(other) && paint.is_thinner(p, paint.colour(other))) {
        return true;
      }
    }
  }
  return false;
}

/// The commonest first.
inline std::vector<Shade> shades_of(const Paint& paint) {
  std::map<std::array<int, 3>, Shade> bins;
  Random random(1);
  paint.for_each_pixel([&](Point p) {
    if (paint.is_faint(p)) {
      return;
    }
    const Colour colour = paint.colour(p);
    int equal = 0;
    int alike = 0;
    for (const Point step : compass) {
      if (paint.covers(p + step)) {
        const float distance = squared_distance(paint.colour(p + step), colour);
        equal += static_cast<int>(distance < 1);
        alike += static_cast<int>(distance < square(paint.tolerance() / 3));
      }
    }
    const bool solid = equal == count_of(compass);
    if (solid || (alike >= 2 && !is_on_soft_edge(paint, p))) {
      const auto bin = [&](int channel) { return static_cast<int>(at(colour, channel)) / 16; };
      bins[{bin(0), bin(1), bin(2)}].add(p, colour, solid, random);
    }
  });
  std::vector<Shade> shades;
  shades.reserve(bins.size());
  for (auto& bin : bins) {
    shades.push_back(std::move(bin.second));
  }
  std::stable_sort(shades.begin(), shades.end(),
                   [](const Shade& a, const Shade& b) { return a.pixels > b.pixels; });
  return shades;
}

/// Whether unbroken paint leads from `p` to a nearby stroke of one of the brushes.
inline bool is_beside(const Paint& paint, Point p, const std::vector<Colour>& brushes) {
  constexpr int reach = 24;
  for (const Point step : compass) {
    Point other = p + step;
    for (int i = 0; i < reach && paint.covers(other); ++i, other = other + step) {
      if (nearest_colour(brushes, paint.colour(other), paint.tolerance())) {
        return true;
      }
    }
  }
  return false;
}

/// A shade is a brush unless it is like a commoner brush, or is a fringe or crossing of such.
inline std::vector<Colour> brush_colours(const Paint& paint) {
  std::vector<Colour> brushes;
  for (const Shade& shade : shades_of(paint)) {
    if (shade.pixels < 4 || nearest_colour(brushes, shade.mean, 1.5F * paint.tolerance())) {
      continue;
    }
    const auto fringe = std::count_if(shade.sample.begin(), shade.sample.end(), [&](Point p) {
      return is_beside(paint, p, brushes) && paint.is_mix(p, brushes);
    });
    if (4 * shade.solid > shade.pixels || 2 * fringe < count_of(shade.sample)) {
      brushes.push_back(shade.mean);
      check_label_count(brushes.size());
    }
  }
  return brushes;
}

}  // namespace strokecut::detail
