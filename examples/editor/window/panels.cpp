#include "editor/window/panels.hpp"

#include <imgui_stdlib.h>

#include <cmath>
#include <iomanip>
#include <sstream>
#include <string>

namespace strokecut::editor {
namespace {

float em(float count) { return std::round(count * ImGui::GetFontSize()); }

void begin_panel(const char* name, Area area,
                 ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar) {
  ImGui::SetNextWindowPos(area.from);
  ImGui::SetNextWindowSize({area.to.x - area.from.x, area.to.y - area.from.y});
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
}

/// Buttons in rows under a heading.
class ButtonGroup {
 public:
  ButtonGroup(const char* heading, int columns) : columns_(columns) {
    ImGui::Spacing();
    ImGui::TextDisabled("%s", heading);
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    width_ =
        std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(columns) - gap);
  }

  /// Whether it was clicked.
  bool add(const std::string& name, const std::string& tip, bool chosen = false,
           bool enabled = true) {
    if (count_++ % columns_ != 0) {
      ImGui::SameLine();
    }
    ImGui::BeginDisabled(!enabled);
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(chosen ? ImGuiCol_Header : ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          ImGui::GetColorU32(chosen ? ImGuiCol_Header : ImGuiCol_ButtonHovered));
    const bool clicked = ImGui::Button(name.c_str(), {width_, 0});
    ImGui::PopStyleColor(2);
    ImGui::EndDisabled();
    if (ImGui::IsItemHovered()) {
      ImGui::SetTooltip("%s", tip.c_str());
    }
    return clicked;
  }

 private:
  int columns_;
  int count_ = 0;
  float width_;
};

void draw_tools(Tools& tools) {
  struct Entry {
    Tool tool;
    const char* name;
    const char* key;
  };
  ButtonGroup group("Tool", 2);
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

void draw_labels(Tools& tools) {
  ButtonGroup group("Left button's label", 5);
  for (const int digit : {1, 2, 3, 4, 5, 6, 7, 8, 9, 0}) {
    const Label label = label_on_key(digit);
    const std::string name = digit > 1 ? "Label" : (digit == 1 ? "Object" : "Background");
    if (group.add(std::to_string(digit), name + ": " + std::to_string(label) + " in the mask",
                  tools.label() == label)) {
      tools.choose_label(label);
    }
    const Rgb8 rgb = label_colour(label);
    const ImVec2 end = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRectFilled({ImGui::GetItemRectMin().x, end.y - em(0.2F)}, end,
                                              IM_COL32(rgb[0], rgb[1], rgb[2], 255));
  }
}

void draw_views(Editor& editor) {
  ButtonGroup group("View", 2);
  for (int i = 0; i < count_of(view_names); ++i) {
    if (group.add(at(view_names, i), "Key: F" + std::to_string(i + 1), editor.view() == View{i})) {
      editor.choose_view(View{i});
    }
  }
  if (group.add("Strokes", "Show or hide them. Key: H", editor.shows_marks())) {
    editor.toggle_marks();
  }
  if (group.add("Fit", "Key: F. The wheel zooms; the middle button, or Space, pans.")) {
    editor.viewport().fit();
  }
}

void draw_methods(Editor& editor) {
  ButtonGroup group("Method", 2);
  for (const std::string& name : app::method_names()) {
    if (group.add(name, "Solves again, and keeps the strokes. M takes the next.",
                  editor.sheet()->document.step()->method == name)) {
      editor.choose_method(name);
    }
  }
}

void draw_actions(Editor& editor) {
  const Sheet& sheet = *editor.sheet();
  ButtonGroup group("Mask", 2);
  if (group.add("Undo", "Ctrl+Z", false, sheet.document.can_undo())) {
    editor.undo();
  }
  if (group.add("Redo", "Ctrl+Y", false, sheet.document.can_redo())) {
    editor.redo();
  }

  if (group.add("Save", "Ctrl+S writes " + sheet.files.mask.string())) {
    editor.save();
  }
  if (group.add("Save as", "Ctrl+Shift+S")) {
    editor.save_as();
  }
  if (editor.in_folder() && group.add("Previous", "Key: Left")) {
    editor.step_through_folder(-1);
  }
  if (editor.in_folder() && group.add("Next", "Key: Right")) {
    editor.step_through_folder(1);
  }

  if (group.add("Clear", "Start again. Key: Delete")) {
    editor.clear();
  }

  ButtonGroup exports("Export", 2);
  for (const app::OutputKind& kind : app::output_kinds()) {
    if (exports.add(std::string(kind.name),
                    std::string(kind.description) + "\n" + sheet.files.output(kind).string())) {
      editor.export_output(kind);
    }
  }
}

/// The most pressing thing to say, and whether it is an error.
Message notice(const Editor& editor) {
  const Sheet* sheet = editor.sheet();
  if (editor.message().is_error || sheet == nullptr) {
    return editor.message();
  }
  if (const std::string failure = sheet->document.shown_step()->failure; !failure.empty()) {
    return {"The mask is unchanged: " + failure, true};
  }
  const auto layer = sheet->document.layer();
  return editor.message().text.empty() && layer ? Message{layer->remark} : editor.message();
}

std::string figures(Editor& editor) {
  if (editor.sheet() == nullptr) {
    return {};
  }
  std::ostringstream text;
  if (const auto seconds = editor.sheet()->document.solve_seconds()) {
    text << "solved in " << std::fixed << std::setprecision(1) << *seconds * 1000 << " ms     ";
  }
  text << to_string(editor.sheet()->image.size()) << "     "
       << std::lround(editor.viewport().zoom() * 100) << '%';
  return text.str();
}

void draw_status(Editor& editor, Area area) {
  const Message message = notice(editor);
  const std::string right = figures(editor);
  begin_panel("status", area);
  const float right_x = ImGui::GetWindowContentRegionMax().x - ImGui::CalcTextSize(right.c_str()).x;
  ImGui::PushClipRect(area.from, {area.from.x + right_x - em(1), area.to.y}, true);
  ImGui::TextUnformatted(message.is_error ? "" : message.text.c_str());
  ImGui::PopClipRect();
  ImGui::SameLine(right_x);
  ImGui::TextDisabled("%s", right.c_str());
  ImGui::End();
}

/// Over the canvas's foot, as tall as it needs to be: a long path is not cut off.
void draw_error(const Message& message, Area canvas) {
  if (!message.is_error) {
    return;
  }
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float text_width = canvas.to.x - canvas.from.x - 2 * padding.x;
  const float height = ImGui::CalcTextSize(message.text.c_str(), nullptr, false, text_width).y;
  ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(140, 32, 36, 255));
  begin_panel("error", {{canvas.from.x, canvas.to.y - height - 2 * padding.y}, canvas.to});
  ImGui::TextWrapped("%s", message.text.c_str());
  ImGui::End();
  ImGui::PopStyleColor();
}

void ask(Question question, Editor& editor) {
  const Files& files = editor.sheet()->files;
  const bool leaving = question == Question::save_before_leaving;
  if (leaving) {
    ImGui::TextWrapped("Save your work on %s?", files.image.filename().string().c_str());
  } else if (question == Question::replace_unread_work) {
    ImGui::TextWrapped("Replace what is in %s and %s? It was not loaded here, and would be lost.",
                       files.mask.filename().string().c_str(),
                       files.seeds().filename().string().c_str());
  } else if (question == Question::replace_export) {
    ImGui::TextWrapped("Replace %s? What is in it would be lost.",
                       editor.export_path().filename().string().c_str());
  } else {
    ImGui::TextWrapped("Save the mask as this file, or in this folder:");
    if (ImGui::IsWindowAppearing()) {
      ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    ImGui::InputText("##path", &editor.typed_path());
  }
  ButtonGroup group("", leaving ? 3 : 2);
  if (group.add(leaving || question == Question::where_to_save ? "Save" : "Replace", "Key: Enter",
                true)) {
    editor.answer(Answer::save);
  }
  if (leaving && group.add("Discard", "Key: D")) {
    editor.answer(Answer::discard);
  }
  if (group.add("Cancel", "Key: Escape")) {
    editor.answer(Answer::cancel);
  }
}

void draw_question(Editor& editor) {
  if (editor.question() && !ImGui::IsPopupOpen("question")) {
    ImGui::OpenPopup("question");
  }
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({em(32), 0});
  if (!ImGui::BeginPopupModal("question", nullptr, ImGuiWindowFlags_NoDecoration)) {
    return;
  }
  if (const auto question = editor.question()) {
    ImGui::Spacing();
    ask(*question, editor);
    ImGui::Spacing();
  } else {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace

Area draw_panels(Editor& editor) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float bar = em(1) + 2 * ImGui::GetStyle().WindowPadding.y;
  const Area canvas{{em(14), bar}, {size.x, size.y - bar}};

  begin_panel("controls", {{0, 0}, {canvas.from.x, size.y}}, ImGuiWindowFlags_None);
  if (editor.sheet() != nullptr) {
    draw_tools(editor.sheet()->tools);
    draw_labels(editor.sheet()->tools);
    draw_views(editor);
    draw_methods(editor);
    draw_actions(editor);
  }
  ImGui::End();

  begin_panel("hint", {{canvas.from.x, 0}, {size.x, bar}});
  ImGui::TextUnformatted(editor.sheet() != nullptr ? editor.sheet()->tools.hint()
                                                   : "Drop an image, or a folder of them, here.");
  ImGui::End();

  draw_status(editor, {{canvas.from.x, canvas.to.y}, size});
  draw_error(notice(editor), canvas);
  draw_question(editor);
  return canvas;
}

}  // namespace strokecut::editor
