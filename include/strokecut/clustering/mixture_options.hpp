#pragma once

// Apart from gaussian_mixture.hpp, so that a method's options are quick to compile.

#include "strokecut/core/plane.hpp"

namespace strokecut {

struct MixtureOptions {
  /// More follow the colours more closely, and cost in proportion.
  int components = 5;
  /// The deviation of the noise that is added to every component, in each channel, so that a flat
  /// colour has a finite density. The default is about one 8-bit step.
  Colour noise = {0.004F, 0.004F, 0.004F};
  /// The density is the sum over the components. Otherwise it is the likeliest's, as in GrabCut:
  /// quicker, but too low for a colour that several components share.
  bool sum_components = true;
};

}  // namespace strokecut
