#pragma once

#include <cstddef>
#include <utility>

#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/graph/stencil.hpp"
#include "strokecut/runtime/for_each_pack.hpp"

namespace strokecut {

/// Q = D⁻¹W on the pixel grid, with 4 or 8 neighbours, for diffuse().
class GridWalk {
 public:
  /// The weights must not be negative.
  explicit GridWalk(GridEdges weights, const Context& context = {}) : weights_(std::move(weights)) {
    require(weights_.directions() > 0, "the grid has no weights");
    inverse_degrees_ = Plane<float>(size());
    const detail::Stencil stencil(weights_);
    float* out = inverse_degrees_.data();
    for_each_pack(size().area(), context, [=]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
      simd::Floats<N> degree;
      stencil.for_each_neighbour<N>(i, [&](const simd::Floats<N>& weight, std::ptrdiff_t)
                                           STROKECUT_KERNEL { degree += weight; });
      (1.0F / larger(degree, 1e-30F)).store(out + i);
    });
  }

  [[nodiscard]] Size size() const { return weights_.size(); }
  [[nodiscard]] const GridEdges& weights() const { return weights_; }
  [[nodiscard]] static bool is_symmetric() { return true; }

  /// A kernel that gives Q · `values` at the sixteen pixels from an index.
  [[nodiscard]] auto times(const float* values) const {
    return [values, stencil = detail::Stencil(weights_),
            inverse_degrees = inverse_degrees_.data()]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      Floats sum;
      stencil.for_each_neighbour<N>(
          i, [&](const Floats& weight, std::ptrdiff_t j)
                 STROKECUT_KERNEL { sum += weight * Floats::load(values + j); });
      return sum * Floats::load(inverse_degrees + i);
    };
  }

 private:
  GridEdges weights_;
  Plane<float> inverse_degrees_;
};

}  // namespace strokecut
