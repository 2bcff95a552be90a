#include "editor/photo.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace strokecut::editor {
namespace {

constexpr Pixel pixel_at(const std::uint8_t* rgb) { return pixel_of({rgb[0], rgb[1], rgb[2]}); }

Image halved(const Image& image, const Context& context) {
  const Size full = image.size();
  const Size size{divide_up(full.width, 2), divide_up(full.height, 2)};
  Buffer<std::uint8_t> samples(size.area() * 3);
  context.for_ranges(size.height, rows_per_task(size.width), [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      const auto* upper = image.row<std::uint8_t>(2 * y);
      const auto* lower = image.row<std::uint8_t>(smaller(2 * y + 1, full.height - 1));
      std::uint8_t* out = &samples[std::ptrdiff_t{y} * size.width * 3];
      for (int x = 0; x < size.width; ++x) {
        const int step = 2 * x + 1 < full.width ? 3 : 0;
        for (int i = 6 * x; i < 6 * x + 3; ++i) {
          *out++ = static_cast<std::uint8_t>(
              (upper[i] + upper[i + step] + lower[i] + lower[i + step] + 2) / 4);
        }
      }
    }
  });
  return Image(std::move(samples), size, layout::rgb);
}

/// Two neighbouring samples, and the second one's share of 256.
struct Taps {
  int first = 0;
  int second = 0;
  unsigned share = 0;

  Taps(double position, int length, bool smooth) {
    const double place =
        std::clamp(smooth ? position - 0.5 : std::floor(position), 0.0, length - 1.0);
    first = static_cast<int>(place);
    second = smaller(first + 1, length - 1);
    share = static_cast<unsigned>((place - first) * 256);
  }
};

}  // namespace

Photo::Photo(const Image& image, const Context& context) {
  constexpr int smallest_side = 128;
  const bool ready = image.sample_type() == SampleType::uint8 && image.layout() == layout::rgb;
  std::vector<Image> levels = {ready ? image : display_rgb(image, context)};
  while (larger(levels.back().size().width, levels.back().size().height) > smallest_side) {
    levels.push_back(halved(levels.back(), context));
  }
  levels_ = std::make_shared<const std::vector<Image>>(std::move(levels));
}

void Photo::paint(const Viewport& viewport, Plane<Pixel>& canvas, const Context& context) const {
  constexpr double blocky_zoom = 4;
  const int level =
      std::clamp(static_cast<int>(-std::log2(viewport.zoom())), 0, count_of(*levels_) - 1);
  const Image& source = at(*levels_, level);
  const bool smooth = viewport.zoom() < blocky_zoom;
  const auto place_of = [&](int x, int y) {
    const Position exact = viewport.to_image(Position::centre_of({x, y}));
    return Position{std::ldexp(exact.x, -level), std::ldexp(exact.y, -level)};
  };
  const Rect area = viewport.canvas_pixels(Rect::of(size()));
  std::vector<Taps> columns;
  for (int x = area.x; x < area.right(); ++x) {
    columns.emplace_back(place_of(x, 0).x, source.size().width, smooth);
  }
  canvas.fill(backdrop);
  for_rows(area, context, [&](int y) {
    const Taps rows(place_of(0, y).y, source.size().height, smooth);
    const auto* upper = source.row<std::uint8_t>(rows.first);
    const auto* lower = source.row<std::uint8_t>(rows.second);
    Pixel* out = &canvas(area.x, y);
    for (const Taps& taps : columns) {
      const auto along = [&](const std::uint8_t* row) {
        return mixed(pixel_at(row + 3 * taps.first), pixel_at(row + 3 * taps.second), taps.share);
      };
      *out++ = mixed(along(upper), along(lower), rows.share);
    }
  });
}

}  // namespace strokecut::editor
