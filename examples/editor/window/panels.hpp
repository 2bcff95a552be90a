#pragma once

#include <imgui.h>

#include <array>

#include "editor/editor.hpp"

namespace strokecut::editor {

/// A part of the window, in points.
struct Area {
  ImVec2 from;
  ImVec2 to;
};

/// In the order of View.
inline constexpr std::array view_names = {"Overlay",     "Outline",     "Cut-out",
                                          "Probability", "Superpixels", "T map"};

/// Draws the controls, the hint, the status line and any question, and carries out what is
/// clicked. Returns what is left for the canvas.
Area draw_panels(Editor& editor);

}  // namespace strokecut::editor
