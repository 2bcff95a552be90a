#pragma once

#include <array>

#include "strokecut/image/image.hpp"

namespace strokecut::detail {

/// What 1 to 4 channels mean in a file.
inline Layout stored_layout(int channels) {
  constexpr std::array layouts = {layout::grey, layout::grey_alpha, layout::rgb, layout::rgba};
  return at(layouts, channels - 1);
}

}  // namespace strokecut::detail
