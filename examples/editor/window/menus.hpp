#pragma once

#include <array>

#include "editor/editor.hpp"

namespace strokecut::editor {

struct ViewEntry {
  View view;
  const char* name;
  int key;  ///< The number of its function key.
  const char* tip = "";
};

inline constexpr std::array<ViewEntry, 7> views = {{
    {View::overlay, "Overlay", 1, "Tints the objects"},
    {View::outline, "Outline", 2, "Leaves the photo as it is"},
    {View::on_light, "On light", 3, "The cut-out on white"},
    {View::on_dark, "On dark", 3, "The cut-out on black"},
    {View::probability, "Probability", 4},
    {View::superpixels, "Superpixels", 5},
    {View::forest, "T map and forest", 6},
}};

const app::OutputKind& cutout_kind();

/// Draws the menu bar, and carries out what is clicked. Returns whether a menu is open.
bool draw_menus(Editor& editor);

}  // namespace strokecut::editor
