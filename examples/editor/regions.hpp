#pragma once

// A method's superpixels and forest, copied out of what it prepared.

#include <cstdint>
#include <vector>

#include "common/methods.hpp"
#include "editor/viewport.hpp"

namespace strokecut::editor {

struct Regions {
  struct Node {
    Position centre;  ///< In the image.
    int parent = 0;   ///< A root is its own, and -1 is none.
    double truth = 0;
  };

  Grid grid;
  Plane<std::int32_t> ids;   ///< For each working pixel.
  std::vector<Node> forest;  ///< For each id, or empty.
};

bool has_regions(const AnySegmenter& segmenter);

/// Those of its latest call. It must have them.
Regions regions_of(const AnySegmenter& segmenter);

/// NC-Cut's superpixels and last forest, from a run of its own.
Regions forest_of(const Image& image, const Seeds& seeds, const Executor& executor,
                  const Progress& progress);

}  // namespace strokecut::editor
