#pragma once

#include <cstddef>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {

/// Calls `kernel.operator()<N>(i)` for i = 0, 16, 32, ... below `count`, on the context's threads
/// and at its width. The last pack may reach into a Buffer's slack.
template <class Kernel>
void for_each_pack(std::ptrdiff_t count, const Context& context, const Kernel& kernel) {
  constexpr int grain = 1 << 13;
  context.for_ranges(static_cast<int>(count), grain, [&](int begin, int end) {
    simd::dispatch(context.lanes, [=]<int N>() STROKECUT_KERNEL {
      for (std::ptrdiff_t i = begin; i < end; i += simd::pack_size) {
        kernel.template operator()<N>(i);
      }
    });
  });
}

namespace detail {

/// Sets each pixel of `out` to `formula` of the same pixel of each of the `inputs`, which have its
/// size and may include it. The formula is a kernel that takes and returns packs of floats.
template <class Out, class Formula, class... In>
void map_pixels(Plane<Out>& out, const Formula& formula, const Context& context,
                const Plane<In>&... inputs) {
  for_each_pack(out.area(), context,
                [formula, count = out.area(), to = out.data(),
                 ... from = inputs.data()]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
                  const simd::Floats<N> values = formula(simd::load_floats<N>(from + i)...);
                  values.template to<Out>().store(to + i, count - i);
                });
}

}  // namespace detail
}  // namespace strokecut
