#pragma once

// Activations in 16-bit fixed point.

#include <cstddef>
#include <cstdint>

#include "strokecut/core/geometry.hpp"
#include "strokecut/nn/matrix.hpp"

namespace strokecut::detail::nn {

/// An activation of 1 is stored as this.
inline constexpr float fixed_one = 128;
/// No stored activation is larger, so a thousand products with 8-bit weights fit 32 bits.
inline constexpr float fixed_limit = 16'383;

/// Rounds to the nearest stored activation of at least `least`.
template <int N>
STROKECUT_INLINE simd::Pack<std::int16_t, N> to_fixed(const simd::Floats<N>& stored,
                                                      float least = -fixed_limit) {
  constexpr std::int32_t lift = 1 << 14;  // Truncation rounds down only above zero.
  const auto lifted = simd::clamp(stored, least, fixed_limit) + (lift + 0.5F);
  return (lifted.template to<std::int32_t>() - lift).template to<std::int16_t>();
}

/// An image whose pixels have their channels adjacent, within a border of zeros.
class FixedMap {
 public:
  /// A convolution computes this many pixels of a row at once, so rows have room to spare.
  static constexpr int pixel_block = 6;

  FixedMap(Size size, int channels)
      : size_(size),
        channels_(channels),
        row_step_(std::ptrdiff_t{padded(size.width, 2 * pixel_block) + 2} * channels),
        values_((size.height + 2) * row_step_) {}

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int channels() const { return channels_; }
  [[nodiscard]] std::ptrdiff_t row_step() const { return row_step_; }

  /// A pixel's channels. The border is at −1, and at the width and height.
  [[nodiscard]] std::int16_t* operator()(int x, int y) { return &values_[offset(x, y)]; }
  [[nodiscard]] const std::int16_t* operator()(int x, int y) const {
    return &values_[offset(x, y)];
  }
  [[nodiscard]] float value(int x, int y, int channel) const {
    return static_cast<float>((*this)(x, y)[channel]) / fixed_one;
  }

 private:
  [[nodiscard]] std::ptrdiff_t offset(int x, int y) const {
    return (y + 1) * row_step_ + (x + 1) * channels_;
  }

  Size size_;
  int channels_;
  std::ptrdiff_t row_step_;
  Buffer<std::int16_t> values_;
};

/// map = ReLU(map + `coarse`, enlarged by nearest neighbour). The channels are whole packs.
inline void add_enlarged(const FixedMap& coarse, FixedMap& map, simd::Lanes lanes) {
  const int factor = map.size().width / coarse.size().width;
  simd::dispatch(
      lanes, [&, factor, size = map.size(), channels = map.channels()]<int N>() STROKECUT_KERNEL {
        using Shorts = simd::Pack<std::int16_t, larger(N, smaller(N * N, 8))>;
        for (int y = 0; y < size.height; ++y) {
          for (int x = 0; x < size.width; ++x) {
            const std::int16_t* added = coarse(x / factor, y / factor);
            std::int16_t* own = map(x, y);
            for (int c = 0; c < channels; c += simd::pack_size) {
              const Shorts sum = Shorts::load(own + c) + Shorts::load(added + c);
              smaller(larger(sum, 0), static_cast<std::int16_t>(fixed_limit)).store(own + c);
            }
          }
        }
      });
}

/// Writes each channel's mean over the map. The channels are whole packs.
inline void write_means(const FixedMap& map, std::int16_t* means, simd::Lanes lanes) {
  simd::dispatch(lanes, [&, means, size = map.size()]<int N>() STROKECUT_KERNEL {
    for (int c = 0; c < map.channels(); c += simd::pack_size) {
      simd::Floats<N> sum;
      for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
          sum += simd::load_floats<N>(map(x, y) + c);
        }
      }
      to_fixed(sum / static_cast<float>(size.area())).store(means + c);
    }
  });
}

}  // namespace strokecut::detail::nn
