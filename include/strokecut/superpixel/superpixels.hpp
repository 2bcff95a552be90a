#pragma once

#include <cstdint>
#include <optional>

#include "strokecut/core/plane.hpp"

namespace strokecut {

struct SlicOptions {
  /// About this many superpixels, and never more than pixels.
  int count = 500;
  /// The colour difference that weighs as much as one grid step: more gives squarer superpixels,
  /// less follows edges more closely. For to_lab()'s colours, 0.12 is the usual 12. None is SLICO,
  /// where each cluster takes the largest colour difference within it.
  std::optional<float> compactness = {};
  /// Passes over the image. Little changes after the fifth.
  int iterations = 5;
};

/// A division of an image into regions, each 4-connected, numbered from 0 in the reading order of
/// their first pixels.
struct Superpixels {
  Plane<std::int32_t> labels;
  int count = 0;

  friend bool operator==(const Superpixels&, const Superpixels&) = default;
};

}  // namespace strokecut
