#include "editor/window/menus.hpp"

#include <imgui.h>

#include <algorithm>
#include <string>
#include <utility>

namespace strokecut::editor {
namespace {

void file_menu(Editor& editor) {
  if (ImGui::MenuItem("Save", "Ctrl+S")) {
    editor.save();
  }
  if (ImGui::MenuItem("Save the mask as...", "Ctrl+Shift+S", false,
                      editor.collection()->kind() != Collection::Kind::data_set)) {
    editor.save_as();
  }
  ImGui::Separator();
  if (ImGui::MenuItem("Quit", "Ctrl+Q")) {
    editor.quit();
  }
}

void edit_menu(Editor& editor) {
  const Document& document = editor.sheet()->document;
  if (ImGui::MenuItem("Undo", "Ctrl+Z", false, document.can_undo())) {
    editor.undo();
  }
  if (ImGui::MenuItem("Redo", "Ctrl+Y", false, document.can_redo())) {
    editor.redo();
  }
  ImGui::Separator();
  if (ImGui::MenuItem("Finish the object", "Enter", false, document.selected() != nullptr)) {
    editor.finish_object();
  }
  if (ImGui::MenuItem("Start it again", "Backspace", false, document.has_object())) {
    editor.start_again();
  }
  if (ImGui::MenuItem("Delete it", "Delete", false, document.selected() != nullptr)) {
    editor.delete_object();
  }
  if (ImGui::MenuItem("Select none", "Escape", false, document.selected() != nullptr)) {
    editor.select(Document::none);
  }
  if (ImGui::MenuItem("Name a class...", "C")) {
    editor.name_class();
  }
}

/// Those for everyday work, or those that show a method's insides.
void view_items(Editor& editor, bool diagnostic) {
  for (const ViewEntry& entry : views) {
    if ((entry.view > View::on_dark) == diagnostic &&
        ImGui::MenuItem(entry.name, ("F" + std::to_string(entry.key)).c_str(),
                        editor.view() == entry.view)) {
      editor.choose_view(entry.view);
    }
  }
}

void view_menu(Editor& editor) {
  view_items(editor, false);
  ImGui::Separator();
  if (ImGui::MenuItem("Show the prompt", "H", editor.shows_marks())) {
    editor.toggle_marks();
  }
  if (ImGui::MenuItem("Fit to the window", "F")) {
    editor.viewport().fit();
  }
  ImGui::TextDisabled("The wheel zooms. The middle button, or Space, pans.");
}

void export_menu(Editor& editor) {
  ImGui::TextDisabled("All objects of all pictures");
  if (ImGui::MenuItem("COCO file...", "Ctrl+Shift+E")) {
    editor.export_set(SetFormat::coco);
  }
  if (ImGui::MenuItem("YOLO set...")) {
    editor.export_set(SetFormat::yolo);
  }
  ImGui::Separator();
  ImGui::TextDisabled(editor.sheet()->document.selected() != nullptr ? "The selected object"
                                                                     : "This picture's objects");
  for (const app::OutputKind& kind : app::output_kinds()) {
    if (ImGui::MenuItem((std::string(kind.name) + ": " + std::string(kind.description)).c_str(),
                        &kind == &cutout_kind() ? "Ctrl+E" : nullptr)) {
      editor.export_output(kind);
    }
    if (ImGui::IsItemHovered()) {
      ImGui::SetTooltip("%s", editor.export_path(kind).string().c_str());
    }
  }
}

void method_menu(Editor& editor) {
  for (const std::string& name : app::method_names()) {
    if (ImGui::MenuItem(name.c_str(), nullptr, editor.sheet()->document.method() == name)) {
      editor.choose_method(name);
    }
  }
  ImGui::Separator();
  view_items(editor, true);
}

}  // namespace

const app::OutputKind& cutout_kind() {
  const auto kinds = app::output_kinds();
  return *std::find_if(kinds.begin(), kinds.end(),
                       [](const app::OutputKind& kind) { return kind.name == "cutout"; });
}

bool draw_menus(Editor& editor) {
  if (!ImGui::BeginMainMenuBar()) {
    return false;
  }
  bool is_open = false;
  const float gap = ImGui::GetFontSize();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{gap, gap / 2});
  for (const auto& [name, draw_items] :
       {std::pair{"File", &file_menu}, std::pair{"Edit", &edit_menu}, std::pair{"View", &view_menu},
        std::pair{"Export", &export_menu}, std::pair{"Method", &method_menu}}) {
    if (ImGui::BeginMenu(name, editor.sheet() != nullptr)) {
      is_open = true;
      draw_items(editor);
      ImGui::EndMenu();
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndMainMenuBar();
  return is_open;
}

}  // namespace strokecut::editor
