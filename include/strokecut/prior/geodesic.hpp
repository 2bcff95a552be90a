#pragma once

// Geodesic distance on the pixel grid: the least sum of edge costs along a path from any source.
// It is found by raster sweeps, which unlike Dijkstra's queue run on whole rows at once.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "strokecut/core/plane.hpp"
#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/runtime/for_each_pack.hpp"

namespace strokecut {

/// The distance of a pixel to which no path is known.
inline constexpr float unreached = 1e30F;

namespace detail {

/// One sweep: down and to the right if `sign` is 1, up and to the left if it is −1.
class GeodesicSweep {
 public:
  GeodesicSweep(const GridEdges& costs, int sign)
      : costs_(costs),
        sign_(sign),
        width_(costs.size().width),
        row_(width_),
        row_before_(width_),
        leaps_(width_) {
    for (Buffer<float>* row : {&row_, &row_before_}) {
      std::fill(row->begin() - Buffer<float>::slack, row->end() + Buffer<float>::slack, unreached);
    }
  }

  template <int N>
  STROKECUT_INLINE void run(Plane<float>& distances) {
    for (int step = 0; step < distances.height(); ++step) {
      const int y = sign_ > 0 ? step : distances.height() - 1 - step;
      enter_row<N>(distances.row(y), y);
      scan_row<N>(distances.row(y));
      std::swap(row_, row_before_);
    }
  }

 private:
  /// The costs of the edges in direction d by which the sweep arrives in row y.
  [[nodiscard]] const float* arrivals(int d, int y) const {
    // The first row arrives from `unreached`, so whichever costs it reads will do.
    const Point from = Point{0, y} - (sign_ > 0 ? at(forward_steps, d) : Point{});
    return at(costs_.along, d).row(larger(from.y, 0)) + from.x;
  }

  /// Takes the steps from the row before.
  template <int N>
  STROKECUT_INLINE void enter_row(const float* known, int y) {
    using Floats = simd::Floats<N>;
    const int width = width_;
    float* row = row_.data();
    for (int d = 1; d < costs_.directions(); known = row, ++d) {
      const float* from = row_before_.data() - sign_ * at(forward_steps, d).x;
      const float* cost = arrivals(d, y);
      for (int x = 0; x < width; x += simd::pack_size) {
        smaller(Floats::load(from + x) + Floats::load(cost + x), Floats::load(known + x))
            .store(row + x);
      }
    }
    Floats(unreached).store(row + width);
    std::copy_n(arrivals(0, y), width, leaps_.data());
  }

  /// Takes the steps along the row, as a parallel prefix scan: leaps of 1, 2, 4 and 8 pixels are
  /// taken everywhere at once, which leaves only leaps of a whole pack to take in turn.
  template <int N>
  STROKECUT_INLINE void scan_row(float* out) {
    using Floats = simd::Floats<N>;
    const int width = width_;
    const int packs = divide_up(width, simd::pack_size);
    const int stride = sign_ * simd::pack_size;
    const int first = sign_ > 0 ? 0 : (packs - 1) * simd::pack_size;
    float* row = row_.data();
    float* leaps = leaps_.data();
    for (int leap = sign_; leap != stride; leap *= 2) {
      for (int x = first + (packs - 1) * stride; x != first - stride; x -= stride) {
        const Floats cost = Floats::load(leaps + x);
        smaller(Floats::load(row + x - leap) + cost, Floats::load(row + x)).store(row + x);
        (Floats::load(leaps + x - leap) + cost).store(leaps + x);
      }
    }
    Floats reached = unreached;
    for (int x = first; x != first + packs * stride; x += stride) {
      reached = smaller(reached + Floats::load(leaps + x), Floats::load(row + x));
      reached.store(row + x);
    }
    std::copy_n(row, width, out);
    Floats(unreached).store(row + width);
    Floats().store(leaps + width);
  }

  const GridEdges& costs_;
  int sign_;
  int width_;
  Buffer<float> row_;
  Buffer<float> row_before_;
  Buffer<float> leaps_;
};

}  // namespace detail

/// Turns each d² into d² over their mean, plus `step_cost` times the edge's length.
inline GridEdges contrast_costs(GridEdges squared, float step_cost, const Context& context = {}) {
  require(step_cost >= 0, "step_cost must not be negative");
  const float gain = 2 * contrast_beta(squared, context);
  for (int d = 0; d < squared.directions(); ++d) {
    const float step = step_cost * at(step_lengths, d);
    const auto cost = [=](const auto& d2) STROKECUT_KERNEL { return d2 * gain + step; };
    detail::map_pixels(at(squared.along, d), cost, context, at(squared.along, d));
    squared.clear_border(d);
  }
  return squared;
}

/// Lowers each of `distances` to the least, over paths, of the value at the path's start plus its
/// `costs`, which must not be negative.
///
/// A round is a sweep down and to the right, and one back. Each round follows a path through two
/// more turns against the sweep, so the result is an upper bound that enough rounds make exact.
/// Two rounds are enough for photos.
inline void relax_distances(Plane<float>& distances, const GridEdges& costs, int rounds = 2,
                            const Context& context = {}) {
  require(costs.directions() > 0 && costs.size() == distances.size(),
          "the edge costs and the distances differ in size");
  for (int pass = 0; pass < 2 * rounds; ++pass) {
    context.poll();
    detail::GeodesicSweep sweep(costs, pass % 2 == 0 ? 1 : -1);
    simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL { sweep.run<N>(distances); });
  }
}

/// Each pixel's distance from those that carry `label`; `unreached` if there are none.
inline Plane<float> geodesic_distance(const GridEdges& costs, const PlaneRef<std::uint8_t>& labels,
                                      std::uint8_t label, int rounds = 2,
                                      const Context& context = {}) {
  Plane<float> distances(labels->size());
  const auto start = [=](const auto& own)
                         STROKECUT_KERNEL { return if_equal(own, label, 0.0F, unreached); };
  detail::map_pixels(distances, start, context.serial(), *labels);
  relax_distances(distances, costs, rounds, context);
  return distances;
}

}  // namespace strokecut
