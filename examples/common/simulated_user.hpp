#pragma once

// A user who always clicks where the mask is most plainly wrong.

#include <optional>

#include "common/suite.hpp"

namespace strokecut::app {

inline constexpr double click_radius = 5;

struct Click {
  Point at;
  Label label;  ///< The truth there.
};

/// The wrong pixel that lies deepest among wrong pixels of its true label, or none if all are
/// right. Mixed pixels are never wrong. Among equals, the lowest label's first pixel is chosen.
std::optional<Click> next_click(const Case& scored, const LabelMap& mask);

}  // namespace strokecut::app
