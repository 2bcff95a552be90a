#pragma once

// Masks in the formats that training pipelines read. Each has every label but the background.

#include <string>

#include "common/json.hpp"
#include "strokecut/result.hpp"

namespace strokecut::app {

/// Rounded, so that JSON spells it with three decimals.
double in_thousandths(float share);

/// The fields `segmentation` (compressed run lengths), `area` and `bbox` of a COCO annotation.
Json coco_mask(const LabelMap& labels, Label label = foreground);

/// A COCO file for one image, with an annotation for each label. A category's id is its label's.
Json coco_document(const Result& result, const std::string& file_name);

/// A LabelMe file with a polygon for each piece. A label's pieces share a `group_id`.
Json labelme_document(const LabelMap& labels, const std::string& image_path);

}  // namespace strokecut::app
