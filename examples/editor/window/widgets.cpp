#include "editor/window/widgets.hpp"

#include <array>
#include <cmath>

namespace strokecut::editor {

float em(float count) { return std::round(count * ImGui::GetFontSize()); }

void begin_panel(const char* name, Area area, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(area.from);
  ImGui::SetNextWindowSize({area.to.x - area.from.x, area.to.y - area.from.y});
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
}

void heading(const std::string& text) {
  ImGui::Spacing();
  ImGui::TextDisabled("%s", text.c_str());
}

ButtonGroup::ButtonGroup(int columns) : columns_(columns) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  width_ = std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(columns) - gap);
}

bool ButtonGroup::add(const std::string& name, const std::string& tip, bool chosen, bool enabled) {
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

bool Row::draw(int id) const {
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const float right = from.x + ImGui::GetContentRegionAvail().x - em(0.4F);
  ImGui::PushID(id);
  ImGui::PushStyleColor(ImGuiCol_HeaderHovered,
                        ImGui::GetColorU32(chosen ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
  const bool clicked = ImGui::Selectable("##row", chosen);
  ImGui::PopStyleColor();
  ImGui::PopID();

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
  list.AddRectFilled({from.x + em(0.4F), from.y + em(0.15F)},
                     {from.x + em(1.1F), from.y + em(0.85F)}, opaque(colour), em(0.15F));
  const float note_x = right - (ticked ? em(1) : ImGui::CalcTextSize(note.c_str()).x);
  if (ticked) {
    const std::array<ImVec2, 3> tick = {{{note_x + em(0.15F), from.y + em(0.55F)},
                                         {note_x + em(0.4F), from.y + em(0.8F)},
                                         {note_x + em(0.9F), from.y + em(0.2F)}}};
    list.AddPolyline(tick.data(), count_of(tick), IM_COL32(120, 220, 140, 255), 0, em(0.12F));
  } else {
    list.AddText({note_x, from.y}, chosen ? ink : ImGui::GetColorU32(ImGuiCol_TextDisabled),
                 note.c_str());
  }
  list.PushClipRect(from, {note_x - em(0.3F), from.y + em(1.2F)}, true);
  list.AddText({from.x + em(1.5F), from.y}, ink, name.c_str());
  list.PopClipRect();
  return clicked;
}

}  // namespace strokecut::editor
