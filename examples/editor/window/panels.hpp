#pragma once

#include "editor/editor.hpp"
#include "editor/window/side_panel.hpp"

namespace strokecut::editor {

/// All round the canvas: the menus, the side panel, the hint, the status line and any question.
class Panels {
 public:
  /// Also carries out what is clicked.
  void draw(Editor& editor);

  /// What is left for the canvas.
  [[nodiscard]] Area canvas() const { return canvas_; }
  /// Whether a menu is open, so that the next click is not meant for the canvas.
  [[nodiscard]] bool shows_menu() const { return shows_menu_; }

 private:
  SidePanel side_;
  Area canvas_;
  bool shows_menu_ = false;
};

}  // namespace strokecut::editor
