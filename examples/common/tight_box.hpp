#pragma once

#include "common/methods.hpp"

namespace strokecut::app {

/// The mask for an annotator's box, which touches the object on every side and may be tiny. The
/// methods expect a hand-drawn box, with some background inside and enough pixels for superpixels.
/// No pixel outside `box` is object.
LabelMap mask_in_tight_box(const MethodChoice& method, const Image& image, Rect box,
                           const Executor& executor = {});

}  // namespace strokecut::app
