#include "editor/tools.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace strokecut::editor {
namespace {

/// Places that are fewer points apart than this count as the same.
constexpr double slip = 6;

}  // namespace

Tools::Tools(Document& document, Viewport& viewport)
    : document_(document),
      viewport_(viewport),
      tool_(document.step()->names_an_object() ? Tool::brush : Tool::box) {}

double Tools::distance_to(Point pixel) const {
  return distance(pointer_, viewport_.to_canvas(Position::centre_of(pixel))) / viewport_.scale();
}

void Tools::press(Button button, Position where) {
  move(where);
  if (held_) {
    return;
  }
  const Point pixel = viewport_.pixel_at(where);
  if (button == Button::middle) {
    held_ = button;
  } else if (paints()) {
    held_ = button;
    stroke_.label = button == Button::left ? label_ : background;
    if (tool_ == Tool::eraser) {
      stroke_.label.reset();
    }
    stroke_.radius = std::round(10 * brush_radius_ * viewport_.scale() / viewport_.zoom()) / 10;
    points_ = {pixel};
    preview_due_ = true;
  } else if (tool_ == Tool::polygon && points_.size() >= 3 &&
             (button == Button::right || distance_to(points_.front()) < 2 * slip ||
              distance_to(points_.back()) < slip)) {
    commit();
  } else if (button == Button::left) {
    held_ = button;
    points_.insert(points_.end(), tool_ == Tool::box ? 2 : 1, pixel);
  }
}

void Tools::move(Position where) {
  const Position before = std::exchange(pointer_, where);
  if (held_ == Button::middle) {
    viewport_.pan({where.x - before.x, where.y - before.y});
    return;
  }
  const Point pixel = viewport_.pixel_at(where);
  if (!held_ || pixel == points_.back()) {
    return;
  }
  if (tool_ == Tool::box) {
    points_.back() = pixel;
  } else if (tool_ == Tool::polygon) {
    if (distance_to(points_.back()) > 2 * slip) {  // Dragging draws a lasso.
      points_.push_back(pixel);
    }
  } else {
    // Points much closer than the brush is wide would only slow a long stroke down.
    if (points_.size() > 1 &&
        distance(Position::centre_of(points_.back()), Position::centre_of(points_.end()[-2])) <
            stroke_.radius / 2) {
      points_.pop_back();
    }
    points_.push_back(pixel);
    preview_due_ = true;
  }
}

void Tools::release(Button button) {
  if (held_ != button) {
    return;
  }
  held_.reset();
  if (button == Button::middle) {
    return;
  }
  if (tool_ == Tool::box &&
      (points_.front() == points_.back() || distance_to(points_.front()) < slip)) {
    cancel();
  } else if (tool_ != Tool::polygon ||
             (points_.size() > 3 && distance_to(points_.front()) < 4 * slip)) {
    commit();
  }
}

void Tools::update() {
  if (std::exchange(preview_due_, false)) {
    if (auto seeds = drawn_seeds()) {
      document_.preview(std::move(*seeds));
    }
  }
}

std::optional<Seeds> Tools::drawn_seeds() const {
  Seeds seeds = document_.step()->seeds;
  try {
    if (tool_ == Tool::box) {
      seeds.set_region(box_between(points_.front(), points_.back()));
    } else if (tool_ == Tool::polygon) {
      seeds.set_region(points_);
    } else {
      seeds.add(Stroke{stroke_.label, points_, stroke_.radius});
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return seeds;
}

void Tools::commit() {
  if (auto seeds = drawn_seeds()) {
    document_.edit(std::move(*seeds));
    tool_ = paints() ? tool_ : Tool::brush;
  }
  points_.clear();
  preview_due_ = false;
  held_.reset();
}

void Tools::close_polygon() {
  if (tool_ == Tool::polygon && points_.size() >= 3) {
    commit();
  }
}

void Tools::remove_corner() {
  if (tool_ == Tool::polygon && !held_ && !points_.empty()) {
    points_.pop_back();
  }
}

void Tools::cancel() {
  if (!points_.empty() && paints()) {
    document_.drop_preview();
  }
  points_.clear();
  preview_due_ = false;
  held_.reset();
}

void Tools::choose(Tool tool) {
  if (tool != tool_) {
    cancel();
    tool_ = tool;
  }
}

void Tools::choose_label(Label label) {
  choose(Tool::brush);
  label_ = label;
}

void Tools::set_brush_radius(double radius) {
  brush_radius_ = std::clamp(radius, least_brush, most_brush);
}

const char* Tools::hint() const {
  if (tool_ == Tool::box) {
    return "Drag a box round the object.";
  }
  if (tool_ == Tool::polygon) {
    return points_.size() < 3 ? "Click corners round the object, or drag a lasso."
                              : "Click the first corner, or press Enter, to close the polygon.";
  }
  if (tool_ == Tool::eraser) {
    return "Drag over strokes to take them off.";
  }
  if (!document_.step()->names_an_object()) {
    return "Paint on the object with the left button, or press R and drag a box round it.";
  }
  if (document_.settled() && document_.mask()->spans.empty()) {
    return "No object was found here. Paint on it with the left button.";
  }
  return label_ == foreground
             ? "Correct it: the left button paints object, the right background. Ctrl+S saves."
             : "The left button paints the chosen label, the right background. Give every label a "
               "stroke.";
}

}  // namespace strokecut::editor
