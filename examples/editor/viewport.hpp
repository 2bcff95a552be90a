#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "strokecut/core/geometry.hpp"

namespace strokecut::editor {

/// A place between pixels: pixel (x, y) reaches from (x, y) to (x + 1, y + 1).
struct Position {
  double x = 0;
  double y = 0;

  static Position centre_of(Point pixel) { return {pixel.x + 0.5, pixel.y + 0.5}; }
  friend bool operator==(const Position&, const Position&) = default;
};

inline double distance(Position a, Position b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// Where the image lies on the canvas, which is measured in the screen's own pixels.
class Viewport {
 public:
  static constexpr double most_zoom = 64;

  /// Fits the image.
  void show(Size image) {
    image_ = image;
    fit();
  }

  /// What was framed stays so.
  void resize(Size canvas, double scale = 1) {
    scale_ = scale;
    canvas_ = {larger(canvas.width, 1), larger(canvas.height, 1)};
    if (framed_) {
      frame(*framed_);
    }
  }

  void fit() { frame(Rect::of(image_)); }

  /// Shows a part of the image with its surroundings, and as little as can be beyond the image.
  void frame(Rect part) {
    constexpr double closest = 10;
    const double whole = zoom_to_fill(image_, fitting_share);
    zoom_ = larger(whole, smaller(zoom_to_fill(part.size(), 0.5), closest * scale_));
    const auto corner = [&](int start, int length, int image, int canvas) {
      const double margin = canvas * (1 - fitting_share) / 2;
      const double spare = canvas - image * zoom_;
      return spare >= 2 * margin ? spare / 2
                                 : std::clamp(canvas / 2.0 - (start + length / 2.0) * zoom_,
                                              spare - margin, margin);
    };
    corner_ = {corner(part.x, part.width, image_.width, canvas_.width),
               corner(part.y, part.height, image_.height, canvas_.height)};
    framed_ = part;
  }

  /// Frames a part of the image, unless it is all in sight and large enough to judge.
  void reveal(Rect part) {
    const Rect shown = canvas_pixels(part);
    const bool is_cut =
        shown.width < part.width * zoom_ - 1 || shown.height < part.height * zoom_ - 1;
    if (is_cut || larger(shown.width, shown.height) < 24 * scale_) {
      frame(part);
    }
  }

  /// What is at `pivot` stays there.
  void zoom_by(double factor, Position pivot) {
    const Position fixed = to_image(pivot);
    zoom_ = std::clamp(zoom_ * factor, smaller(zoom_to_fill(image_, 0.5), 1.0), most_zoom);
    corner_ = {pivot.x - fixed.x * zoom_, pivot.y - fixed.y * zoom_};
    pan({});
  }

  /// The image cannot be lost: an edge of it stays in sight.
  void pan(Position step) {
    const auto kept = [&](double corner, int image, int canvas) {
      const double margin = smaller(canvas / 16.0, image * zoom_);
      return std::clamp(corner, margin - image * zoom_, canvas - margin);
    };
    corner_ = {kept(corner_.x + step.x, image_.width, canvas_.width),
               kept(corner_.y + step.y, image_.height, canvas_.height)};
    framed_.reset();
  }

  [[nodiscard]] Size canvas() const { return canvas_; }
  /// The screen's pixels for a point, the unit of things that should look alike on all screens.
  [[nodiscard]] double scale() const { return scale_; }
  /// The screen's pixels for one of the image's.
  [[nodiscard]] double zoom() const { return zoom_; }

  [[nodiscard]] Position to_image(Position on_canvas) const {
    return {(on_canvas.x - corner_.x) / zoom_, (on_canvas.y - corner_.y) / zoom_};
  }
  [[nodiscard]] Position to_canvas(Position in_image) const {
    return {corner_.x + in_image.x * zoom_, corner_.y + in_image.y * zoom_};
  }

  /// It may lie outside the image.
  [[nodiscard]] Point pixel_at(Position on_canvas) const {
    const Position exact = to_image(on_canvas);
    return {static_cast<int>(std::floor(exact.x)), static_cast<int>(std::floor(exact.y))};
  }

  /// The canvas's pixels whose centres show any of the image's `pixels`.
  [[nodiscard]] Rect canvas_pixels(Rect pixels) const {
    const auto edge = [&](double corner, int coordinate, int limit) {
      return static_cast<int>(
          std::clamp<double>(std::ceil(corner + coordinate * zoom_ - 0.5), 0, limit));
    };
    return Rect::from_edges(edge(corner_.x, pixels.x, canvas_.width),
                            edge(corner_.y, pixels.y, canvas_.height),
                            edge(corner_.x, pixels.right(), canvas_.width),
                            edge(corner_.y, pixels.bottom(), canvas_.height));
  }

  friend bool operator==(const Viewport&, const Viewport&) = default;

 private:
  /// Leaves some room all round, so that a box can begin outside the image.
  static constexpr double fitting_share = 0.94;

  /// At which something of that size takes a `share` of the canvas's width or height.
  [[nodiscard]] double zoom_to_fill(Size size, double share) const {
    return smaller(most_zoom, share * smaller(1.0 * canvas_.width / larger(size.width, 1),
                                              1.0 * canvas_.height / larger(size.height, 1)));
  }

  Size image_{1, 1};
  Size canvas_{1, 1};
  Position corner_;
  double scale_ = 1;
  double zoom_ = 1;
  std::optional<Rect> framed_;  ///< None once the user has zoomed or panned.
};

}  // namespace strokecut::editor
