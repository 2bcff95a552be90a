#pragma once

#include <array>
#include <cstddef>

#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/runtime/simd.hpp"

namespace strokecut::detail {

/// Shows a kernel the neighbours of sixteen pixels at once. The edges must outlive it.
class Stencil {
 public:
  explicit Stencil(const GridEdges& edges)
      : directions_(edges.directions()), area_(edges.size().area()) {
    for (int d = 0; d < directions_; ++d) {
      at(along_, d) = at(edges.along, d).data();
      at(offsets_, d) = edges.offset(d);
    }
  }

  /// Calls `visit(values, j)` for each neighbour of the pixels from index i: the values on the
  /// edges to it, and the index from which to load it. Where there is no neighbour the value is 0,
  /// and j points to other pixels or into a plane's slack.
  template <int N, class Visit>
  STROKECUT_INLINE void for_each_neighbour(std::ptrdiff_t i, const Visit& visit) const {
    visit_both<N>(0, i, visit);
    visit_both<N>(1, i, visit);
    if (directions_ > 2) {
      visit_both<N>(2, i, visit);
      visit_both<N>(3, i, visit);
    }
  }

 private:
  template <int N, class Visit>
  STROKECUT_INLINE void visit_both(int d, std::ptrdiff_t i, const Visit& visit) const {
    const std::ptrdiff_t ahead = smaller(i + at(offsets_, d), area_);
    const std::ptrdiff_t behind = larger<std::ptrdiff_t>(i - at(offsets_, d), -simd::pack_size);
    visit(simd::Floats<N>::load(at(along_, d) + i), ahead);
    visit(simd::Floats<N>::load(at(along_, d) + behind), behind);
  }

  int directions_;
  std::ptrdiff_t area_;
  std::array<const float*, 4> along_ = {};
  std::array<std::ptrdiff_t, 4> offsets_ = {};
};

}  // namespace strokecut::detail
