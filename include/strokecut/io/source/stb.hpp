#pragma once

// A private copy of stb_image: its names are static, so a program may have another of its own.

#include <cstdlib>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>

#include "strokecut/io/input.hpp"
#include "strokecut/io/source/reader.hpp"
#include "strokecut/io/source/stored_layout.hpp"

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#if !defined(STROKECUT_WITH_JPEG)
#define STBI_ONLY_JPEG
#endif
#define STBI_ONLY_GIF
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
// A damaged file can make stb use tables and pixels that it never filled in.
#define STBI_MALLOC(size) std::calloc(size, 1)
#define STBI_REALLOC(memory, size) std::realloc(memory, size)
#define STBI_FREE(memory) std::free(memory)
#if defined(__ARM_NEON)
#define STBI_NEON
#endif
#include <stb_image.h>

namespace strokecut::detail {

/// Feeds stb, and notices when it wants bytes that are not there: it would take them for zeros and
/// report success.
struct StbFeed {
  Input& input;
  const char* read_ahead = nullptr;
  bool starved = false;

  static int read(void* self, char* destination, int count) {
    auto& feed = *static_cast<StbFeed*>(self);
    const std::string_view bytes = feed.input.take(static_cast<std::size_t>(count));
    bytes.copy(destination, bytes.size());
    // stb begins by filling its own small buffer, for which one byte is enough.
    feed.read_ahead = feed.read_ahead == nullptr ? destination : feed.read_ahead;
    feed.starved |= count_of(bytes) < (destination == feed.read_ahead ? 1 : count);
    return count_of(bytes);
  }
  static void skip(void* self, int count) {
    static_cast<StbFeed*>(self)->input.take(static_cast<std::size_t>(count));
  }
  static int at_end(void* self) {
    return static_cast<int>(static_cast<StbFeed*>(self)->input.peek(1).empty());
  }
};

inline constexpr stbi_io_callbacks stb_callbacks{StbFeed::read, StbFeed::skip, StbFeed::at_end};

/// The size in the header; none if stb does not know the header.
inline std::optional<Size> stb_size(Input& input) {
  StbFeed feed{input};
  Size size;
  const int known =
      stbi_info_from_callbacks(&stb_callbacks, &feed, &size.width, &size.height, nullptr);
  input.rewind();
  if (known == 0) {
    return std::nullopt;
  }
  // A BMP whose rows run downwards has a negative height.
  size.height = size.height < 0 && size.height >= -max_coordinate ? -size.height : size.height;
  return size;
}

class StbReader : public Reader {
 public:
  /// The format spends at least a byte on `densest` pixels.
  StbReader(Input& input, Size size, int densest) : input_(input), densest_(densest) {
    header.size = size;
  }

  Image decode(Purpose /*purpose*/) override {
    // stb decodes all that a header promises, even from nothing.
    const auto least_bytes = static_cast<std::size_t>(header.size.area() / densest_);
    require(input_.peek(least_bytes).size() == least_bytes, cut_short);
    StbFeed feed{input_};
    Size size;
    int channels = 0;
    const std::shared_ptr<stbi_uc> pixels(
        stbi_load_from_callbacks(&stb_callbacks, &feed, &size.width, &size.height, &channels, 0),
        stbi_image_free);
    require(!feed.starved, cut_short);
    if (!pixels) {
      const char* given = stbi_failure_reason();
      const std::string reason = given != nullptr ? given : "unknown";
      if (reason == "outofmem") {
        throw std::bad_alloc();
      }
      throw Error("it is damaged, or of a kind that stb_image does not decode (" + reason + ")");
    }
    return Image(ImageView(pixels.get(), size, stored_layout(channels)), pixels);
  }

 private:
  Input& input_;
  int densest_;
};

}  // namespace strokecut::detail
