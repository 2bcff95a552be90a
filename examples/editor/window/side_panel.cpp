#include "editor/window/side_panel.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "editor/window/menus.hpp"

namespace strokecut::editor {
namespace {

void draw_tools(Tools& tools) {
  struct Entry {
    Tool tool;
    const char* name;
    const char* key;
  };
  heading("Tool");
  ButtonGroup group(2);
  for (const Entry& entry :
       {Entry{Tool::box, "Box", "R"}, Entry{Tool::polygon, "Polygon", "P"},
        Entry{Tool::brush, "Brush", "B"}, Entry{Tool::eraser, "Eraser", "E"}}) {
    if (group.add(entry.name, std::string("Key: ") + entry.key, tools.tool() == entry.tool)) {
      tools.choose(entry.tool);
    }
  }
  auto radius = static_cast<float>(tools.brush_radius());
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  if (ImGui::SliderFloat("##radius", &radius, Tools::least_brush, Tools::most_brush,
                         "Brush size %.0f",
                         ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput)) {
    tools.set_brush_radius(radius);
  }
}

void draw_views(Editor& editor) {
  heading("View");
  ButtonGroup group(2);
  for (const ViewEntry& entry : views) {
    if (entry.view <= View::on_dark &&
        group.add(entry.name, std::string(entry.tip) + ". Key: F" + std::to_string(entry.key),
                  editor.view() == entry.view)) {
      editor.choose_view(entry.view);
    }
  }
}

/// Draws only the rows in sight, of however many. `reveal` is a row to scroll to, or negative.
template <class RowAt, class Choose>
void draw_list(const char* name, float height, int count, int reveal, const RowAt& row_at,
               const Choose& choose) {
  const float pitch = ImGui::GetTextLineHeightWithSpacing();
  const float margin = ImGui::GetStyle().ItemSpacing.y;
  ImGui::BeginChild(name, {0, height});
  if (const float top = pitch * static_cast<float>(reveal); reveal >= 0) {
    ImGui::SetScrollY(
        larger(0.0F, smaller(larger(ImGui::GetScrollY(), top + pitch + margin - height), top)));
  }
  ImGui::SetCursorPosY(margin);
  int clicked = -1;
  ImGuiListClipper clipper;
  clipper.Begin(count, pitch);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      clicked = row_at(i).draw(i) ? i : clicked;
    }
  }
  ImGui::Dummy({});
  ImGui::EndChild();
  if (clicked >= 0) {
    choose(clicked);
  }
}

float height_of_rows(int count) {
  return static_cast<float>(count) * ImGui::GetTextLineHeightWithSpacing() +
         ImGui::GetStyle().ItemSpacing.y;
}

std::string state_of(const Cut& cut) {
  if (!cut.solved || cut.mask->area == 0) {
    return cut.solved ? "empty" : "...";
  }
  const auto share = cut.mask->predicted_iou;
  return share ? std::to_string(std::lround(100 * *share)) + "%" : "";
}

void draw_object_buttons(Editor& editor) {
  const bool has_selection = editor.sheet()->document.selected() != nullptr;
  ButtonGroup group(2);
  if (group.add("Finish", "Marks it as checked, and saves. Key: Enter", false, has_selection)) {
    editor.finish_object();
  }
  if (group.add("Delete", "Key: Delete", false, has_selection)) {
    editor.delete_object();
  }
}

void draw_navigation(Editor& editor) {
  const Collection& collection = *editor.collection();
  if (collection.kind() == Collection::Kind::photo) {
    heading("Files");
    ButtonGroup group(2);
    if (group.add("Save mask", "Ctrl+S writes " + collection.files(0).mask.string())) {
      editor.save();
    }
    if (group.add("Cut out", "Ctrl+E writes " + editor.export_path(cutout_kind()).string())) {
      editor.export_output(cutout_kind());
    }
    return;
  }
  const Review& review = editor.review();
  heading(std::to_string(review.checked()) + " of " + std::to_string(review.size()) + " checked");
  ButtonGroup objects(2);
  if (objects.add("Back", "To the object before. Key: Shift+N", false, review.has_begun())) {
    editor.step_through_review(-1);
  }
  if (objects.add("Check next", "To the next unchecked object, least certain first. Key: N", false,
                  review.checked() < review.size())) {
    editor.step_through_review(1);
  }
  heading("Picture " + std::to_string(editor.picture() + 1) + " of " +
          std::to_string(collection.size()));
  ButtonGroup pictures(2);
  if (pictures.add("Previous", "Key: Left", false, editor.picture() > 0)) {
    editor.step_through_pictures(-1);
  }
  if (pictures.add("Next", "Key: Right", false, editor.picture() + 1 < collection.size())) {
    editor.step_through_pictures(1);
  }
}

}  // namespace

void SidePanel::draw_classes(Editor& editor) {
  const std::string chosen = editor.sheet()->document.class_name();
  const std::vector<std::string>& classes = editor.classes();
  const auto index =
      static_cast<int>(std::find(classes.begin(), classes.end(), chosen) - classes.begin());
  const int count = larger(count_of(classes), index + 1);
  const auto name_at = [&](int i) { return i == index ? chosen : at(classes, i); };
  heading("Class");
  draw_list(
      "classes", height_of_rows(std::clamp(count, 3, 6)), count,
      std::exchange(shown_class_, index) != index ? index : -1,
      [&](int i) {
        return Row{class_colour(i), name_at(i), i < 9 ? std::to_string(i + 1) : "", i == index};
      },
      [&](int i) { editor.choose_class(name_at(i)); });
  if (ButtonGroup(1).add("Name a class...", "Finds, adds or renames one. Key: C")) {
    editor.name_class();
  }
}

void SidePanel::draw_objects(Editor& editor, float height) {
  const Document& document = editor.sheet()->document;
  const std::pair shown(editor.picture(), document.selected_index());
  draw_list(
      "objects", height, count_of(document.objects()),
      std::exchange(shown_object_, shown) != shown ? shown.second : -1,
      [&](int i) {
        const Instance& object = *at(document.objects(), i);
        return Row{editor.colour_of(object.class_name),
                   std::to_string(i + 1) + "  " + object.class_name, state_of(*object.cut),
                   i == shown.second, object.checked};
      },
      [&](int i) { editor.select(i == shown.second ? Document::none : i); });
}

void SidePanel::draw(Editor& editor, Area area) {
  begin_panel("side", area, ImGuiWindowFlags_None);
  if (editor.sheet() != nullptr) {
    draw_tools(editor.sheet()->tools);
    draw_views(editor);
    draw_classes(editor);
    heading("Objects: " + std::to_string(editor.sheet()->document.objects().size()));
    const float room =
        area.to.y - area.from.y - ImGui::GetCursorPosY() - ImGui::GetStyle().WindowPadding.y;
    draw_objects(editor, larger(room - foot_height_, height_of_rows(3)));
  }
  const float foot = ImGui::GetCursorPosY();
  if (editor.sheet() != nullptr) {
    draw_object_buttons(editor);
  }
  if (editor.collection() != nullptr) {
    draw_navigation(editor);
  }
  foot_height_ = ImGui::GetCursorPosY() - foot;
  ImGui::End();
}

}  // namespace strokecut::editor
