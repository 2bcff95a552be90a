#include "editor/window/panels.hpp"

#include <imgui_stdlib.h>

#include <cmath>
#include <iomanip>
#include <sstream>
#include <string>

#include "common/text.hpp"
#include "editor/window/menus.hpp"

namespace strokecut::editor {
namespace {

const char* hint_between_objects(const Editor& editor, Tool tool) {
  const Document& document = editor.sheet()->document;
  if (tool == Tool::brush) {
    return "Click or paint on a new object. Ctrl and a click selects one.";
  }
  if (document.selected() != nullptr || document.objects().empty()) {
    return "Drag a box round an object, or click on it.";
  }
  return editor.review().checked() < editor.review().size()
             ? "Box or click a new object, or click one to correct it. N goes to an unchecked one."
             : "Box or click the next object, or click one to correct it.";
}

/// What to do next.
const char* hint(const Editor& editor) {
  if (editor.sheet() == nullptr) {
    return editor.collection() != nullptr
               ? "Left and Right go to another picture, and N to an unchecked object."
               : "Drop a photo, a folder, a COCO file or a data.yaml here.";
  }
  const Tools& tools = editor.sheet()->tools;
  const Document& document = editor.sheet()->document;
  if (tools.tool() == Tool::polygon) {
    return tools.points().size() < 3
               ? "Click corners round an object, or drag a lasso."
               : "Click the first corner, or press Enter, to close the polygon.";
  }
  if (!document.has_object()) {
    return hint_between_objects(editor, tools.tool());
  }
  if (tools.tool() == Tool::box) {
    return "A box or a click begins another object. With Shift, a box replaces this one's.";
  }
  if (tools.tool() == Tool::eraser) {
    return "Drag over clicks and strokes to take them off.";
  }
  if (const Cut& cut = *document.selected()->cut; cut.solved && cut.mask->area == 0) {
    return "No object was found here. Click or paint on it, or press Delete.";
  }
  return editor.is_reviewing()
             ? "The left button adds, the right takes away. Enter accepts it and goes on; N skips "
               "it."
             : "The left button adds, the right takes away. Enter finishes the object.";
}

/// The most pressing thing to say, and whether it is an error.
Message notice(const Editor& editor) {
  const Sheet* sheet = editor.sheet();
  if (editor.message().is_error || sheet == nullptr) {
    return editor.message();
  }
  if (const auto cut = sheet->document.shown_cut(); cut && !cut->failure.empty()) {
    return {"The mask is unchanged: " + cut->failure, true};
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
  text << to_string(editor.sheet()->page.image.size()) << "     "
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

/// The classes that begin with what has been typed. Returns whether one was clicked.
bool offer_classes(Question& question, const Editor& editor) {
  constexpr int most = 8;
  const std::string typed = app::lower_case(question.typed);
  const bool is_untouched = question.typed == editor.sheet()->document.class_name();
  int shown = 0;
  for (const std::string& name : editor.classes()) {
    if (shown < most && (is_untouched || app::lower_case(name).starts_with(typed)) &&
        Row{editor.colour_of(name), name}.draw(shown++)) {
      question.typed = name;
      return true;
    }
  }
  return false;
}

std::optional<Answer> ask(Question& question, const Editor& editor) {
  std::optional<Answer> answer;
  ImGui::TextWrapped("%s", question.text.c_str());
  if (question.takes_text()) {
    if (ImGui::IsWindowAppearing()) {
      ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    ImGui::InputText("##typed", &question.typed, ImGuiInputTextFlags_AutoSelectAll);
  }
  ImGui::Spacing();
  ButtonGroup group(question.other.empty() ? 2 : 3);
  if (group.add(question.yes, "Key: Enter", true)) {
    answer = Answer::yes;
  }
  if (!question.other.empty() &&
      group.add(question.other, question.takes_text()
                                    ? "Gives the present class this name, in every picture"
                                    : "Key: D")) {
    answer = Answer::other;
  }
  if (group.add("Cancel", "Key: Escape")) {
    answer = Answer::cancel;
  }
  ImGui::Spacing();
  if (question.kind == Question::Kind::class_name && offer_classes(question, editor)) {
    answer = Answer::yes;
  }
  return answer;
}

void draw_question(Editor& editor) {
  if (editor.question() != nullptr && !ImGui::IsPopupOpen("question")) {
    ImGui::OpenPopup("question");
  }
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({size.x / 2, size.y / 3}, ImGuiCond_Always, {0.5F, 0});
  ImGui::SetNextWindowSize({smaller(em(34), size.x), 0});
  if (!ImGui::BeginPopupModal("question", nullptr, ImGuiWindowFlags_NoDecoration)) {
    return;
  }
  if (editor.question() == nullptr) {
    ImGui::CloseCurrentPopup();
  } else if (const auto answer = ask(*editor.question(), editor)) {
    editor.answer(*answer);
  }
  ImGui::EndPopup();
}

}  // namespace

void Panels::draw(Editor& editor) {
  shows_menu_ = draw_menus(editor);
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float top = ImGui::GetFrameHeight();
  const float bar = em(1) + 2 * ImGui::GetStyle().WindowPadding.y;
  canvas_ = {{em(14), top + bar}, {size.x, size.y - bar}};

  side_.draw(editor, {{0, top}, {canvas_.from.x, size.y}});
  begin_panel("hint", {{canvas_.from.x, top}, {size.x, canvas_.from.y}});
  ImGui::TextUnformatted(hint(editor));
  ImGui::End();
  draw_status(editor, {{canvas_.from.x, canvas_.to.y}, size});
  draw_error(notice(editor), canvas_);
  draw_question(editor);
}

}  // namespace strokecut::editor
