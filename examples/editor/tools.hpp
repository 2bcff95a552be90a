#pragma once

#include <optional>
#include <vector>

#include "editor/document.hpp"
#include "editor/viewport.hpp"

namespace strokecut::editor {

enum class Tool { box, polygon, brush, eraser };
enum class Button { left, right, middle };

/// The keys that are held when a button goes down.
struct Modifiers {
  bool shift = false;    ///< A box or polygon replaces the selected object's, and begins no other.
  bool control = false;  ///< A click selects, with any tool.
};

constexpr Rect box_between(Point a, Point b) { return hull({a.x, a.y, 1, 1}, {b.x, b.y, 1, 1}); }

/// Turns the pointer's moves on the canvas into edits, selections and pans.
class Tools {
 public:
  static constexpr double least_brush = 1;
  static constexpr double most_brush = 100;

  Tools(Document& document, Viewport& viewport) : document_(document), viewport_(viewport) {}

  void press(Button button, Position where, Modifiers modifiers = {});
  void move(Position where);
  void release(Button button);
  /// Previews the growing stroke. Call it for each frame, not for each of the pointer's moves.
  void update();

  void close_polygon();
  void remove_corner();
  /// Drops the box, polygon or stroke that is being drawn.
  void cancel();

  void choose(Tool tool);
  /// In points on the canvas, so that zooming in gives a finer brush.
  void set_brush_radius(double radius);
  /// Takes over the choices that were made on another picture.
  void continue_from(const Tools& other);

  /// Each object is corrected with the brush at first. Between objects, it is the tool that was
  /// last chosen there: the box at first.
  [[nodiscard]] Tool tool() const;
  [[nodiscard]] double brush_radius() const { return brush_radius_; }
  [[nodiscard]] Position pointer() const { return pointer_; }
  /// The tool that points() are drawn with. The right button paints, whatever the tool.
  [[nodiscard]] Tool gesture() const { return gesture_; }
  /// The box's two corners, the polygon's corners or the stroke's points so far.
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }

 private:
  [[nodiscard]] bool paints() const { return gesture_ == Tool::brush || gesture_ == Tool::eraser; }
  /// From the pointer, in points.
  [[nodiscard]] double distance_to(Position on_canvas) const;
  [[nodiscard]] double distance_to(Point pixel) const;
  /// `seeds` with what is being drawn, unless that has no pixel in the image.
  [[nodiscard]] std::optional<Seeds> with_gesture(Seeds seeds) const;
  void begin(Button button, Point pixel);
  void commit();

  Document& document_;
  Viewport& viewport_;
  Tool tool_between_objects_ = Tool::box;
  Tool tool_for_object_ = Tool::brush;
  std::optional<int> object_;  ///< The id of the object that `tool_for_object_` was chosen for.
  double brush_radius_ = 5;

  Position pointer_;
  Position pressed_at_;
  std::optional<Button> held_;
  Modifiers modifiers_;
  Tool gesture_ = Tool::box;
  bool is_click_ = false;  ///< The pointer has stayed where the button went down.
  std::vector<Point> points_;
  Stroke stroke_;  ///< Its label and radius are fixed when it begins.
  bool preview_due_ = false;
};

}  // namespace strokecut::editor
