#pragma once

#include <algorithm>
#include <cstddef>

#include "strokecut/core/plane.hpp"

namespace strokecut::detail {

/// With the weights of ITU-R 601, as in JPEG.
inline float luma(const Colour& rgb) { return 0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2]; }

/// A box round some colours, in luma and chroma. It holds their mixes, and what JPEG makes of them
/// when it blurs the chroma alone.
class ColourBounds {
 public:
  explicit ColourBounds(const Colour& first) : low_(split(first)), high_(low_) {}

  void add(const Colour& colour) { widen(split(colour), 0); }
  void add_chroma(const Colour& colour) { widen(split(colour), 1); }

  /// The colour, moved into the box.
  [[nodiscard]] Colour nearest(const Colour& colour) const {
    Colour parts = split(colour);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] = std::clamp(parts[i], low_[i], high_[i]);
    }
    const auto level = [&](float chroma) { return std::clamp(parts[0] + chroma, 0.0F, 255.0F); };
    return {level(parts[1]), level(-luma({parts[1], 0, parts[2]}) / luma({0, 1, 0})),
            level(parts[2])};
  }

 private:
  static Colour split(const Colour& rgb) {
    const float y = luma(rgb);
    return {y, rgb[0] - y, rgb[2] - y};
  }

  void widen(const Colour& parts, std::size_t first) {
    for (std::size_t i = first; i < parts.size(); ++i) {
      low_[i] = smaller(low_[i], parts[i]);
      high_[i] = larger(high_[i], parts[i]);
    }
  }

  Colour low_;
  Colour high_;
};

}  // namespace strokecut::detail
