#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "strokecut/core/error.hpp"
#include "strokecut/core/geometry.hpp"
#include "strokecut/core/limits.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/prompt/mark_layers.hpp"
#include "strokecut/prompt/neighbours.hpp"
#include "strokecut/prompt/rasterise.hpp"

namespace strokecut {

/// Where the object may be: within `box` and, if there is one, within `polygon`.
struct Region {
  Rect box;
  Polygon polygon;
  bool is_tight = false;  ///< The object reaches, or nearly, each side of the box.

  [[nodiscard]] Spans spans() const {
    return polygon.empty() ? spans_of(box, foreground)
                           : detail::rasterise_polygon(polygon, box, foreground);
  }
  friend bool operator==(const Region&, const Region&) = default;
};

struct Stroke {
  std::optional<Label> label;  ///< None for the eraser.
  std::vector<Point> points;
  double radius = 0;

  friend bool operator==(const Stroke&, const Stroke&) = default;
};

/// A stroke, or the pixels of a raster.
using Mark = std::variant<Stroke, Spans>;

/// What the user has said about an image: a region, a hint, and marks in the order they were made.
/// A mark wins over the region, and a later mark over an earlier one. Copies are cheap.
class Seeds {
 public:
  explicit Seeds(Size image_size) : size_(image_size) { check_image_size(image_size); }

  /// Everything outside the box is background. It is clipped to the image, and may be dragged
  /// backwards. Replaces any earlier region.
  void set_region(Rect box) { region_ = Region{clipped(box), {}}; }

  /// The same, and the object is known to reach each side, as in a detector's or a data set's box.
  void set_tight_box(Rect box) { region_ = Region{clipped(box), {}, true}; }

  /// Everything outside the polygon is background; with `within`, all outside that box too.
  void set_region(const Polygon& polygon, std::optional<Rect> within = {}) {
    if (polygon.size() < 3) {
      throw Error("a polygon needs at least 3 corners, not " + std::to_string(polygon.size()));
    }
    check_points(polygon);
    Region region{clipped(within.value_or(Rect::of(size_))), polygon};
    region.box = bounds_of(region.spans());
    if (region.box.empty()) {
      throw Error("the polygon from " + to_string(polygon.front()) + " has no pixel in " +
                  (within ? "the box " + to_string(*within) + " of " : "") + "the " +
                  to_string(size_) + " image");
    }
    region_ = std::move(region);
  }

  void clear_region() { region_.reset(); }

  /// A rough mask of the object, such as a network's or the last frame's: all but its background.
  /// It is taken to be about right and nowhere certain. Replaces any earlier hint.
  void set_hint(const LabelMap& mask) {
    check_size("the hint is ", mask.size());
    set_hint(spans_of(mask, background));
  }
  void set_hint(const Spans& object) { hint_ = std::make_shared<const Spans>(checked(object)); }
  void clear_hint() { set_hint(Spans()); }

  /// Where the picture's other objects are, so that Fusion does not take them for this one. They
  /// forbid nothing, and a box that is much the same as bounds() is taken for this object's own.
  void set_neighbours(Neighbours neighbours) { neighbours_ = std::move(neighbours); }

  /// Marks one pixel. The method finds how large the thing there is.
  void add_click(Label label, Point pixel) { add_stroke(label, {pixel}, 0); }

  /// Marks the pixels within `radius` of the polyline, which may be one point. Parts outside the
  /// image are dropped, and a stroke wholly outside is an error.
  void add_stroke(Label label, std::vector<Point> polyline, double radius) {
    add(Stroke{label, std::move(polyline), radius});
  }

  /// Takes earlier marks off the pixels within `radius` of the polyline.
  void erase(std::vector<Point> polyline, double radius) {
    add(Stroke{std::nullopt, std::move(polyline), radius});
  }

  /// Marks every pixel of `labels` but those with the id `unmarked_id`.
  void add_raster(const LabelMap& labels, std::optional<Label> unmarked_id) {
    check_size("the seeds are ", labels.size());
    add(spans_of(labels, unmarked_id));
  }

  /// Adds any mark, such as one from another Seeds' marks().
  void add(Mark mark) {
    const auto* stroke = std::get_if<Stroke>(&mark);
    detail::MarkLayers layers = layers_;
    layers.add(stroke != nullptr ? pixels_of(*stroke) : checked(std::get<Spans>(mark)),
               stroke != nullptr && !stroke->label);
    marks_.push_back(std::make_shared<const Mark>(std::move(mark)));
    layers_ = std::move(layers);
  }

  void clear_marks() {
    layers_ = {};
    marks_.clear();
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] const std::optional<Region>& region() const { return region_; }
  [[nodiscard]] const std::vector<std::shared_ptr<const Mark>>& marks() const { return marks_; }
  /// The pixels that the marks leave marked, each with its final label.
  [[nodiscard]] const Spans& marked() const { return layers_.marked(); }
  [[nodiscard]] const Spans& hint() const { return *hint_; }
  [[nodiscard]] const Neighbours& neighbours() const { return neighbours_; }
  /// Where the object is said to be: round the region or else the hint, and the object's marks.
  [[nodiscard]] Rect bounds() const {
    return hull(region_ ? region_->box : bounds_of(hint()), bounds_of(marked(), background));
  }
  [[nodiscard]] bool has_tight_box() const { return region_ && region_->is_tight; }
  [[nodiscard]] bool empty() const { return !region_ && marked().empty() && hint_->empty(); }

  /// A brush for when the user has not chosen one: 1/200 of the region's or the image's diagonal,
  /// from 1 to 5 pixels. Marked pixels keep their label for good, so it stays small.
  [[nodiscard]] double default_radius() const {
    const Size size = region_ ? region_->box.size() : size_;
    return std::clamp(std::round(std::hypot(size.width, size.height) / 200), 1.0, 5.0);
  }

  /// Whether both say the same of every pixel, in the same way.
  friend bool operator==(const Seeds& a, const Seeds& b) {
    return a.size_ == b.size_ && a.region_ == b.region_ && a.marked() == b.marked() &&
           a.hint() == b.hint();
  }

 private:
  void check_size(const char* subject, Size size) const {
    if (size != size_) {
      throw Error(subject + to_string(size) + " but the image is " + to_string(size_));
    }
  }

  [[nodiscard]] Rect clipped(Rect box) const {
    const auto edge = [](std::int64_t start, int length, int limit) {
      return static_cast<int>(std::clamp<std::int64_t>(start + length, 0, limit));
    };
    const Rect inside = Rect::from_edges(edge(box.x, smaller(box.width, 0), size_.width),
                                         edge(box.y, smaller(box.height, 0), size_.height),
                                         edge(box.x, larger(box.width, 0), size_.width),
                                         edge(box.y, larger(box.height, 0), size_.height));
    if (inside.empty()) {
      throw Error("the box " + to_string(box) + " has no pixel in the " + to_string(size_) +
                  " image");
    }
    return inside;
  }

  static void check_points(const std::vector<Point>& points) {
    for (const Point point : points) {
      if (!Rect{}.grown(max_coordinate).contains(point)) {
        throw Error("the point " + to_string(point) + " is past the limit of " +
                    std::to_string(max_coordinate) + " pixels");
      }
    }
  }

  [[nodiscard]] Spans pixels_of(const Stroke& stroke) const {
    require(!stroke.points.empty(), "a stroke needs at least one point");
    check_points(stroke.points);
    if (!is_finite(static_cast<float>(stroke.radius)) || stroke.radius < 0 ||
        stroke.radius > max_coordinate) {
      throw Error("a stroke's radius cannot be " + std::to_string(stroke.radius));
    }
    Spans pixels = detail::rasterise_stroke(stroke.points, stroke.radius, Rect::of(size_),
                                            stroke.label.value_or(background));
    if (pixels.empty()) {
      throw Error("the stroke from " + to_string(stroke.points.front()) + " has no pixel in the " +
                  to_string(size_) + " image");
    }
    return pixels;
  }

  [[nodiscard]] Spans checked(const Spans& spans) const {
    Span before;
    for (const Span& span : spans) {
      const bool follows = span.y > before.y || (span.y == before.y && span.begin >= before.end);
      if (!follows || span.y >= size_.height || span.begin < 0 || span.begin >= span.end ||
          span.end > size_.width) {
        throw Error("the span at " + to_string(Point{span.begin, span.y}) +
                    " is empty, out of order or outside the " + to_string(size_) + " image");
      }
      before = span;
    }
    return spans;
  }

  Size size_;
  std::optional<Region> region_;
  std::vector<std::shared_ptr<const Mark>> marks_;
  detail::MarkLayers layers_;
  std::shared_ptr<const Spans> hint_ = std::make_shared<const Spans>();
  Neighbours neighbours_;
};

}  // namespace strokecut
