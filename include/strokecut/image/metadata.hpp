#pragma once

#include <optional>
#include <string>

namespace strokecut {

/// Pixels to the inch, across and down.
struct Resolution {
  double x = 0;
  double y = 0;

  friend bool operator==(const Resolution&, const Resolution&) = default;
};

/// How a picture is to be shown and printed. It has no effect on a mask.
struct Metadata {
  std::string profile = {};  ///< The bytes of an ICC colour profile; empty if there is none.
  std::optional<Resolution> resolution = {};

  friend bool operator==(const Metadata&, const Metadata&) = default;
};

}  // namespace strokecut
