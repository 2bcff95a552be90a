#pragma once

#include "strokecut/image/image.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/driver.hpp"

namespace strokecut::detail {

/// What every step of one call of Segmenter needs.
struct Call {
  const ImageView& image;
  const Spans& transparent;
  const Scale& scale;
  const Context& context;
  const Solver& method;
};

}  // namespace strokecut::detail
