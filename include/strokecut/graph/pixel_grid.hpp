#pragma once

// The graph whose nodes are pixels, with a value on each edge between neighbours.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/for_each_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut {

enum class Neighbourhood { four = 4, eight = 8 };

/// Each edge belongs to its first pixel in reading order, and leads one of these steps from it:
/// right, down, and with eight neighbours down-right and down-left.
inline constexpr std::array<Point, 4> forward_steps = {{{1, 0}, {0, 1}, {1, 1}, {-1, 1}}};
inline constexpr std::array<float, 4> step_lengths = {1, 1, 1.41421356F, 1.41421356F};

/// `along[d](x, y)` is the value on the edge from (x, y) by `forward_steps[d]`, and 0 where that
/// would leave the image.
struct GridEdges {
  std::vector<Plane<float>> along;

  GridEdges() = default;
  GridEdges(Size size, Neighbourhood neighbourhood) {
    for (int d = 0; d < static_cast<int>(neighbourhood) / 2; ++d) {
      along.emplace_back(size);
    }
  }

  [[nodiscard]] Size size() const { return along.front().size(); }
  [[nodiscard]] int directions() const { return count_of(along); }
  /// The step in direction d as a difference of pixel indices.
  [[nodiscard]] std::ptrdiff_t offset(int d) const {
    return std::ptrdiff_t{at(forward_steps, d).y} * size().width + at(forward_steps, d).x;
  }
  /// The pixels that have an edge in direction d.
  [[nodiscard]] Rect origins(int d) const {
    return intersection(Rect::of(size()), Rect::of(size()).relative_to(at(forward_steps, d)));
  }

  /// Restores the zeros where there is no edge, after a kernel has run over whole planes.
  void clear_border(int d) {
    Plane<float>& plane = at(along, d);
    const Point step = at(forward_steps, d);
    for (int y = 0; step.x != 0 && y < plane.height(); ++y) {
      plane(step.x > 0 ? plane.width() - 1 : 0, y) = 0;
    }
    std::fill(plane.row(plane.height() - step.y), plane.end(), 0.0F);
  }
};

/// ‖f(i) − f(j)‖² on every edge, where f has one component in each of the planes `features`.
inline GridEdges squared_differences(std::span<const Plane<float>> features,
                                     Neighbourhood neighbourhood, const Context& context = {}) {
  require(!features.empty(), "edge weights need at least one feature plane");
  GridEdges edges(features.front().size(), neighbourhood);
  context.for_each(edges.directions(), [&](int d) {
    const std::ptrdiff_t offset = edges.offset(d);
    const std::ptrdiff_t count = edges.size().area() - offset;
    float* out = at(edges.along, d).data();
    for (const Plane<float>& feature : features) {
      const float* in = feature.data();
      simd::dispatch(context.lanes, [=]<int N>() STROKECUT_KERNEL {
        using Floats = simd::Floats<N>;
        for (std::ptrdiff_t i = 0; i < count; i += simd::pack_size) {
          const Floats difference = Floats::load(in + i) - Floats::load(in + i + offset);
          (Floats::load(out + i) + square(difference)).store(out + i);
        }
      });
    }
    edges.clear_border(d);
  });
  return edges;
}

/// The mean value over all edges; 0 if there are none.
inline float mean_over_edges(const GridEdges& edges, const Context& context = {}) {
  double total = 0;
  std::ptrdiff_t count = 0;
  for (int d = 0; d < edges.directions(); ++d) {
    const Plane<float>& plane = at(edges.along, d);
    count += edges.origins(d).size().area();
    constexpr std::ptrdiff_t block = 1 << 12;  // Short enough for a float's precision.
    for (std::ptrdiff_t begin = 0; begin < plane.area(); begin += block) {
      const std::ptrdiff_t end = smaller(begin + block, plane.area());
      total += simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
        simd::Floats<N> sums;
        for (std::ptrdiff_t i = begin; i < end; i += simd::pack_size) {
          sums += simd::keep_first(simd::Floats<N>::load(&plane[i]), end - i);
        }
        return sums.sum();
      });
    }
  }
  return count > 0 ? static_cast<float>(total / static_cast<double>(count)) : 0.0F;
}

/// β = 1 / (2 mean d²), which fits the weights to an image's contrast; 0 if it has none.
inline float contrast_beta(const GridEdges& squared, const Context& context = {}) {
  const float mean = mean_over_edges(squared, context);
  return mean > 1e-20F ? 1 / (2 * mean) : 0.0F;
}

/// Turns each d² into the weight gain · (floor + exp(−β d²)) / the edge's length.
inline GridEdges gaussian_weights(GridEdges squared, float beta, float gain = 1, float floor = 0,
                                  const Context& context = {}) {
  context.for_each(squared.directions(), [&](int d) {
    const float scale = gain / at(step_lengths, d);
    const auto weight = [=](const auto& d2)
                            STROKECUT_KERNEL { return (simd::exp(d2 * -beta) + floor) * scale; };
    detail::map_pixels(at(squared.along, d), weight, context.serial(), at(squared.along, d));
    squared.clear_border(d);
  });
  return squared;
}

}  // namespace strokecut
