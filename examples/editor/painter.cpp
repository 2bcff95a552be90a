#include "editor/painter.hpp"

#include <algorithm>
#include <utility>

namespace strokecut::editor {
namespace {

constexpr Pixel black = 0x000000;
constexpr Pixel white = 0xFFFFFF;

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

  /// Gives `value` to the canvas's pixels that show the spans, which lie within `bounds`.
  template <class T>
  void fill(const Spans& spans, Rect bounds, T value, Plane<T>& plane) const {
    const Rect shown = viewport_.canvas_pixels(bounds);
    for (int y = shown.y; y < shown.bottom() && !shown.empty(); ++y) {
      for_spans(spans, y, [&](const Span& span) {
        std::fill(plane.row(y) + span.begin, plane.row(y) + span.end, value);
      });
    }
  }

 private:
  Viewport viewport_;
  Size image_;
  Rect area_;
  std::vector<int> columns_;
};

/// Each of the other objects' places among them, plus one, on the canvas. Smaller ones lie on top.
void lay_out(const std::vector<Shape>& shapes, const Sampling& sampling, Plane<int>& owners) {
  std::vector<std::pair<std::ptrdiff_t, int>> largest_first;
  largest_first.reserve(shapes.size());
  for (const Shape& shape : shapes) {
    largest_first.emplace_back(-shape.mask->area, count_of(largest_first));
  }
  std::sort(largest_first.begin(), largest_first.end());
  owners.fill(0);
  for (const auto& [area, index] : largest_first) {
    const Solution& mask = *at(shapes, index).mask;
    sampling.fill(*mask.spans, mask.bounds, index + 1, owners);
  }
}

/// The cut-out on its background, once the matte is ready; otherwise the photo.
const Photo& ground_of(const Scene& scene) {
  if (!scene.layer || !scene.layer->on_light) {
    return scene.photo;
  }
  return scene.view == View::on_dark ? *scene.layer->on_dark : *scene.layer->on_light;
}

/// Paints the views, a row of the canvas at a time.
struct RowPainter {
  const Scene& scene;
  const Sampling& sampling;
  const Plane<int>& owners;
  const BytePlane& selected;
  const BytePlane& marked;
  int y;
  Pixel* row;  ///< Holds ground_of() the scene at first.

  void paint() const {
    if (shows_cut_out(scene.view)) {
      if (!scene.layer || !scene.layer->on_light) {
        hard_cut_out();
      }
    } else if (scene.layer && scene.layer->probability) {
      probability(*scene.layer->probability);
    } else {
      if (scene.layer && scene.layer->regions) {
        regions(*scene.layer->regions);
      }
      if (scene.view == View::overlay && scene.selected && scene.selected->mask->area > 0) {
        veil();
      }
      others();
      if (scene.selected) {
        outline(*scene.selected);
      }
    }
    if (scene.marks) {
      strokes();
    }
  }

  /// Tells whether the pixel at x differs from any of the four that are so many `lines` away.
  template <class T>
  [[nodiscard]] auto edge_test(const Plane<T>& plane, int lines) const {
    const Rect area = sampling.area();
    const int reach = lines * larger(1, static_cast<int>(scene.viewport.scale()));
    return [=, own = plane.row(y), above = plane.row(larger(y - reach, area.y)),
            below = plane.row(smaller(y + reach, area.bottom() - 1))](int x) {
      return above[x] != own[x] || below[x] != own[x] || own[larger(x - reach, area.x)] != own[x] ||
             own[smaller(x + reach, area.right() - 1)] != own[x];
    };
  }

  /// In white and then in its colour, so the edge shows on any photo.
  void outline(const Shape& shape) const {
    const auto on_edge = edge_test(selected, 1);
    const auto near_edge = edge_test(selected, 2);
    sampling.for_spans(*shape.mask->spans, y, [&](const Span& span) {
      for (int x = span.begin; x < span.end; ++x) {
        row[x] = on_edge(x) ? white : (near_edge(x) ? shape.colour : row[x]);
      }
    });
  }

  /// Edged in their colours and then in black, and in the overlay tinted. They step back for a
  /// selected object.
  void others() const {
    const auto on_edge = edge_test(owners, 1);
    const auto near_edge = edge_test(owners, 2);
    const unsigned strength = scene.selected ? 160 : 256;
    const unsigned tint = scene.view == View::overlay ? strength / 4 : 0;
    const int* owner = owners.row(y);
    const std::uint8_t* covered = selected.row(y);
    for (int x = sampling.area().x; x < sampling.area().right(); ++x) {
      if (owner[x] == 0) {
        continue;
      }
      const Pixel colour = at(scene.others, owner[x] - 1).colour;
      if (on_edge(x)) {
        row[x] = mixed(row[x], colour, strength);
      } else if (covered[x] == 0) {
        row[x] =
            near_edge(x) ? mixed(row[x], black, strength * 3 / 4) : mixed(row[x], colour, tint);
      }
    }
  }

  /// Over all but the selected object, as the library's overlay() does.
  void veil() const {
    constexpr Tint tint = overlay_tint(background);
    const std::uint8_t* inside = selected.row(y);
    for (int x = sampling.area().x; x < sampling.area().right(); ++x) {
      row[x] = inside[x] != 0 ? row[x] : mixed(row[x], pixel_of(tint.colour), tint.share);
    }
  }

  void strokes() const {
    const auto on_edge = edge_test(marked, 1);
    sampling.for_spans(scene.marks->recipe.seeds.marked(), y, [&](const Span& span) {
      const Pixel colour = pixel_of(label_colour(span.label));
      for (int x = span.begin; x < span.end; ++x) {
        row[x] = mixed(row[x], on_edge(x) ? mixed(colour, white, 180) : colour, 230);
      }
    });
  }

  /// Stands in until the matte is ready.
  void hard_cut_out() const {
    const Pixel ground = pixel_of(scene.view == View::on_dark ? dark_ground : light_ground);
    for (int x = sampling.area().x; x < sampling.area().right(); ++x) {
      const bool inside = scene.selected ? selected(x, y) != 0 : owners(x, y) != 0;
      row[x] = inside ? row[x] : ground;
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

}  // namespace

Pixel class_colour(int index) { return pixel_of(label_colour(static_cast<Label>(2 + index % 10))); }

bool Painter::paint(Scene scene) {
  if (painted_ == scene) {
    return false;
  }
  const Size canvas = scene.viewport.canvas();
  if (picture_.size() != canvas) {
    ground_ = picture_ = Plane<Pixel>(canvas);
    owners_ = Plane<int>(canvas);
    selected_ = marked_ = BytePlane(canvas);
  }
  const Sampling sampling(scene.viewport, scene.photo.size());
  const bool moved = !painted_ || painted_->viewport != scene.viewport;
  if (moved || ground_of(*painted_) != ground_of(scene)) {
    ground_of(scene).paint(scene.viewport, ground_, context_);
  }
  if (moved || painted_->others != scene.others) {
    lay_out(scene.others, sampling, owners_);
  }
  constexpr std::uint8_t inside = 1;
  selected_.fill(0);
  if (scene.selected) {
    sampling.fill(*scene.selected->mask->spans, scene.selected->mask->bounds, inside, selected_);
  }
  if (scene.marks) {
    marked_.fill(0);
    sampling.fill(scene.marks->recipe.seeds.marked(), Rect::of(scene.photo.size()), inside,
                  marked_);
  }
  std::copy(ground_.begin(), ground_.end(), picture_.begin());
  for_rows(sampling.area(), context_, [&](int y) {
    RowPainter{scene, sampling, owners_, selected_, marked_, y, picture_.row(y)}.paint();
  });
  painted_ = std::move(scene);
  return true;
}

}  // namespace strokecut::editor
