#include "editor/picture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace strokecut::editor {
namespace {

constexpr Pixel black = 0x000000;
constexpr Pixel white = 0xFFFFFF;

/// From `a` towards `b`, by `share` of 256. Red and blue are mixed in one multiplication.
constexpr Pixel mixed(Pixel a, Pixel b, unsigned share) {
  const auto part = [&](Pixel bits) {
    return (((a & bits) * (256 - share) + (b & bits) * share) >> 8U) & bits;
  };
  return part(0xFF00FF) | part(0x00FF00);
}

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

/// The canvas's pixels that show the image, and the image's pixel at each.
class Sampling {
 public:
  Sampling(const Viewport& viewport, Size image)
      : viewport_(viewport), image_(image), area_(viewport.canvas_pixels(Rect::of(image))) {
    for (int x = 0; x < viewport.canvas().width; ++x) {
      columns_.push_back(
          std::clamp(viewport.pixel_at(Position::centre_of({x, 0})).x, 0, image.width - 1));
    }
  }

  [[nodiscard]] Rect area() const { return area_; }
  [[nodiscard]] int column(int x) const { return at(columns_, x); }
  [[nodiscard]] int row(int y) const {
    return std::clamp(viewport_.pixel_at(Position::centre_of({0, y})).y, 0, image_.height - 1);
  }

  /// Calls `visit(span)` for the spans that show in the canvas's row y, as they lie on the canvas.
  template <class Visit>
  void for_spans(const Spans& spans, int y, const Visit& visit) const {
    for_each_span(spans, {0, row(y), image_.width, 1}, [&](const Span& span) {
      const Rect shown = viewport_.canvas_pixels(span.rect());
      visit(Span{y, shown.x, shown.right(), span.label});
    });
  }

 private:
  Viewport viewport_;
  Size image_;
  Rect area_;
  std::vector<int> columns_;
};

/// Paints the views, a row of the canvas at a time.
struct RowPainter {
  const Scene& scene;
  const Sampling& sampling;
  const Plane<Label>& labels;  ///< The mask as it lies on the canvas.
  const BytePlane& marked;
  int y;
  Pixel* row;  ///< Holds the photo at first.

  void paint() const {
    const Image* image = scene.layer && scene.layer->image ? &*scene.layer->image : nullptr;
    if (scene.view == View::cut_out) {
      cut_out(image);
    } else if (image != nullptr) {
      probability(*image);
    } else {
      if (scene.layer && scene.layer->regions) {
        regions(*scene.layer->regions);
      }
      if (scene.view == View::overlay && !scene.mask->is_blank()) {
        veil();
      }
      outline();
    }
    if (scene.marks) {
      strokes();
    }
  }

  [[nodiscard]] int line_width() const {
    return larger(1, static_cast<int>(scene.viewport.scale()));
  }

  /// Tells whether the pixel at x differs from any of the four that are so many `lines` away.
  template <class T>
  [[nodiscard]] auto edge_test(const Plane<T>& plane, int lines) const {
    const Rect area = sampling.area();
    const int reach = lines * line_width();
    return [=, own = plane.row(y), above = plane.row(larger(y - reach, area.y)),
            below = plane.row(smaller(y + reach, area.bottom() - 1))](int x) {
      return above[x] != own[x] || below[x] != own[x] || own[larger(x - reach, area.x)] != own[x] ||
             own[smaller(x + reach, area.right() - 1)] != own[x];
    };
  }

  /// Each label is edged in white and then in its colour, so the edge shows on any photo.
  void outline() const {
    const auto on_edge = edge_test(labels, 1);
    const auto near_edge = edge_test(labels, 2);
    sampling.for_spans(scene.mask->spans, y, [&](const Span& span) {
      const Pixel colour = pixel_of(label_colour(span.label));
      for (int x = span.begin; x < span.end; ++x) {
        row[x] = on_edge(x) ? white : (near_edge(x) ? colour : row[x]);
      }
    });
  }

  /// As the library's overlay() does.
  void veil() const {
    const Label* own = labels.row(y);
    for (int x = sampling.area().x; x < sampling.area().right();) {
      const Label label = own[x];
      const Tint tint = overlay_tint(label);
      for (; x < sampling.area().right() && own[x] == label; ++x) {
        row[x] = mixed(row[x], pixel_of(tint.colour), static_cast<unsigned>(tint.share));
      }
    }
  }

  void strokes() const {
    const auto on_edge = edge_test(marked, 1);
    sampling.for_spans(scene.marks->seeds.marked(), y, [&](const Span& span) {
      const Pixel colour = pixel_of(label_colour(span.label));
      for (int x = span.begin; x < span.end; ++x) {
        row[x] = mixed(row[x], on_edge(x) ? mixed(colour, white, 180) : colour, 230);
      }
    });
  }

  /// With the hard mask until the matte is ready.
  void cut_out(const Image* rgba) const {
    const int side = 10 * line_width();
    const Rect area = sampling.area();
    const auto* cut = rgba != nullptr ? rgba->row<std::uint8_t>(sampling.row(y)) : nullptr;
    for (int x = area.x; x < area.right(); ++x) {
      const Pixel square = (x / side + y / side) % 2 == 0 ? 0xFFFFFF : 0xCCCCCC;
      if (cut == nullptr) {
        row[x] = labels(x, y) == background ? square : row[x];
      } else if (const auto* own = cut + std::ptrdiff_t{4} * sampling.column(x); own[3] < 255) {
        row[x] = mixed(square, pixel_at(own), own[3]);
      }
    }
  }

  /// From dark blue at 0 through red to yellow at 1, over a trace of the photo.
  void probability(const Image& grey) const {
    const auto* levels = grey.row<std::uint8_t>(sampling.row(y));
    for (int x = sampling.area().x; x < sampling.area().right(); ++x) {
      row[x] = mixed(row[x], heat(levels[sampling.column(x)]), 216);
    }
  }

  static Pixel heat(unsigned level) {
    constexpr Pixel middle = 0xC8407A;
    return level < 128 ? mixed(0x0C0A50, middle, 2 * level)
                       : mixed(middle, 0xF8F030, 2 * level - 255);
  }

  /// The superpixels' borders; with a forest, each one filled by its T.
  void regions(const Regions& regions) const {
    const Grid& grid = regions.grid;
    const Rect area = scene.viewport.canvas_pixels(grid.window);
    if (y < area.y || y >= area.bottom()) {
      return;
    }
    const auto ids_in = [&](int canvas_y) {
      return regions.ids.row(
          std::clamp(grid.row_at(sampling.row(canvas_y)), 0, grid.size.height - 1));
    };
    const std::int32_t* ids = ids_in(y);
    const std::int32_t* above = ids_in(larger(y - 1, area.y));
    int left = -1;
    for (int x = area.x; x < area.right(); ++x) {
      const int cell = std::clamp(grid.column_at(sampling.column(x)), 0, grid.size.width - 1);
      const int id = ids[cell];
      const bool border = std::exchange(left, id) != id || above[cell] != id;
      if (regions.forest.empty()) {
        row[x] = border ? mixed(row[x], 0xFFE600, 190) : row[x];
      } else {
        const auto level = static_cast<unsigned>(at(regions.forest, id).truth * 255);
        row[x] = mixed(mixed(row[x], heat(level), 216), black, border ? 50 : 0);
      }
    }
  }
};

template <class Task>
void for_rows(Rect area, const Context& context, const Task& task) {
  context.for_ranges(area.empty() ? 0 : area.height, rows_per_task(area.width),
                     [&](int begin, int end) {
                       for (int y = area.y + begin; y < area.y + end; ++y) {
                         task(y);
                       }
                     });
}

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

bool Painter::paint(const Scene& scene) {
  if (painted_ == scene) {
    return false;
  }
  const Size canvas = scene.viewport.canvas();
  if (picture_.size() != canvas) {
    photo_ = picture_ = Plane<Pixel>(canvas);
    labels_ = Plane<Label>(canvas);
    marked_ = BytePlane(canvas);
  }
  if (!painted_ || painted_->photo != scene.photo || painted_->viewport != scene.viewport) {
    scene.photo.paint(scene.viewport, photo_, context_);
  }
  const Sampling sampling(scene.viewport, scene.photo.size());
  for_rows(Rect::of(canvas), context_, [&](int y) {
    std::copy_n(photo_.row(y), canvas.width, picture_.row(y));
    std::fill_n(labels_.row(y), canvas.width, background);
    sampling.for_spans(scene.mask->spans, y, [&](const Span& span) {
      std::fill(labels_.row(y) + span.begin, labels_.row(y) + span.end, span.label);
    });
    if (scene.marks) {
      std::fill_n(marked_.row(y), canvas.width, 0);
      sampling.for_spans(scene.marks->seeds.marked(), y, [&](const Span& span) {
        std::fill(marked_.row(y) + span.begin, marked_.row(y) + span.end, 1);
      });
    }
  });
  for_rows(sampling.area(), context_, [&](int y) {
    RowPainter{scene, sampling, labels_, marked_, y, picture_.row(y)}.paint();
  });
  painted_ = scene;
  return true;
}

}  // namespace strokecut::editor
