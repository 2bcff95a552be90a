#pragma once

// The residual network of a pixel grid, in row-major planes that vector kernels fill.

#include <array>
#include <bit>
#include <cstdint>

#include "strokecut/core/labels.hpp"
#include "strokecut/graph/pixel_grid.hpp"

namespace strokecut::detail {

/// The positions of a byte's set bits, as a range.
struct SetBits {
  unsigned bits = 0;

  [[nodiscard]] SetBits begin() const { return *this; }
  [[nodiscard]] static SetBits end() { return {}; }
  std::uint8_t operator*() const { return static_cast<std::uint8_t>(std::countr_zero(bits)); }
  void operator++() { bits &= bits - 1; }
  friend bool operator==(SetBits, SetBits) = default;
};

/// Arcs 0 to 3 follow `forward_steps`, and 4 to 7 lead back.
class GridNetwork {
 public:
  using Arc = std::uint8_t;
  using Flow = std::int32_t;
  static constexpr Arc no_arc = 8;

  void load(const GridEdges& weights, const Plane<float>& preference, const BytePlane& fixed,
            float scale, bool keep_flow, const Context& context) {
    count_ = static_cast<int>(fixed.area());
    const int margin = divide_up(fixed.width() + 1, simd::pack_size) * simd::pack_size;
    stride_ = divide_up(count_, simd::pack_size) * simd::pack_size + 2 * margin;
    if (words_.size() < 10 * stride_) {
      words_ = Buffer<Flow>(10 * stride_);
      bytes_ = Buffer<std::uint8_t>(4 * stride_);
    } else if (!keep_flow) {
      std::fill_n(words_.data(), 10 * stride_, 0);
    }
    flow_ = words_.data() + margin;
    capacity_ = flow_ + 4 * stride_;
    excess_ = flow_ + 8 * stride_;
    level_ = flow_ + 9 * stride_;
    parent_ = bytes_.data() + margin;
    leaving_ = parent_ + stride_;
    entering_ = parent_ + 2 * stride_;
    std::uint8_t* marks = parent_ + 3 * stride_;
    std::copy(fixed.begin(), fixed.end(), marks);
    for (int d = 0; d < 4; ++d) {
      at(offsets_, d) = static_cast<int>(weights.offset(d));
      at(offsets_, d + 4) = -at(offsets_, d);
    }
    const int count = count_;
    for (int d = 0; d < weights.directions(); ++d) {
      const float* weight = at(weights.along, d).data();
      Flow* flow = flow_ + d * stride_;
      Flow* capacity = capacity_ + d * stride_;
      const int offset = at(offsets_, d);
      simd::dispatch(context.lanes, [=]<int N>() STROKECUT_KERNEL {
        using Ints = simd::Ints<N>;
        for (int i = 0; i < count; i += simd::pack_size) {
          const Ints limit = (simd::Floats<N>::load(weight + i) * scale + 0.5F).template to<Flow>();
          const Ints from = rank<N>(marks + i);
          const Ints to = rank<N>(marks + i + offset);
          const Ints kept = larger(smaller(Ints::load(flow + i), limit), -limit);
          limit.store(capacity + i, count - i);
          if_equal(from, to, kept, if_less(to, from, limit, -limit)).store(flow + i, count - i);
        }
      });
    }
    const float* wish = preference.data();
    simd::dispatch(context.lanes, [&, this]<int N>() STROKECUT_KERNEL {
      using Ints = simd::Ints<N>;
      for (int i = 0; i < count; i += simd::pack_size) {
        Ints excess = simd::clamp(simd::Floats<N>::load(wish + i) * scale, -0x1p29F, 0x1p29F)
                          .template to<Flow>();
        Ints leaving;
        Ints entering;
        for (int d = 0; d < weights.directions(); ++d) {
          const std::ptrdiff_t ahead = d * stride_ + i;
          const std::ptrdiff_t behind = ahead - at(offsets_, d);
          const Ints out = Ints::load(flow_ + ahead);
          const Ints in = Ints::load(flow_ + behind);
          const Ints out_limit = Ints::load(capacity_ + ahead);
          const Ints in_limit = Ints::load(capacity_ + behind);
          excess += in - out;
          leaving |= if_less(out, out_limit, 1 << d, 0) | if_less(-in, in_limit, 16 << d, 0);
          entering |= if_less(-out, out_limit, 1 << d, 0) | if_less(in, in_limit, 16 << d, 0);
        }
        const Ints own = rank<N>(marks + i);
        if_equal(own, 0, excess, own).store(excess_ + i);
        leaving.template to<std::uint8_t>().store(leaving_ + i);
        entering.template to<std::uint8_t>().store(entering_ + i);
      }
    });
  }

  [[nodiscard]] int node_count() const { return count_; }
  Flow& excess(int node) { return excess_[node]; }
  int& level(int node) { return level_[node]; }
  Arc& parent(int node) { return parent_[node]; }
  [[nodiscard]] int head(int node, Arc arc) const { return node + offsets_[arc]; }
  static Arc reverse(Arc arc) { return arc ^ 4U; }

  template <int Way>
  [[nodiscard]] SetBits open_arcs(int node) const {
    return {(Way > 0 ? leaving_ : entering_)[node]};
  }

  template <int Way>
  [[nodiscard]] Flow residual(int node, Arc arc) const {
    const std::ptrdiff_t edge = edge_of(node, arc);
    return capacity_[edge] - (arc < 4 ? Way : -Way) * flow_[edge];
  }

  template <int Way>
  bool push(int node, Arc arc, Flow amount) {
    const unsigned full = residual<Way>(node, arc) == amount ? 1 : 0;
    flow_[edge_of(node, arc)] += (arc < 4 ? Way : -Way) * amount;
    std::uint8_t* along = Way > 0 ? leaving_ : entering_;
    std::uint8_t* against = Way > 0 ? entering_ : leaving_;
    const int other = head(node, arc);
    along[node] &= static_cast<std::uint8_t>(~(full << arc));
    against[other] &= static_cast<std::uint8_t>(~(full << reverse(arc)));
    against[node] |= static_cast<std::uint8_t>(1U << arc);
    along[other] |= static_cast<std::uint8_t>(1U << reverse(arc));
    return full != 0;
  }

 private:
  template <int N>
  STROKECUT_INLINE static simd::Ints<N> rank(const std::uint8_t* marks) {
    const auto mark = simd::Pack<std::uint8_t, N>::load(marks).template to<std::int32_t>();
    return if_less(mark, 2, mark + mark - 1, 0);
  }

  [[nodiscard]] std::ptrdiff_t edge_of(int node, Arc arc) const {
    return (arc & 3) * stride_ + (arc < 4 ? node : head(node, arc));
  }

  Buffer<Flow> words_;
  Buffer<std::uint8_t> bytes_;
  int count_ = 0;
  std::ptrdiff_t stride_ = 0;
  std::array<int, 8> offsets_ = {};
  Flow* flow_ = nullptr;
  Flow* capacity_ = nullptr;
  Flow* excess_ = nullptr;
  int* level_ = nullptr;
  Arc* parent_ = nullptr;
  std::uint8_t* leaving_ = nullptr;
  std::uint8_t* entering_ = nullptr;
};

}  // namespace strokecut::detail
