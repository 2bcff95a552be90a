#pragma once

// ReLU(x + a 3×3 convolution of x), by Winograd's F(2×2, 3×3) (Lavin and Gray, 2016). A tile of 2×2
// outputs is Aᵀ[(G g Gᵀ) ⊙ (Bᵀ d B)]A, for a kernel g and 4×4 inputs d: 16 products in place of 36.
// G is doubled to make it whole, so the sums are exactly four times those of the direct method.

#include <array>
#include <cstdint>
#include <string>

#include "strokecut/nn/fixed_weights.hpp"

namespace strokecut::detail::nn {

class FixedResidual {
 public:
  /// NAME.weight has the shape {3, 3, channels, channels}, and the channels are pairs of packs.
  FixedResidual(const Tensors& tensors, const std::string& name, int channels)
      : channels_(channels), weights_(tensors, name, terms * channels, channels), lifts_(channels) {
    require(channels == weights_.outputs(), "a residual layer needs a multiple of 32 channels");
    const std::int8_t* levels =
        tensor_of(tensors, name + ".weight", {3, 3, channels, channels}).levels.data();
    simd::dispatch(simd::widest_lanes(), [&]<int N>() STROKECUT_KERNEL {
      for (int c = 0; c < channels; c += pack) {
        Sums<N> total;
        for (int input = 0; input < channels; input += 2) {
          const auto first = transformed_kernel<N>(levels + input * channels + c);
          const auto second = transformed_kernel<N>(levels + (input + 1) * channels + c);
          for (int term = 0; term < terms; ++term) {
            weights_.set_rows<N>(term * channels + input, c, at(first, term), at(second, term));
          }
          total += (first[sum_of_four] + second[sum_of_four]).template bits_as<std::uint32_t>();
        }
        (total * lift).store(&lifts_[c]);
      }
    });
  }

  /// The input has even sides, and no negative value.
  [[nodiscard]] FixedMap operator()(const FixedMap& in, simd::Lanes lanes) const {
    FixedMap out(in.size(), channels_);
    const int across = in.size().width / 2;
    const int tiles = across * (in.size().height / 2);
    const auto corner_of = [across](int tile) {
      return Point{tile % across * 2, tile / across * 2};
    };
    const int tile_step = terms * channels_;
    Buffer<std::int16_t> inputs(FixedMap::pixel_block * tile_step);
    Buffer<std::uint32_t> products(SumBlock<16>::count * terms * pack);
    simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
      using Block = SumBlock<N>;
      for (int first = 0; first < tiles; first += Block::pixels) {
        const int count = smaller(Block::pixels, tiles - first);
        for (int i = 0; i < count; ++i) {
          transform_tile<N>(in, corner_of(first + i), &inputs[i * tile_step]);
        }
        for (int c = 0; c < channels_; c += Block::packs * pack) {
          for (int term = 0; term < terms; ++term) {
            Block block;
            weights_.accumulate(term * channels_, channels_, c, &inputs[term * channels_],
                                tile_step, block);
            unrolled<Block::count>([&, to = &products[term * pack]](int i) STROKECUT_KERNEL {
              block.sums[i].store(to + i * terms * pack);
            });
          }
          for (int i = 0; i < count * Block::packs; ++i) {
            finish_tile<N>(&products[i * terms * pack], corner_of(first + i / Block::packs),
                           c + i % Block::packs * pack, in, out);
          }
        }
      }
    });
    return out;
  }

 private:
  static constexpr int pack = simd::pack_size;
  static constexpr int terms = 16;
  /// This term of Bᵀ d B alone adds four inputs, so `lift` is taken off it to fit 16 signed bits.
  /// Each output holds the term once, and gets `lifts_` back.
  static constexpr int sum_of_four = 5;
  static constexpr std::uint16_t lift = 1 << 15;

  /// M X Mᵀ, for X of `From` × `From` packs. `times_m` multiplies a column by M.
  template <int From, int To, class Entry, class TimesM>
  STROKECUT_INLINE static auto sandwich(const Entry& entry, const TimesM& times_m) {
    using Pack = decltype(entry(0, 0));
    std::array<std::array<Pack, std::size_t{To}>, std::size_t{From}> rows;
    unrolled<From>([&](int y) STROKECUT_KERNEL {
      at(rows, y) = times_m([&](int x) STROKECUT_KERNEL { return entry(x, y); });
    });
    std::array<Pack, std::size_t{To} * To> result;
    unrolled<To>([&](int x) STROKECUT_KERNEL {
      const auto column = times_m([&](int y) STROKECUT_KERNEL { return at(at(rows, y), x); });
      unrolled<To>([&](int y) STROKECUT_KERNEL { at(result, y * To + x) = at(column, y); });
    });
    return result;
  }

  /// G g Gᵀ for one input and a pack of outputs.
  template <int N>
  STROKECUT_INLINE std::array<simd::Ints<N>, terms> transformed_kernel(
      const std::int8_t* levels) const {
    return sandwich<3, 4>(
        [&](int x, int y) STROKECUT_KERNEL {
          return load_levels<N>(levels + (3 * y + x) * channels_ * channels_, pack);
        },
        [](const auto& g) STROKECUT_KERNEL {
          return std::array{g(0) + g(0), g(0) + g(1) + g(2), g(0) - g(1) + g(2), g(2) + g(2)};
        });
  }

  /// Writes Bᵀ d B, with each term's channels adjacent.
  template <int N>
  STROKECUT_INLINE void transform_tile(const FixedMap& in, Point corner, std::int16_t* out) const {
    using Shorts = simd::Pack<std::uint16_t, N == 1 ? 1 : smaller(2 * N, pack)>;
    const auto* first = reinterpret_cast<const std::uint16_t*>(in(corner.x - 1, corner.y - 1));
    for (int c = 0, channels = channels_; c < channels; c += pack) {
      auto tile = sandwich<4, 4>(
          [&](int x, int y) STROKECUT_KERNEL {
            return Shorts::load(first + y * in.row_step() + x * channels + c);
          },
          [](const auto& d) STROKECUT_KERNEL {
            return std::array{d(0) - d(2), d(1) + d(2), d(2) - d(1), d(1) - d(3)};
          });
      tile[sum_of_four] -= lift;
      unrolled<terms>([&](int term) STROKECUT_KERNEL {
        at(tile, term).template bits_as<std::int16_t>().store(out + term * channels + c);
      });
    }
  }

  /// Applies Aᵀ and A to a pack for each term, and then the layer's scale, bias and shortcut.
  template <int N>
  STROKECUT_INLINE void finish_tile(const std::uint32_t* products, Point corner, int c,
                                    const FixedMap& in, FixedMap& out) const {
    const auto sums = sandwich<4, 2>(
        [&](int x, int y) STROKECUT_KERNEL { return Sums<N>::load(products + (4 * y + x) * pack); },
        [](const auto& m) STROKECUT_KERNEL {
          return std::array{m(0) + m(1) + m(2), m(1) - m(2) - m(3)};
        });
    unrolled<4>([&](int pixel) STROKECUT_KERNEL {
      const auto [x, y] = corner + Point{pixel % 2, pixel / 2};
      const Sums<N> fourfold = at(sums, pixel) + Sums<N>::load(&lifts_[c]);
      const auto convolved = weights_.scaled<N>(fourfold.template bits_as<std::int32_t>() >> 2, c);
      to_fixed(convolved + simd::load_floats<N>(in(x, y) + c), 0).store(out(x, y) + c);
    });
  }

  int channels_;
  FixedWeights weights_;
  Buffer<std::uint32_t> lifts_;
};

}  // namespace strokecut::detail::nn
