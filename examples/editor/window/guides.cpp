#include "editor/window/guides.hpp"

#include <cmath>
#include <string>
#include <vector>

namespace strokecut::editor {
namespace {

constexpr ImU32 bright = IM_COL32(255, 255, 255, 235);
constexpr ImU32 shadow = IM_COL32(0, 0, 0, 110);

class Pen {
 public:
  Pen(const Surface& surface, const Viewport& viewport) : surface_(surface), viewport_(viewport) {}

  [[nodiscard]] ImVec2 on_canvas(Position place) const {
    // A line is sharp only through the middle of the screen's pixels.
    const auto points = [&](double pixels) {
      return static_cast<float>(std::floor(pixels) + 0.5) / surface_.density;
    };
    return {surface_.canvas.from.x + points(place.x), surface_.canvas.from.y + points(place.y)};
  }
  [[nodiscard]] ImVec2 in_image(Position place) const {
    return on_canvas(viewport_.to_canvas(place));
  }
  [[nodiscard]] std::vector<ImVec2> centres(const std::vector<Point>& pixels) const {
    std::vector<ImVec2> points;
    points.reserve(pixels.size());
    for (const Point pixel : pixels) {
      points.push_back(in_image(Position::centre_of(pixel)));
    }
    return points;
  }

  /// Over a shadow, so that it shows on any photo.
  void line(const std::vector<ImVec2>& points, ImDrawFlags flags = 0, ImU32 colour = bright) const {
    surface_.list.AddPolyline(points.data(), count_of(points), shadow, flags, 3 * surface_.scale);
    surface_.list.AddPolyline(points.data(), count_of(points), colour, flags, surface_.scale);
  }

  void box(Rect box) const {
    const ImVec2 from = in_image({1.0 * box.x, 1.0 * box.y});
    const ImVec2 to = in_image({1.0 * box.right(), 1.0 * box.bottom()});
    line({from, {to.x, from.y}, to, {from.x, to.y}}, ImDrawFlags_Closed);
  }

  void circle(ImVec2 centre, float radius, ImU32 colour = bright) const {
    surface_.list.AddCircle(centre, radius, shadow, 0, 3 * surface_.scale);
    surface_.list.AddCircle(centre, radius, colour, 0, surface_.scale);
  }

 private:
  const Surface& surface_;
  const Viewport& viewport_;
};

/// A line from each superpixel to its parent, and a dot on each root.
void draw_forest(const std::vector<Regions::Node>& forest, const Pen& pen, const Surface& surface) {
  for (int i = 0; i < count_of(forest); ++i) {
    const Regions::Node& node = at(forest, i);
    if (node.parent == i) {
      surface.list.AddCircleFilled(pen.in_image(node.centre), 2 * surface.scale, shadow, 8);
    } else if (node.parent >= 0) {
      pen.line({pen.in_image(node.centre), pen.in_image(at(forest, node.parent).centre)});
    }
  }
}

void draw_region(const Region& region, const Pen& pen) {
  if (region.polygon.empty()) {
    pen.box(region.box);
  } else {
    pen.line(pen.centres(region.polygon), ImDrawFlags_Closed);
  }
}

/// A click marks one pixel, which would not be seen.
void draw_clicks(const Seeds& seeds, const Pen& pen, const Surface& surface) {
  for (const auto& mark : seeds.marks()) {
    const auto* stroke = std::get_if<Stroke>(mark.get());
    if (stroke == nullptr || !stroke->label || stroke->radius > 0 || stroke->points.size() > 1) {
      continue;
    }
    const Point pixel = stroke->points.front();
    for_each_span(seeds.marked(), {pixel.x, pixel.y, 1, 1}, [&](const Span& span) {
      const ImVec2 centre = pen.in_image(Position::centre_of(pixel));
      surface.list.AddCircleFilled(centre, 5 * surface.scale,
                                   opaque(pixel_of(label_colour(span.label))));
      surface.list.AddCircle(centre, 5 * surface.scale, bright, 0, surface.scale);
    });
  }
}

/// Names the object that a click would select.
void draw_tag(Editor& editor, const Pen& pen, const Surface& surface) {
  const Sheet& sheet = *editor.sheet();
  const int index = sheet.document.index_at(editor.viewport().pixel_at(sheet.tools.pointer()));
  if (index == Document::none) {
    return;
  }
  const std::string& name = at(sheet.document.objects(), index)->class_name;
  const std::string text = std::to_string(index + 1) + "  " + name;
  const ImVec2 pointer = pen.on_canvas(sheet.tools.pointer());
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  const float pad = em(0.25F);
  const ImVec2 from{std::floor(smaller(pointer.x + em(1), surface.canvas.to.x - size.x - pad)),
                    std::floor(larger(pointer.y - em(1.6F), surface.canvas.from.y + pad))};
  surface.list.AddRectFilled({from.x - pad, from.y - pad / 2},
                             {from.x + size.x + pad, from.y + size.y + pad / 2},
                             opaque(editor.colour_of(name)), pad);
  surface.list.AddText(from, IM_COL32_BLACK, text.c_str());
}

void draw_gesture(const Tools& tools, const Pen& pen, const Surface& surface) {
  if (tools.gesture() == Tool::box) {
    pen.box(box_between(tools.points().front(), tools.points().back()));
  } else if (tools.gesture() == Tool::polygon) {
    std::vector<ImVec2> corners = pen.centres(tools.points());
    corners.push_back(pen.on_canvas(tools.pointer()));
    pen.line(corners);
    pen.circle(corners.front(), 5 * surface.scale);
  }
}

void draw_pointer(const Tools& tools, const Pen& pen, const Surface& surface) {
  const ImVec2 centre = pen.on_canvas(tools.pointer());
  if (tools.tool() == Tool::box && tools.points().empty()) {
    const Area canvas = surface.canvas;
    constexpr ImU32 faint = IM_COL32(255, 255, 255, 130);
    pen.line({{canvas.from.x, centre.y}, {canvas.to.x, centre.y}}, 0, faint);
    pen.line({{centre.x, canvas.from.y}, {centre.x, canvas.to.y}}, 0, faint);
  } else if (tools.tool() == Tool::brush || tools.tool() == Tool::eraser) {
    pen.circle(centre, static_cast<float>(tools.brush_radius()) * surface.scale);
  }
}

}  // namespace

void draw_guides(Editor& editor, const Surface& surface, bool pointing) {
  const Pen pen(surface, editor.viewport());
  const Sheet& sheet = *editor.sheet();
  if (const auto layer = sheet.document.layer(); layer && layer->regions) {
    draw_forest(layer->regions->forest, pen, surface);
  }
  if (const auto cut = sheet.document.shown_cut();
      cut && editor.shows_marks() && !shows_cut_out(editor.view())) {
    if (const auto& region = cut->recipe.seeds.region()) {
      draw_region(*region, pen);
    }
    draw_clicks(cut->recipe.seeds, pen, surface);
  }
  if (!sheet.tools.points().empty()) {
    draw_gesture(sheet.tools, pen, surface);
  }
  if (pointing) {
    draw_pointer(sheet.tools, pen, surface);
    if (sheet.tools.tool() == Tool::box && sheet.tools.points().empty()) {
      draw_tag(editor, pen, surface);
    }
  }
}

}  // namespace strokecut::editor
