#pragma once

// Small pictures with known answers.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "strokecut/core/random.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut::test {

using Rgb = std::array<int, 3>;
/// Whether a pixel belongs to it.
using Shape = std::function<bool(int x, int y)>;

inline constexpr Rgb orange = {225, 130, 40};
inline constexpr Rgb slate = {50, 80, 120};

inline Shape disc(Point centre, int radius) {
  return
      [=](int x, int y) { return square(x - centre.x) + square(y - centre.y) <= square(radius); };
}

/// An 8-bit RGB picture, with uniform noise of up to ±`noise` on each sample.
inline Image paint(Size size, const std::function<Rgb(int x, int y)>& colour_at, int noise = 0) {
  Random random(7);
  Buffer<std::uint8_t> samples(size.area() * 3);
  std::uint8_t* next = samples.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (const int level : colour_at(x, y)) {
        *next++ = static_cast<std::uint8_t>(
            std::clamp(level + random.below(2 * noise + 1) - noise, 0, 255));
      }
    }
  }
  return Image(std::move(samples), size, layout::rgb);
}

/// An orange shape on slate.
inline Image scene(Size size, const Shape& shape, int noise = 6) {
  return paint(
      size, [&](int x, int y) { return shape(x, y) ? orange : slate; }, noise);
}

/// Intersection over union of `shape` and the pixels that have the label.
inline double overlap(const LabelMap& labels, const Shape& shape, Label label = foreground) {
  int both = 0;
  int either = 0;
  for (int y = 0; y < labels.size().height; ++y) {
    for (int x = 0; x < labels.size().width; ++x) {
      const bool found = labels(x, y) == label;
      both += static_cast<int>(found && shape(x, y));
      either += static_cast<int>(found || shape(x, y));
    }
  }
  return either == 0 ? 1.0 : static_cast<double>(both) / either;
}

inline Plane<float> random_plane(Size size, Random& random) {
  Plane<float> plane(size);
  std::generate(plane.begin(), plane.end(), [&] { return random.uniform(); });
  return plane;
}

/// The narrowest registers on one thread first, then every width that this processor has, on three
/// threads.
inline std::vector<Context> every_context() {
  std::vector<Context> contexts = {{Executor(), simd::Lanes::four}};
  for (const auto lanes : {simd::Lanes::four, simd::Lanes::eight, simd::Lanes::sixteen}) {
    if (lanes <= simd::widest_lanes()) {
      contexts.push_back({Executor::with_threads(3), lanes});
    }
  }
  return contexts;
}

}  // namespace strokecut::test
