#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "strokecut/image/image.hpp"
#include "strokecut/io/decoder.hpp"

namespace strokecut {

/// Reads a JPEG, PNG, BMP, TGA or PNM file and turns it upright as its EXIF says. The image has the
/// file's own channels, in 8 or 16 bits. Colour profiles and gamma are not applied.
inline Image load_image(const std::filesystem::path& path) {
  return detail::with_decoder(path, [](detail::Decoder& decoder) { return decoder.decode(); });
}

/// The same from a file's bytes: `load_image(std::as_bytes(std::span(bytes)))`.
inline Image load_image(std::span<const std::byte> bytes) {
  return reading("the image in memory", [&] {
    detail::Input input(bytes);
    return detail::Decoder(input).decode();
  });
}

/// The size that load_image() would give, from the file's header alone.
inline Size load_image_size(const std::filesystem::path& path) {
  return detail::with_decoder(path, [](const detail::Decoder& decoder) { return decoder.size(); });
}

}  // namespace strokecut
