#pragma once

#include <cstddef>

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

}  // namespace strokecut
