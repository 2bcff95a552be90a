#pragma once

// Paints the canvas in memory, at the screen's resolution. The cost follows the window and not the
// image, lines keep their width at every zoom, and no image is too large for a texture.

#include <memory>
#include <optional>
#include <vector>

#include "editor/document.hpp"
#include "editor/photo.hpp"
#include "editor/viewport.hpp"

namespace strokecut::editor {

/// Never the red or the blue of the marks.
Pixel class_colour(int index);

/// An object as it is painted.
struct Shape {
  SharedSolution mask;
  Pixel colour = 0;

  friend bool operator==(const Shape&, const Shape&) = default;
};

/// All that the picture depends on.
struct Scene {
  Photo photo;
  Viewport viewport;
  View view = View::overlay;
  std::optional<Shape> selected = {};
  std::vector<Shape> others = {};
  std::shared_ptr<const Layer> layer = {};
  std::shared_ptr<const Cut> marks = {};  ///< Null hides them.

  friend bool operator==(const Scene&, const Scene&) = default;
};

class Painter {
 public:
  /// Returns false, and does nothing, if the picture already shows this scene.
  bool paint(Scene scene);
  [[nodiscard]] const Plane<Pixel>& picture() const { return picture_; }

 private:
  Context context_{Executor::with_threads(0)};
  std::optional<Scene> painted_;
  Plane<Pixel> ground_;
  Plane<Pixel> picture_;
  Plane<int> owners_;
  BytePlane selected_;
  BytePlane marked_;
};

}  // namespace strokecut::editor
