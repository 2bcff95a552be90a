#pragma once

// Convolution in integers: 8-bit weights, with a scale for each output channel, on 16-bit
// activations.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>

#include "strokecut/nn/fixed_map.hpp"
#include "strokecut/nn/multiply.hpp"
#include "strokecut/nn/multiply_pairs.hpp"
#include "strokecut/nn/tensors.hpp"

namespace strokecut::detail::nn {

/// A 1×1 or 3×3 kernel, padded with zeros. The output's channels are rounded up to two packs.
class FixedConvolution {
 public:
  /// NAME.weight has the shape {rows, columns, input channels, output channels}, with an even
  /// number of inputs. The stride is 1 or 2.
  FixedConvolution(const Tensors& tensors, const std::string& name, const Shape& shape,
                   int stride = 1)
      : side_(shape[0]),
        stride_(stride),
        outputs_(padded(shape[3], 2 * pack)),
        pair_count_(side_ * side_ * shape[2] / 2),
        pairs_(std::ptrdiff_t{pair_count_} * outputs_),
        scale_(outputs_),
        bias_(outputs_) {
    const int outputs = shape[3];
    const std::int8_t* levels = tensor_of(tensors, name + ".weight", shape).levels.data();
    for (int pair = 0; pair < pair_count_; ++pair, levels += 2 * outputs) {
      for (int first = 0; first < outputs; first += pack) {
        std::array<std::int16_t, 2 * std::size_t{pack}> halves = {};
        for (int i = 0, count = smaller(pack, outputs - first); i < count; ++i) {
          at(halves, 2 * i) = std::int16_t{levels[first + i]};
          at(halves, 2 * i + 1) = std::int16_t{levels[outputs + first + i]};
        }
        std::memcpy(&pairs_[first * pair_count_ + pair * pack], halves.data(), sizeof halves);
      }
    }
    std::copy_n(tensor_of(tensors, name + ".scale", {outputs}).values.data(), outputs,
                scale_.data());
    std::copy_n(tensor_of(tensors, name + ".bias", {outputs}).values.data(), outputs, bias_.data());
  }

  /// An epilogue that adds makes it a residual layer: it adds the input.
  [[nodiscard]] FixedMap operator()(const FixedMap& in, Epilogue epilogue,
                                    simd::Lanes lanes) const {
    FixedMap out({divide_up(in.size().width, stride_), divide_up(in.size().height, stride_)},
                 outputs_);
    simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
      // Twelve registers of sums.
      constexpr int pixels = N >= 8 ? FixedMap::pixel_block : FixedMap::pixel_block / 2;
      constexpr int packs = N == 16 ? 2 : 1;
      for (int channel = 0; channel < outputs_; channel += packs * pack) {
        for (int y = 0; y < out.size().height; ++y) {
          for (int x = 0; x < out.size().width; x += pixels) {
            compute_block<N, pixels, packs>(in, {x, y}, channel, epilogue, out);
          }
        }
      }
    });
    return out;
  }

 private:
  static constexpr int pack = simd::pack_size;

  template <int N, int Pixels, int Packs>
  STROKECUT_INLINE void compute_block(const FixedMap& in, Point first, int channel,
                                      Epilogue epilogue, FixedMap& out) const {
    using Floats = simd::Floats<N>;
    std::array<simd::Ints<N>, std::size_t{Pixels} * Packs> sums;
    const std::ptrdiff_t pixel_step = stride_ * in.channels();
    const std::ptrdiff_t pack_step = pair_count_ * pack;
    const std::int32_t* weights = &pairs_[channel * pair_count_];
    for (int row = 0; row < side_; ++row) {
      const std::int16_t* next =
          in(stride_ * first.x - side_ / 2, stride_ * first.y - side_ / 2 + row);
      for (const std::int16_t* end = next + side_ * in.channels(); next != end;
           next += 2, weights += pack) {
        unrolled<Pixels * Packs>([&](int i) STROKECUT_KERNEL {
          std::int32_t pair = 0;
          std::memcpy(&pair, next + i / Packs * pixel_step, sizeof pair);
          add_pair_products<N>(simd::Ints<N>::load(weights + i % Packs * pack_step), pair,
                               at(sums, i));
        });
      }
    }
    unrolled<Pixels * Packs>([&](int i) STROKECUT_KERNEL {
      const int x = first.x + i / Packs;
      const int c = channel + i % Packs * pack;
      if (x < out.size().width) {
        Floats value = at(sums, i).template to<float>() * Floats::load(&scale_[c]) +
                       Floats::load(&bias_[c]) * fixed_one;
        if (adds(epilogue)) {
          value += simd::load_floats<N>(in(x, first.y) + c);
        }
        to_fixed(value, rectifies(epilogue) ? 0 : -fixed_limit).store(out(x, first.y) + c);
      }
    });
  }

  int side_, stride_, outputs_, pair_count_;
  /// For each pack of outputs and each pair of inputs, the two weights of each output.
  Buffer<std::int32_t> pairs_;
  Buffer<float> scale_, bias_;
};

}  // namespace strokecut::detail::nn
