#pragma once

// Convolution in integers: 8-bit weights on 16-bit activations.

#include <cstdint>
#include <string>

#include "strokecut/nn/fixed_weights.hpp"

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
        weights_(tensors, name, side_ * side_ * shape[2], shape[3]) {
    const int outputs = shape[3];
    const std::int8_t* levels = tensor_of(tensors, name + ".weight", shape).levels.data();
    simd::dispatch(simd::widest_lanes(), [&]<int N>() STROKECUT_KERNEL {
      for (int row = 0; row < side_ * side_ * shape[2]; row += 2, levels += 2 * outputs) {
        for (int c = 0; c < outputs; c += pack) {
          weights_.set_rows<N>(row, c, load_levels<N>(levels + c, outputs - c),
                               load_levels<N>(levels + outputs + c, outputs - c));
        }
      }
    });
  }

  /// The epilogue is `store` or `relu`.
  [[nodiscard]] FixedMap operator()(const FixedMap& in, Epilogue epilogue,
                                    simd::Lanes lanes) const {
    FixedMap out({divide_up(in.size().width, stride_), divide_up(in.size().height, stride_)},
                 weights_.outputs());
    const float least = rectifies(epilogue) ? 0 : -fixed_limit;
    simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
      for (int c = 0; c < out.channels(); c += SumBlock<N>::packs * pack) {
        for (int y = 0; y < out.size().height; ++y) {
          for (int x = 0; x < out.size().width; x += SumBlock<N>::pixels) {
            compute_block<N>(in, {x, y}, c, least, out);
          }
        }
      }
    });
    return out;
  }

 private:
  static constexpr int pack = simd::pack_size;

  template <int N>
  STROKECUT_INLINE void compute_block(const FixedMap& in, Point first, int channel, float least,
                                      FixedMap& out) const {
    SumBlock<N> block;
    const int per_row = side_ * in.channels();
    for (int row = 0; row < side_; ++row) {
      weights_.accumulate(row * per_row, per_row, channel,
                          in(stride_ * first.x - side_ / 2, stride_ * first.y - side_ / 2 + row),
                          stride_ * in.channels(), block);
    }
    unrolled<SumBlock<N>::count>([&](int i) STROKECUT_KERNEL {
      const int x = first.x + i / SumBlock<N>::packs;
      const int c = channel + i % SumBlock<N>::packs * pack;
      if (x < out.size().width) {
        to_fixed(weights_.scaled<N>(block.sums[i].template bits_as<std::int32_t>(), c), least)
            .store(out(x, first.y) + c);
      }
    });
  }

  int side_, stride_;
  FixedWeights weights_;
};

}  // namespace strokecut::detail::nn
