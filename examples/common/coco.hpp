#pragma once

// The fields of one entry of a COCO file.

#include "common/data_set.hpp"
#include "common/json.hpp"

namespace strokecut::app {

/// An annotation's `bbox`, rounded outwards. Throws if it is not four numbers of pixels.
Rect box_of(const Json& annotation);

enum class Segmentation {
  none,     ///< Absent, blank, or run lengths without a pixel.
  the_box,  ///< The `bbox` again, as a polygon or as run lengths.
  mask,
};

/// Tools that draw only boxes still fill in the field, each in its own way.
Segmentation segmentation_of(const Json& annotation);

/// Whether the annotation is of a region that holds many objects.
bool is_crowd(const Json& annotation);

/// The pixels of an annotation's polygons or run lengths. Throws if it has neither.
Spans mask_of(const Json& annotation, Size size);

/// The fields `segmentation` and `area` for a mask in a picture of that size.
Json coco_mask(const Spans& mask, Size size, MaskForm form);

/// Of an entry of `images`. A side is 0 if it is not stated, and -1 if it is no whole number.
Size stated_size(const Json& entry);

}  // namespace strokecut::app
