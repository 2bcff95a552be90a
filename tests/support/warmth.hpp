#pragma once

#include <utility>

#include "strokecut/method.hpp"

namespace strokecut::test {

/// A user's own method: whatever is redder than it is blue is the object.
struct Warmth {
  struct Options {
    Scale scale;
  };
  using Prepared = ColourPlanes;

  static Prepared prepare(Canvas canvas, const Options&, const Context&) {
    return std::move(canvas.rgb);
  }

  static Estimate run(const Prepared& rgb, const Prompt& prompt, const Options&, const Context&) {
    Estimate estimate{prompt.seeds};
    for (std::ptrdiff_t i = 0; i < estimate.labels.area(); ++i) {
      if (estimate.labels[i] == unmarked) {
        estimate.labels[i] = rgb[i][0] > rgb[i][2] ? 1 : 0;
      }
    }
    return estimate;
  }
};

}  // namespace strokecut::test
