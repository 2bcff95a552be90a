#pragma once

// Seeds from strokes that were painted in an image editor.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/image/image.hpp"

namespace strokecut {

/// Red, green and blue.
using BrushColour = std::array<std::uint8_t, 3>;

/// As `#rrggbb`.
inline std::string to_hex(const BrushColour& colour) {
  std::string text = "#";
  for (const std::uint8_t level : colour) {
    text += {"0123456789abcdef"[level / 16], "0123456789abcdef"[level % 16]};
  }
  return text;
}

/// With one of these given, every other brush is the opposite; with both, a label from 1.
struct ScribbleOptions {
  std::optional<BrushColour> object_colour = {};
  std::optional<BrushColour> background_colour = {};
};

struct Brush {
  BrushColour colour;
  Label label;
};

struct Scribbles {
  Spans marks;  ///< For Seeds::add().
  std::vector<Brush> brushes;
};

/// Finds the strokes in a transparent layer, in a copy of `photo` that was painted over, or on
/// white or black paper. Blends at soft edges and crossings stay unmarked.
///
/// If all strokes are red, green or blue, red is `foreground` and the others `background`.
/// Otherwise each colour is a label, numbered from 1 by hue from red, with greys last.
Scribbles find_scribbles(const ImageView& scribbles, const ImageView& photo,
                         const ScribbleOptions& options = {});

}  // namespace strokecut
