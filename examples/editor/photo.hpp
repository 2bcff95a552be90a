#pragma once

// An image as it is shown: at the screen's resolution, whatever its own.

#include <cstdint>
#include <memory>
#include <vector>

#include "editor/viewport.hpp"
#include "strokecut/output/overlay.hpp"

namespace strokecut::editor {

/// 0xRRGGBB.
using Pixel = std::uint32_t;

constexpr Pixel pixel_of(Rgb8 rgb) {
  return Pixel{rgb[0]} << 16U | Pixel{rgb[1]} << 8U | Pixel{rgb[2]};
}

/// From `a` towards `b`, by `share` of 256. Red and blue are mixed in one multiplication.
constexpr Pixel mixed(Pixel a, Pixel b, unsigned share) {
  const auto part = [&](Pixel bits) {
    return (((a & bits) * (256 - share) + (b & bits) * share) >> 8U) & bits;
  };
  return part(0xFF00FF) | part(0x00FF00);
}

inline constexpr Pixel backdrop = 0x17181C;

/// Calls `task(y)` for each row of `area`, side by side.
template <class Task>
void for_rows(Rect area, const Context& context, const Task& task) {
  context.for_ranges(area.empty() ? 0 : area.height, rows_per_task(area.width),
                     [&](int begin, int end) {
                       for (int y = area.y + begin; y < area.y + end; ++y) {
                         task(y);
                       }
                     });
}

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

}  // namespace strokecut::editor
