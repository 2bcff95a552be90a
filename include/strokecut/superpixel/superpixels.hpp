#pragma once

#include <cstdint>

#include "strokecut/core/plane.hpp"

namespace strokecut {

/// A division of an image into regions, each 4-connected, numbered from 0 in the reading order of
/// their first pixels.
struct Superpixels {
  Plane<std::int32_t> labels;
  int count = 0;

  friend bool operator==(const Superpixels&, const Superpixels&) = default;
};

}  // namespace strokecut
