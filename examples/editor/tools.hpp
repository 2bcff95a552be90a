#pragma once

#include <optional>
#include <vector>

#include "editor/document.hpp"
#include "editor/viewport.hpp"

namespace strokecut::editor {

enum class Tool { box, polygon, brush, eraser };
enum class Button { left, right, middle };

/// The label on a number key: 0 is the background, 1 the object, and the others are their own ids.
constexpr Label label_on_key(int digit) {
  return digit == 1 ? foreground : static_cast<Label>(digit);
}

constexpr Rect box_between(Point a, Point b) { return hull({a.x, a.y, 1, 1}, {b.x, b.y, 1, 1}); }

/// Turns the pointer's moves on the canvas into edits and pans.
class Tools {
 public:
  static constexpr double least_brush = 1;
  static constexpr double most_brush = 100;

  /// It begins with the box, or with the brush if the document has an object.
  Tools(Document& document, Viewport& viewport);

  void press(Button button, Position where);
  void move(Position where);
  void release(Button button);
  /// Previews the growing stroke. Call it for each frame, not for each of the pointer's moves.
  void update();

  void close_polygon();
  void remove_corner();
  /// Drops the box, polygon or stroke that is being drawn.
  void cancel();

  void choose(Tool tool);
  /// For the left button. It takes up the brush.
  void choose_label(Label label);
  /// In points on the canvas, so that zooming in gives a finer brush.
  void set_brush_radius(double radius);

  [[nodiscard]] Tool tool() const { return tool_; }
  [[nodiscard]] Label label() const { return label_; }
  [[nodiscard]] double brush_radius() const { return brush_radius_; }
  [[nodiscard]] Position pointer() const { return pointer_; }
  /// The box's two corners, the polygon's corners or the stroke's points so far.
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  /// What to do next.
  [[nodiscard]] const char* hint() const;

 private:
  [[nodiscard]] bool paints() const { return tool_ == Tool::brush || tool_ == Tool::eraser; }
  /// From the pointer, in points.
  [[nodiscard]] double distance_to(Point pixel) const;
  /// The document's seeds with what is being drawn, unless that has no pixel in the image.
  [[nodiscard]] std::optional<Seeds> drawn_seeds() const;
  void commit();

  Document& document_;
  Viewport& viewport_;
  Tool tool_;
  Label label_ = foreground;
  double brush_radius_ = 5;

  Position pointer_;
  std::optional<Button> held_;
  std::vector<Point> points_;
  Stroke stroke_;  ///< Its label and radius are fixed when it begins.
  bool preview_due_ = false;
};

}  // namespace strokecut::editor
