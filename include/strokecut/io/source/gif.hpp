#pragma once

#include <cstddef>
#include <string_view>

#include "strokecut/io/input.hpp"
#include "strokecut/io/source/reader.hpp"

namespace strokecut::detail {

/// Throws for an animation, of which stb_image would silently give the first frame.
inline void check_one_gif_frame(Input& input) {
  const auto last_of = [&](std::size_t count) -> std::size_t {
    const std::string_view bytes = input.take(count);
    require(bytes.size() == count, cut_short);
    return static_cast<unsigned char>(bytes.back());
  };
  const auto skip_palette = [&](std::size_t flags) {
    input.take(flags >= 128 ? std::size_t{6} << (flags % 8) : 0);
  };
  const std::size_t screen_flags = last_of(11);
  input.take(2);
  skip_palette(screen_flags);
  // A block is a frame (",") or an extension ("!"). Each has one more byte, and then counted data.
  for (int frames = 0; input.peek(1) == "," || input.peek(1) == "!";) {
    if (last_of(1) == ',') {
      require(++frames == 1, is_a_stack);
      skip_palette(last_of(9));
    }
    input.take(1);
    while (const std::size_t count = last_of(1)) {
      input.take(count);
    }
  }
  input.rewind();
}

}  // namespace strokecut::detail
