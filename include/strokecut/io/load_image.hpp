#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "strokecut/image/image.hpp"

namespace strokecut {

/// Reads a JPEG, PNG, TIFF, WebP, GIF, BMP, TGA or PNM file and turns it upright. The image has the
/// file's own channels, in 8 or 16 bits; a TIFF's signed or deeper samples become floats of the
/// same value. The colour profile is not applied: it is in the metadata, with the resolution.
Image load_image(const std::filesystem::path& path);

/// The same from a file's bytes: `load_image(std::as_bytes(std::span(bytes)))`.
Image load_image(std::span<const std::byte> bytes);

/// The size that load_image() would give, without decoding the pixels.
Size load_image_size(const std::filesystem::path& path);

}  // namespace strokecut
