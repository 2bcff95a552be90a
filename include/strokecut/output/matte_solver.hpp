#pragma once

// Solves I = αF + (1 − α)B near a mask's boundary, in one tile of the image.
//
// F and B are local means of the colours on each side. Projecting I on the line between them gives
// an α that is exact on smooth colours and mostly noise on texture. So a soft edge, free in width
// and position, is fitted to those values along the boundary, and each pixel takes its own value or
// the fitted one as far as it can trust its colours. A second round takes F and B from the pixels
// that the first found pure.

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "strokecut/core/buffer.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/image/blur.hpp"
#include "strokecut/runtime/simd.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

/// Planes of one tile, each row after row. Filters run over them as flat arrays, so the outer
/// apron() pixels of a tile serve only as surroundings.
class MatteSolver {
 public:
  /// α can be soft within 2^level − 1 pixels of the boundary. `level` is at least 2.
  MatteSolver(int level, std::ptrdiff_t most_pixels, simd::Lanes lanes)
      : level_(level), plane_step_(most_pixels + simd::pack_size * 3), lanes_(lanes) {
    planes_ = Buffer<float>(plane_step_ * plane_count);
  }

  static constexpr int apron(int level) { return 4 << level; }

  /// Starts a tile in which every pixel is transparent until it is set().
  void reset(Size size) {
    size_ = size;
    for (int input = 0; input <= opacity; ++input) {
      std::fill_n(plane(input), size.area() + simd::pack_size, 0.0F);
    }
  }

  /// `rgb` is about 0..1.
  void set(Point p, const Colour& rgb, float own_alpha, bool in_mask) {
    float* pixel = plane(0) + index_of(p);
    for (int channel = 0; channel < 3; ++channel) {
      pixel[(colour + channel) * plane_step_] = at(rgb, channel);
    }
    pixel[mask * plane_step_] = static_cast<float>(in_mask);
    pixel[opacity * plane_step_] = own_alpha;
  }

  void solve() {
    feather();
    for (const bool first_round : {true, false}) {
      average_sides(first_round);
      project();
      fit_edge();
    }
  }

  [[nodiscard]] float alpha_at(Point p) const { return value(alpha, p); }

  /// The object's own colour: F + α(I − αF − (1 − α)B), as in Forte and Pitié's blur fusion.
  [[nodiscard]] Colour object_colour_at(Point p) const {
    const float a = alpha_at(p);
    Colour own{};
    for (int channel = 0; channel < 3; ++channel) {
      const float f = value(inside + channel, p) / value(inside + weight, p);
      const float b = value(outside + channel, p) / value(outside + weight, p);
      at(own, channel) = f + a * (value(colour + channel, p) - a * f - (1 - a) * b);
    }
    return own;
  }

 private:
  // The planes. A side has five: weighted sums of red, green, blue, |I|² and 1.
  static constexpr int colour = 0, mask = 3, opacity = 4;
  static constexpr int narrow = 5, medium = 6, wide = 7;
  static constexpr int inside = 8, outside = 13, energy = 3, weight = 4;
  static constexpr int projected = 18, trust = 19, normal_sums = 20, alpha = 25;
  static constexpr int spare = 26, plane_count = 27;

  /// Sixteen pixels of every plane.
  template <int N>
  struct Pixels {
    float* first;
    std::ptrdiff_t plane_step;

    STROKECUT_INLINE simd::Floats<N> operator[](int plane) const {
      return simd::Floats<N>::load(first + plane * plane_step);
    }
    STROKECUT_INLINE void set(int plane, const simd::Floats<N>& values) const {
      values.store(first + plane * plane_step);
    }
  };

  /// The soft edge is `base + widening · w + shift · s`, with w and s to be fitted.
  template <int N>
  struct EdgeModel {
    simd::Floats<N> base, widening, shift;

    STROKECUT_INLINE explicit EdgeModel(const Pixels<N>& p)
        : base(p[narrow] * 0.8F + p[medium] * 0.2F),
          widening(p[medium] - p[narrow] * 0.85F - p[mask] * 0.15F),
          shift(bump(p[narrow]) * 0.6F + bump(p[medium]) * 0.4F) {}
  };

  /// 1 at one half, and 0 at both ends.
  template <int N>
  STROKECUT_INLINE static simd::Floats<N> bump(const simd::Floats<N>& share) {
    return share * (1.0F - share) * 4.0F;
  }

  [[nodiscard]] float* plane(int index) { return planes_.data() + index * plane_step_; }
  [[nodiscard]] std::ptrdiff_t index_of(Point p) const {
    return std::ptrdiff_t{p.y} * size_.width + p.x;
  }
  [[nodiscard]] float value(int index, Point p) const {
    return planes_[index * plane_step_ + index_of(p)];
  }

  template <class Kernel>
  void for_each_pack(const Kernel& kernel) {
    simd::dispatch(lanes_, [kernel, first = plane(0), step = plane_step_,
                            count = size_.area()]<int N>() STROKECUT_KERNEL {
      for (std::ptrdiff_t i = 0; i < count; i += simd::pack_size) {
        kernel(Pixels<N>{first + i, step});
      }
    });
  }

  /// [1 2 1] / 4 with its taps `gap` apart in the flat array. The ends are copied.
  void smooth(const float* from, float* to, std::ptrdiff_t gap) const {
    const std::ptrdiff_t end = size_.area() - gap;
    simd::dispatch(lanes_, [=]<int N>() STROKECUT_KERNEL {
      binomial_filter<N>(std::array{from, from + gap, from + 2 * gap}, to + gap, end - gap);
    });
    std::copy_n(from, gap, to);
    std::copy_n(from + end, gap, to + end);
  }

  /// Steps 0 up to n together make a tent of radius 2^n − 1.
  void blur(int first_plane, int count, int first_step, int end_step) {
    for (int index = first_plane; index < first_plane + count; ++index) {
      for (int step = first_step; step < end_step; ++step) {
        smooth(plane(index), plane(spare), std::ptrdiff_t{1} << step);
        smooth(plane(spare), plane(index), std::ptrdiff_t{size_.width} << step);
      }
    }
  }

  /// The mask's share of the visible pixels nearby, at three widths.
  void feather() {
    constexpr int sums = normal_sums;
    for_each_pack([]<int N>(const Pixels<N>& p) STROKECUT_KERNEL {
      p.set(sums, p[mask] * p[opacity]);
      p.set(sums + 1, p[opacity]);
    });
    int steps_done = 0;
    for (const int width : {narrow, medium, wide}) {
      const int steps = level_ + width - medium;
      blur(sums, 2, std::exchange(steps_done, steps), steps);
      for_each_pack([width]<int N>(const Pixels<N>& p) STROKECUT_KERNEL {
        p.set(width, p[sums] / larger(p[sums + 1], simd::Floats<N>(1e-12F)));
      });
    }
  }

  /// A pixel counts the more the deeper it lies, or the purer it is. Every pixel of a side has a
  /// small weight too, so that thin parts get their own colour.
  void average_sides(bool first_round) {
    for_each_pack([first_round]<int N>(const Pixels<N>& p) STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (const int side : {inside, outside}) {
        const float flip = side == inside ? 0.0F : 1.0F;
        const Floats depth = larger(simd::abs(p[wide] - flip) * 2.0F - 1.0F, Floats(0.0F));
        Floats w = simd::abs(p[mask] - flip) * (depth + 1e-3F) * 0.01F;
        if (!first_round) {
          w += square(square(square(larger(simd::abs(p[alpha] - flip), Floats(0.01F)))));
        }
        w = w * p[opacity] + 1e-15F;
        p.set(side, w * p[colour]);
        p.set(side + 1, w * p[colour + 1]);
        p.set(side + 2, w * p[colour + 2]);
        p.set(side + energy,
              w * (square(p[colour]) + square(p[colour + 1]) + square(p[colour + 2])));
        p.set(side + weight, w);
      }
    });
    blur(inside, 10, 0, level_);
  }

  /// α = (I − B)·(F − B) / |F − B|², trusted as the contrast |F − B|² over what the two colours
  /// leave unexplained; and the terms of the edge's least squares.
  void project() {
    for_each_pack([]<int N>(const Pixels<N>& p) STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      constexpr float sensor_noise = 1e-4F;
      constexpr float most_trust = 300;
      const Floats per_inside = 1.0F / p[inside + weight];
      const Floats per_outside = 1.0F / p[outside + weight];
      Floats spread_inside = p[inside + energy] * per_inside;
      Floats spread_outside = p[outside + energy] * per_outside;
      Floats contrast = 1e-9F;
      Floats along;
      Floats distance;
      for (int channel = 0; channel < 3; ++channel) {
        const Floats f = p[inside + channel] * per_inside;
        const Floats b = p[outside + channel] * per_outside;
        spread_inside -= square(f);
        spread_outside -= square(b);
        contrast += square(f - b);
        along += (p[colour + channel] - b) * (f - b);
        distance += square(p[colour + channel] - b);
      }
      // Clipping to 0..1 before the fit would turn noise into a haze round the edge.
      const Floats loose = simd::clamp(along / contrast, -0.4F, 1.4F);
      const Floats a = simd::clamp(loose, 0, 1);
      const Floats off_line = distance - a * (along * 2.0F - a * contrast);
      const Floats unexplained =
          p[medium] * spread_inside + (1.0F - p[medium]) * spread_outside + off_line * 3.0F;
      const Floats t = p[opacity] * contrast / (larger(unexplained, Floats(0.0F)) + sensor_noise);
      p.set(projected, a);
      p.set(trust, t);

      const EdgeModel<N> edge(p);
      const Floats w = t * most_trust / (t + most_trust);
      p.set(normal_sums, w * square(edge.widening));
      p.set(normal_sums + 1, w * edge.widening * edge.shift);
      p.set(normal_sums + 2, w * square(edge.shift));
      p.set(normal_sums + 3, w * edge.widening * (loose - edge.base));
      p.set(normal_sums + 4, w * edge.shift * (loose - edge.base));
    });
  }

  /// Ridge regression, so that the edge is slightly feathered where the colours give no evidence.
  void fit_edge() {
    blur(normal_sums, 5, 0, level_ + 1);
    for_each_pack([]<int N>(const Pixels<N>& p) STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      constexpr float trust_in_fit = 30;
      constexpr float haze = 0.005F;
      const Floats ww = p[normal_sums] + 0.02F;
      const Floats ws = p[normal_sums + 1];
      const Floats ss = p[normal_sums + 2] + 1.5F;
      const Floats w = p[normal_sums + 3] * ss - p[normal_sums + 4] * ws;
      const Floats s = p[normal_sums + 4] * ww - p[normal_sums + 3] * ws;
      const EdgeModel<N> edge(p);
      const Floats fitted = simd::clamp(
          edge.base + (edge.widening * w + edge.shift * s) / (ww * ss - square(ws)), 0, 1);
      const Floats t = p[trust] * bump(p[wide]) * (bump(fitted) + 0.02F);
      const Floats mixed = (t * p[projected] + fitted * trust_in_fit) / (t + trust_in_fit);
      const Floats soft = simd::clamp((mixed - haze) * (1 / (1 - 2 * haze)), 0, 1);
      p.set(alpha, if_less(bump(p[medium]), Floats(1e-6F), p[mask], soft));
    });
  }

  int level_;
  std::ptrdiff_t plane_step_;
  simd::Lanes lanes_;
  Size size_;
  Buffer<float> planes_;
};

}  // namespace strokecut::detail
