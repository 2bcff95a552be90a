#pragma once

// The matting Laplacian of Levin, Lischinski and Weiss (2008), and the solve with it. It asks that
// within each window of 3×3 pixels, α be an affine function of the colour.

#include <array>
#include <cstddef>
#include <vector>

#include "strokecut/image/blur.hpp"
#include "strokecut/output/matting/tile.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

/// L as a stencil of 5×5. It is symmetric, so each pixel holds its affinities to the twelve
/// neighbours that follow it. Only the rows of the tile's unknown pixels are complete.
class MattingLaplacian {
 public:
  MattingLaplacian(const MatteTile& tile, const Context& context)
      : width_(tile.size.width), area_(tile.size.area()), affinities_(area_ * links) {
    const std::vector<int> centres = MatteTile::packs_over(blurred<3>(tile.unknown, context));
    simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
      for (const int centre : centres) {
        add_windows<N>(tile, centre);
      }
    });
  }

  /// Sixteen values of Lx, from pixel i on.
  template <int N>
  [[nodiscard]] STROKECUT_INLINE simd::Floats<N> times(const Plane<float>& x, int i) const {
    using Floats = simd::Floats<N>;
    const Floats own = Floats::load(&x[i]);
    Floats ahead;
    Floats behind;
    for (int link = 0; link < links; ++link) {
      const int step = step_of(link);
      const float* affinity = &affinities_[link * area_ + i];
      ahead += Floats::load(affinity) * (own - Floats::load(&x[i + step]));
      behind += Floats::load(affinity - step) * (own - Floats::load(&x[i - step]));
    }
    return ahead + behind;
  }

  template <int N>
  [[nodiscard]] STROKECUT_INLINE simd::Floats<N> diagonal(int i) const {
    simd::Floats<N> sum;
    for (int link = 0; link < links; ++link) {
      const float* affinity = &affinities_[link * area_ + i];
      sum += simd::Floats<N>::load(affinity) + simd::Floats<N>::load(affinity - step_of(link));
    }
    return larger(sum, 0.0F);
  }

 private:
  static constexpr int links = 12;

  /// The link to the neighbour at (dx, dy) has the number 5 dy + dx − 1.
  [[nodiscard]] STROKECUT_INLINE int step_of(int link) const {
    return (link + 3) / 5 * width_ + (link + 3) % 5 - 2;
  }

  /// Sixteen windows: each channel at each of the nine pixels.
  template <int N>
  using Windows = std::array<std::array<simd::Floats<N>, 9>, 3>;

  /// Turns each colour I into C⁻¹(I − μ), where CCᵀ is the Cholesky factorisation of the window's
  /// covariance Σ. A ridge on Σ keeps noise from being magnified into α.
  template <int N>
  STROKECUT_INLINE static void whiten(Windows<N>& channels) {
    constexpr float ridge = 1e-6F;
    using Floats = simd::Floats<N>;
    for (std::array<Floats, 9>& channel : channels) {
      Floats sum;
      for (const Floats& level : channel) {
        sum += level;
      }
      for (Floats& level : channel) {
        level -= sum * (1.0F / 9);
      }
    }
    const auto covariance = [&](int a, int b) STROKECUT_KERNEL {
      Floats sum;
      for (int k = 0; k < 9; ++k) {
        sum += at(at(channels, a), k) * at(at(channels, b), k);
      }
      return sum * (1.0F / 9);
    };
    const auto per_root = [&](const Floats& pivot) STROKECUT_KERNEL {
      return 1.0F / simd::sqrt(larger(pivot, 0.0F) + ridge);
    };
    const Floats per_c00 = per_root(covariance(0, 0));
    const Floats c10 = covariance(1, 0) * per_c00;
    const Floats c20 = covariance(2, 0) * per_c00;
    const Floats per_c11 = per_root(covariance(1, 1) - square(c10));
    const Floats c21 = (covariance(2, 1) - c20 * c10) * per_c11;
    const Floats per_c22 = per_root(covariance(2, 2) - square(c20) - square(c21));
    for (std::size_t k = 0; k < 9; ++k) {
      auto& [first, second, third] = channels;
      first[k] *= per_c00;
      second[k] = (second[k] - c10 * first[k]) * per_c11;
      third[k] = (third[k] - c20 * first[k] - c21 * second[k]) * per_c22;
    }
  }

  /// A window adds (1 + (I − μ)ᵀ Σ⁻¹ (J − μ)) / 9 to the affinity of any two of its pixels I and J.
  template <int N>
  STROKECUT_INLINE void add_windows(const MatteTile& tile, int centre) {
    using Floats = simd::Floats<N>;
    const auto pixel = [&](int k) { return centre + (k / 3 - 1) * width_ + k % 3 - 1; };
    Windows<N> channels;
    Floats share = 1.0F / 9;  // It is 0 if a pixel of the window is absent.
    for (int k = 0; k < 9; ++k) {
      share *= Floats::load(&tile.present[pixel(k)]);
      for (int c = 0; c < 3; ++c) {
        at(at(channels, c), k) = Floats::load(&at(tile.colours.channels, c)[pixel(k)]);
      }
    }
    whiten<N>(channels);
    for (int a = 0; a < 9; ++a) {
      for (int b = a + 1; b < 9; ++b) {
        Floats affinity = 1.0F;
        for (const std::array<Floats, 9>& channel : channels) {
          affinity += at(channel, a) * at(channel, b);
        }
        const int link = 5 * (b / 3 - a / 3) + b % 3 - a % 3 - 1;
        float* sum = &affinities_[link * area_ + pixel(a)];
        (Floats::load(sum) + affinity * share).store(sum);
      }
    }
  }

  int width_;
  std::ptrdiff_t area_;
  Buffer<float> affinities_;
};

/// Replaces the tile's estimates e by the α that minimises αᵀLα + Σ w (α − e)², where the weight w
/// is inverse to the variance. Conjugate gradients with Jacobi's preconditioner start from the
/// estimates, and so need few steps.
inline void smooth_alpha(MatteTile& tile, int most_steps, const Context& context) {
  constexpr float gain = 6e-4F;
  constexpr float least_variance = 3e-3F;
  const MattingLaplacian laplacian(tile, context);
  Plane<float> weight(tile.size);
  Plane<float> residual(tile.size);
  Plane<float> direction(tile.size);
  Plane<float> product(tile.size);
  Plane<float> per_diagonal(tile.size);  // It is 0 at known pixels, which therefore never move.
  simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    const auto load = [](const Plane<float>& plane, int i)
                          STROKECUT_KERNEL { return Floats::load(&plane[i]); };
    Floats sums;
    for (const int i : tile.packs) {
      const Floats r = -laplacian.times<N>(tile.alpha, i);
      (gain / (load(tile.variance, i) + least_variance)).store(&weight[i]);
      const Floats scale = load(tile.unknown, i) / (laplacian.diagonal<N>(i) + load(weight, i));
      r.store(&residual[i]);
      scale.store(&per_diagonal[i]);
      (r * scale).store(&direction[i]);
      sums += square(r) * scale;
    }
    float error = sums.sum();
    for (int step = 0; step < most_steps && error > 1e-8F; ++step) {
      sums = 0.0F;
      for (const int i : tile.packs) {
        const Floats q = laplacian.times<N>(direction, i) + load(weight, i) * load(direction, i);
        q.store(&product[i]);
        sums += q * load(direction, i);
      }
      if (sums.sum() <= 0) {  // Rounding can spoil the definiteness where the contrast is extreme.
        break;
      }
      const float length = error / sums.sum();
      sums = 0.0F;
      for (const int i : tile.packs) {
        (load(tile.alpha, i) + load(direction, i) * length).store(&tile.alpha[i]);
        const Floats r = load(residual, i) - load(product, i) * length;
        r.store(&residual[i]);
        sums += square(r) * load(per_diagonal, i);
      }
      const float ratio = sums.sum() / error;
      error = sums.sum();
      for (const int i : tile.packs) {
        (load(residual, i) * load(per_diagonal, i) + load(direction, i) * ratio)
            .store(&direction[i]);
      }
    }
  });
}

}  // namespace strokecut::detail
