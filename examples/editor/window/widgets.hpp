#pragma once

// What the panels are built from.

#include <imgui.h>

#include <string>

#include "editor/photo.hpp"

namespace strokecut::editor {

/// A part of the window, in points.
struct Area {
  ImVec2 from;
  ImVec2 to;
};

/// So many times the font's size, in whole points.
float em(float count);

constexpr ImU32 opaque(Pixel colour) {
  return IM_COL32(colour >> 16U, (colour >> 8U) & 255U, colour & 255U, 255);
}

/// A window that fills the area. End it with ImGui::End().
void begin_panel(const char* name, Area area,
                 ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar);

void heading(const std::string& text);

/// Buttons of one width, in rows.
class ButtonGroup {
 public:
  explicit ButtonGroup(int columns);

  /// Whether it was clicked.
  bool add(const std::string& name, const std::string& tip, bool chosen = false,
           bool enabled = true);

 private:
  int columns_;
  int count_ = 0;
  float width_;
};

/// A line of a list: a swatch, a name, and a note and a tick on the right.
struct Row {
  Pixel colour = 0;
  std::string name;
  std::string note = {};
  bool chosen = false;
  bool ticked = false;

  /// Whether it was clicked. `id` tells it from the others of its list.
  [[nodiscard]] bool draw(int id) const;
};

}  // namespace strokecut::editor
