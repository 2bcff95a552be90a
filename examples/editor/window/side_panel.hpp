#pragma once

#include <utility>

#include "editor/editor.hpp"
#include "editor/window/widgets.hpp"

namespace strokecut::editor {

/// The tools, the classes, the picture's objects, and the way to the next.
class SidePanel {
 public:
  void draw(Editor& editor, Area area);

 private:
  void draw_classes(Editor& editor);
  void draw_objects(Editor& editor, float height);

  /// What the lists were last scrolled to, so that they follow a choice and can still be scrolled.
  int shown_class_ = -1;
  std::pair<int, int> shown_object_ = {-1, -1};
  float foot_height_ = 0;  ///< Of all below the objects, in the last frame.
};

}  // namespace strokecut::editor
