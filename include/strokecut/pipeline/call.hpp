#pragma once

#include <functional>
#include <optional>

#include "strokecut/image/image.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/sighting.hpp"

namespace strokecut::detail {

/// A method, as the pipeline calls it.
struct Solver {
  /// Where the object is; nothing if the method cannot tell.
  std::function<std::optional<Sighting>(const Query&, const Context&)> locate;
  std::function<Solution(const Grid&, const Prompt&, const Context&)> solve;
};

/// What every step of one call of Segmenter needs.
struct Call {
  const ImageView& image;
  const Spans& transparent;
  const Scale& scale;
  const Context& context;
  const Solver& method;
};

}  // namespace strokecut::detail
