#pragma once

// Paints the canvas in memory, at the screen's resolution. The cost follows the window and not the
// image, lines keep their width at every zoom, and no image is too large for a texture.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "editor/document.hpp"
#include "editor/viewport.hpp"
#include "strokecut/output/overlay.hpp"

namespace strokecut::editor {

/// 0xRRGGBB.
using Pixel = std::uint32_t;

constexpr Pixel pixel_of(Rgb8 rgb) {
  return Pixel{rgb[0]} << 16U | Pixel{rgb[1]} << 8U | Pixel{rgb[2]};
}

inline constexpr Pixel backdrop = 0x17181C;

/// An image in 8-bit RGB, and its halves, quarters and so on.
class Photo {
 public:
  explicit Photo(const Image& image, const Context& context = {});

  /// Fills `canvas`: smoothly, unless the zoom is such that pixels are meant to be seen.
  void paint(const Viewport& viewport, Plane<Pixel>& canvas, const Context& context) const;

  [[nodiscard]] Size size() const { return levels_->front().size(); }
  friend bool operator==(const Photo&, const Photo&) = default;

 private:
  std::shared_ptr<const std::vector<Image>> levels_;
};

/// All that the picture depends on.
struct Scene {
  Photo photo;
  Viewport viewport;
  View view = View::overlay;
  std::shared_ptr<const Solution> mask;
  std::shared_ptr<const Layer> layer;
  std::shared_ptr<const Document::Step> marks;  ///< Null hides them.

  friend bool operator==(const Scene&, const Scene&) = default;
};

class Painter {
 public:
  /// Returns false, and does nothing, if the picture already shows this scene.
  bool paint(const Scene& scene);
  [[nodiscard]] const Plane<Pixel>& picture() const { return picture_; }

 private:
  Context context_{Executor::with_threads(0)};
  std::optional<Scene> painted_;
  Plane<Pixel> photo_;
  Plane<Pixel> picture_;
  Plane<Label> labels_;
  BytePlane marked_;
};

}  // namespace strokecut::editor
