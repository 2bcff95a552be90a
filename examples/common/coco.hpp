#pragma once

// The fields of a COCO file that others wrote.

#include <filesystem>

#include "common/json.hpp"

namespace strokecut::app {

inline constexpr int max_coco_megabytes = 1000;

/// Throws unless it has lists of images and annotations.
Json load_coco(const std::filesystem::path& path);

/// An annotation's `bbox`, rounded outwards. Throws if it is not four numbers of pixels.
Rect box_of(const Json& annotation);

enum class Segmentation {
  none,     ///< Absent, blank, or run lengths without a pixel.
  the_box,  ///< The `bbox` again, as a polygon or as run lengths.
  mask,
};

/// Tools that draw only boxes still fill in the field, each in its own way.
Segmentation segmentation_of(const Json& annotation);

/// Throws if an entry of `images` states another size. Boxes that were drawn on a resized or
/// unturned copy would be in the wrong place.
void check_stated_size(const Json& entry, Size size);

}  // namespace strokecut::app
