#pragma once

#include "editor/editor.hpp"
#include "editor/window/widgets.hpp"

namespace strokecut::editor {

/// Where lines go, and how large they are.
struct Surface {
  ImDrawList& list;
  Area canvas;
  float density = 1;
  float scale = 1;
};

/// Draws the lines over the picture: the forest, the region, the clicks, what is being drawn and,
/// if `pointing`, the tool's shape and the name of the object at the pointer.
void draw_guides(Editor& editor, const Surface& surface, bool pointing);

}  // namespace strokecut::editor
