#pragma once

// Before a method draws an object, it may say where the object is. The working grid then follows
// the object's size, and not the picture's.

#include <cmath>
#include <optional>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/image/resize.hpp"
#include "strokecut/image/value_range.hpp"
#include "strokecut/pipeline/constraints.hpp"

namespace strokecut::detail {

/// A stretch of an axis, on which pixel i lies from i to i + 1.
struct Extent {
  double begin = 0;
  double end = 0;

  static Extent around(double centre, double length) {
    return {centre - length / 2, centre + length / 2};
  }
  [[nodiscard]] double length() const { return end - begin; }
  [[nodiscard]] double centre() const { return (begin + end) / 2; }
  /// The point that lies `steps` of `count` equal steps along it, and the inverse of that.
  [[nodiscard]] double at(double steps, int count) const {
    return begin + steps * length() / count;
  }
  [[nodiscard]] double steps_to(double point, int count) const {
    return (point - begin) * count / length();
  }
};

/// A rectangle whose edges need not be pixels' edges, nor lie within the image.
struct Box {
  Extent x, y;

  static Box of(Rect rect) {
    return {{1.0 * rect.x, 1.0 * rect.right()}, {1.0 * rect.y, 1.0 * rect.bottom()}};
  }
  [[nodiscard]] Box scaled(double factor) const {
    return {Extent::around(x.centre(), factor * x.length()),
            Extent::around(y.centre(), factor * y.length())};
  }
  /// The square with this side and the same centre.
  [[nodiscard]] Box square(double side) const {
    return {Extent::around(x.centre(), side), Extent::around(y.centre(), side)};
  }
  [[nodiscard]] double longer_side() const { return larger(x.length(), y.length()); }
  /// The pixels of an image that it touches.
  [[nodiscard]] Rect pixels(Size image) const {
    const auto held = [](double edge, int most) {
      return static_cast<int>(std::clamp<double>(edge, 0, most));
    };
    return Rect::from_edges(
        held(std::floor(x.begin), image.width), held(std::floor(y.begin), image.height),
        held(std::ceil(x.end), image.width), held(std::ceil(y.end), image.height));
  }
};

/// A prompt for one object against the background.
struct Query {
  const ImageView& image;
  const Constraints& constraints;
  std::optional<ValueRange> range;
  /// In a correction: the mask so far, the rectangle round its object, and the marks that it
  /// contradicts.
  const LabelMap* previous = nullptr;
  Rect previous_bounds = {};
  Spans wrong = {};
};

/// A coarse mask of the object that a prompt means.
struct Sighting {
  /// The logit beyond the window.
  static constexpr float absent = -8;

  Box window;
  Plane<float> logits;  ///< Stretched over the window.
  Rect bounds;          ///< The image's pixels round the mask and the object's marks.
  float iou = 0;        ///< Predicted.
  /// The method could add nothing to the logits.
  bool is_final = false;
  /// It shows only the surroundings of a correction. Beyond the window, the mask so far holds.
  bool is_local = false;

  /// The logits at the centres of a `size` of equal parts of `box`.
  [[nodiscard]] Plane<float> over(const Box& box, Size size) const {
    const auto places = [](Extent from, int samples, Extent to, int count) {
      Buffer<Between> found(count);
      for (int i = 0; i < count; ++i) {
        const double steps = from.steps_to(to.at(i + 0.5, count), samples);
        found[i] =
            steps < 0 || steps > samples ? Between::nowhere() : Between::at(steps - 0.5, samples);
      }
      return found;
    };
    return resampled(logits, places(window.x, logits.width(), box.x, size.width),
                     places(window.y, logits.height(), box.y, size.height), absent);
  }
};

}  // namespace strokecut::detail
