#pragma once

// The weights of a layer that works in integers, with a scale and a bias for each output channel.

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

/// The sums of a few pixels for a few packs of outputs. They fill twelve registers. A pixel's packs
/// are adjacent.
template <int N>
struct SumBlock {
  static constexpr int pixels = N >= 8 ? FixedMap::pixel_block : FixedMap::pixel_block / 2;
  static constexpr int packs = N == 16 ? 2 : 1;
  static constexpr int count = pixels * packs;

  Sums<N> sums[std::size_t{count}];  // NOLINT(*-avoid-c-arrays): stays in registers
};

class FixedWeights {
 public:
  /// A matrix of zeros with an even number of `rows`, and NAME.scale and NAME.bias.
  FixedWeights(const Tensors& tensors, const std::string& name, int rows, int outputs)
      : rows_(rows),
        outputs_(padded(outputs, 2 * pack)),
        pairs_(std::ptrdiff_t{rows} / 2 * outputs_),
        scale_(outputs_),
        bias_(outputs_) {
    std::copy_n(tensor_of(tensors, name + ".scale", {outputs}).values.data(), outputs,
                scale_.data());
    std::copy_n(tensor_of(tensors, name + ".bias", {outputs}).values.data(), outputs, bias_.data());
  }

  /// Rounded up to two packs.
  [[nodiscard]] int outputs() const { return outputs_; }

  /// Sets an even `row` and the next, for the pack of outputs that begins at `output`.
  template <int N>
  STROKECUT_INLINE void set_rows(int row, int output, const simd::Ints<N>& first,
                                 const simd::Ints<N>& second) {
    ((first & 0xFFFF) | second * 0x10000).store(&pairs_[offset(row, output)]);
  }

  /// Adds the products of `count` rows with as many inputs of each of the block's pixels.
  template <int N>
  STROKECUT_INLINE void accumulate(int row, int count, int output, const std::int16_t* inputs,
                                   std::ptrdiff_t pixel_step, SumBlock<N>& block) const {
    constexpr int packs = SumBlock<N>::packs;
    const std::ptrdiff_t pack_step = offset(0, pack);
    const std::int32_t* weights = &pairs_[offset(row, output)];
    for (const std::int16_t* end = inputs + count; inputs != end; inputs += 2, weights += pack) {
      unrolled<SumBlock<N>::count>([&](int i) STROKECUT_KERNEL {
        std::int32_t pair = 0;
        std::memcpy(&pair, inputs + i / packs * pixel_step, sizeof pair);
        add_pair_products<N>(simd::Ints<N>::load(weights + i % packs * pack_step), pair,
                             block.sums[i]);
      });
    }
  }

  /// The stored activations that a pack's sums stand for, before rounding.
  template <int N>
  [[nodiscard]] STROKECUT_INLINE simd::Floats<N> scaled(const simd::Ints<N>& sums,
                                                        int output) const {
    using Floats = simd::Floats<N>;
    return sums.template to<float>() * Floats::load(&scale_[output]) +
           Floats::load(&bias_[output]) * fixed_one;
  }

 private:
  static constexpr int pack = simd::pack_size;

  [[nodiscard]] std::ptrdiff_t offset(int row, int output) const {
    return (std::ptrdiff_t{output} * rows_ + std::ptrdiff_t{row} * pack) / 2;
  }

  int rows_, outputs_;
  /// For each pack of outputs and each pair of rows, the two 16-bit weights of each output.
  Buffer<std::int32_t> pairs_;
  Buffer<float> scale_, bias_;
};

/// The first `count` of some 8-bit weights, and zeros for the rest of a pack.
template <int N>
STROKECUT_INLINE simd::Ints<N> load_levels(const std::int8_t* levels, int count) {
  std::array<std::int8_t, simd::pack_size> padded_levels = {};
  if (count < simd::pack_size) {
    levels = std::copy_n(levels, count, padded_levels.data()) - count;
  }
  return simd::Pack<std::int8_t, N>::load(levels)
      .template to<std::int16_t>()
      .template to<std::int32_t>();
}

}  // namespace strokecut::detail::nn
