#include "editor/tools.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace strokecut::editor {
namespace {

/// Places that are fewer points apart than this count as the same.
constexpr double slip = 6;

}  // namespace

Tool Tools::tool() const {
  if (!document_.has_object()) {
    return tool_between_objects_;
  }
  return object_ == document_.selected()->id ? tool_for_object_ : Tool::brush;
}

double Tools::distance_to(Position on_canvas) const {
  return distance(pointer_, on_canvas) / viewport_.scale();
}

double Tools::distance_to(Point pixel) const {
  return distance_to(viewport_.to_canvas(Position::centre_of(pixel)));
}

void Tools::press(Button button, Position where, Modifiers modifiers) {
  move(where);
  if (held_) {
    return;
  }
  const Point pixel = viewport_.pixel_at(where);
  if (button == Button::middle) {
    held_ = button;
  } else if (points_.empty() && modifiers.control) {
    document_.select(document_.index_at(pixel));
  } else if (points_.empty()) {
    modifiers_ = modifiers;
    begin(button, pixel);
  } else if (points_.size() >= 3 &&
             (button == Button::right || distance_to(points_.front()) < 2 * slip ||
              distance_to(points_.back()) < slip)) {
    commit();
  } else if (button == Button::left) {
    held_ = button;
    points_.push_back(pixel);
  }
}

void Tools::begin(Button button, Point pixel) {
  gesture_ = tool();
  if (button == Button::right && gesture_ != Tool::eraser) {
    gesture_ = Tool::brush;
  } else if (modifiers_.shift && gesture_ != Tool::polygon) {
    gesture_ = Tool::box;
  }
  if (!document_.has_object() && (button == Button::right || gesture_ == Tool::eraser)) {
    return;
  }
  held_ = button;
  pressed_at_ = pointer_;
  is_click_ = true;
  points_.assign(gesture_ == Tool::box ? 2 : 1, pixel);
  stroke_.label = button == Button::left ? foreground : background;
  if (gesture_ == Tool::eraser) {
    stroke_.label.reset();
  }
  stroke_.radius = std::round(10 * brush_radius_ * viewport_.scale() / viewport_.zoom()) / 10;
  preview_due_ = paints();
}

void Tools::move(Position where) {
  const Position before = std::exchange(pointer_, where);
  if (held_ == Button::middle) {
    viewport_.pan({where.x - before.x, where.y - before.y});
    return;
  }
  if (!held_ || (is_click_ && distance_to(pressed_at_) < (paints() ? slip / 2 : slip))) {
    return;
  }
  is_click_ = false;
  preview_due_ = paints();
  const Point pixel = viewport_.pixel_at(where);
  if (pixel == points_.back()) {
    return;
  }
  if (gesture_ == Tool::box) {
    points_.back() = pixel;
  } else if (gesture_ == Tool::polygon) {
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
  const bool may_select = gesture_ == Tool::box && is_click_ && !modifiers_.shift;
  if (const int clicked = may_select ? document_.index_at(points_.front()) : Document::none;
      clicked != Document::none && (document_.selected() == nullptr || document_.has_object())) {
    cancel();
    object_.reset();
    document_.select(clicked);
  } else if (gesture_ != Tool::polygon ||
             (points_.size() > 3 && distance_to(points_.front()) < 4 * slip)) {
    commit();
  }
}

void Tools::update() {
  if (document_.selected() == nullptr) {
    object_.reset();
  }
  if (std::exchange(preview_due_, false)) {
    if (auto seeds = with_gesture(document_.seeds())) {
      document_.preview(std::move(*seeds));
    }
  }
}

std::optional<Seeds> Tools::with_gesture(Seeds seeds) const {
  try {
    if (gesture_ == Tool::polygon) {
      seeds.set_region(points_);
    } else if (is_click_ && stroke_.label) {
      seeds.add_click(*stroke_.label, points_.front());
    } else if (gesture_ == Tool::box) {
      seeds.set_region(box_between(points_.front(), points_.back()));
    } else {
      seeds.add(Stroke{stroke_.label, points_, stroke_.radius});
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return seeds;
}

void Tools::commit() {
  const bool begins_another = !paints() && !modifiers_.shift && document_.has_object();
  Seeds earlier = document_.seeds();
  if (auto seeds = with_gesture(begins_another ? Seeds(earlier.size()) : std::move(earlier))) {
    begins_another ? document_.add(std::move(*seeds)) : document_.edit(std::move(*seeds));
    object_ = paints() ? object_ : std::nullopt;
  }
  points_.clear();
  preview_due_ = false;
  held_.reset();
}

void Tools::close_polygon() {
  if (gesture_ == Tool::polygon && points_.size() >= 3) {
    commit();
  }
}

void Tools::remove_corner() {
  if (gesture_ == Tool::polygon && !held_ && !points_.empty()) {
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
  if (tool == this->tool()) {
    return;
  }
  cancel();
  if (document_.has_object()) {
    object_ = document_.selected()->id;
    tool_for_object_ = tool;
  } else if (tool != Tool::eraser) {
    tool_between_objects_ = tool;
  }
}

void Tools::set_brush_radius(double radius) {
  brush_radius_ = std::clamp(radius, least_brush, most_brush);
}

void Tools::continue_from(const Tools& other) {
  tool_between_objects_ = other.tool_between_objects_;
  brush_radius_ = other.brush_radius_;
}

}  // namespace strokecut::editor
