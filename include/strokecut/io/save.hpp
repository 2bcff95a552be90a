#pragma once

// An image is written whole or not at all. Its name's extension chooses JPEG, TIFF or lossless
// WebP. That of another image format is an error, and any other name gets a PNG.

#include <filesystem>

#include "strokecut/image/image.hpp"
#include "strokecut/io/output_file.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut {

/// Writes the image with its channels and metadata, and its depth as far as the format has it.
/// Where floats become integers, 0 to 1 is the full scale; a wider range is scaled to fit.
void save_image(const std::filesystem::path& path, const ImageView& image);

/// Writes the ids as greys: in 8 bits, or in 16 if an id is above 255.
void save_mask(const std::filesystem::path& path, const LabelMap& labels);

enum class ImageContent { opaque, transparent, mask };

/// Throws unless the name gives a format that can be written and that keeps such content. A program
/// can so check its outputs before it starts work.
void check_format(const std::filesystem::path& path, ImageContent content);

}  // namespace strokecut
