#pragma once

// A trimap that takes memory only along its band.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/core/runs.hpp"

namespace strokecut::detail {

/// A byte for each pixel: 0 is known background and 255 known object. In the band it is 1 or 254,
/// by the side that the mask gives. It is stored in tiles, and a tile of one value is one byte.
class Trimap {
 public:
  static constexpr int tile_side = 96;
  static constexpr std::uint8_t known_background = 0, known_object = 255;

  static constexpr bool in_band(std::uint8_t value) {
    return value != known_background && value != known_object;
  }
  static constexpr bool leans_to_object(std::uint8_t value) { return value > 127; }

  /// All background.
  explicit Trimap(Size size)
      : size_(size),
        columns_(divide_up(size.width, tile_side)),
        tiles_(static_cast<std::size_t>(columns_ * divide_up(size.height, tile_side))) {}

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int tile_count() const { return count_of(tiles_); }
  [[nodiscard]] Rect tile_area(int tile) const {
    return intersection(
        {tile % columns_ * tile_side, tile / columns_ * tile_side, tile_side, tile_side},
        Rect::of(size_));
  }

  std::uint8_t operator()(Point p) const {
    const Tile& tile = tile_at(p);
    return tile.values.empty() ? tile.only_value : tile.values(p.x % tile_side, p.y % tile_side);
  }

  /// Several threads may set different tiles at once.
  void set_tile(int tile, std::uint8_t known) { at(tiles_, tile) = {{}, known}; }
  void set_tile(int tile, BytePlane values) {
    const bool is_uniform =
        end_of_stretch(values.data(), 0, static_cast<int>(values.area())) == values.area();
    at(tiles_, tile) =
        is_uniform && !in_band(values[0]) ? Tile{{}, values[0]} : Tile{std::move(values)};
  }

  /// The rectangle round a tile's part of the band.
  [[nodiscard]] Rect band_bounds(int tile) const {
    const BytePlane& values = at(tiles_, tile).values;
    const Point corner = tile_area(tile).corner();
    Rect bounds;
    for (int y = 0; y < values.height(); ++y) {
      for (const Run run : runs_of(values.row(y), 0, values.width())) {
        if (in_band(run.value)) {
          bounds = hull(bounds, {corner.x + run.begin, corner.y + y, run.length(), 1});
        }
      }
    }
    return bounds;
  }

  /// A copy of `part`, which must lie inside.
  [[nodiscard]] BytePlane crop(Rect part) const {
    BytePlane copy(part.size());
    for (int y = part.y; y < part.bottom(); ++y) {
      for (int x = part.x, length = 0; x < part.right(); x += length) {
        length = smaller(part.right() - x, tile_side - x % tile_side);
        const Tile& tile = tile_at({x, y});
        std::uint8_t* out = &copy(x - part.x, y - part.y);
        if (tile.values.empty()) {
          std::fill_n(out, length, tile.only_value);
        } else {
          std::copy_n(&tile.values(x % tile_side, y % tile_side), length, out);
        }
      }
    }
    return copy;
  }

 private:
  struct Tile {
    BytePlane values;
    std::uint8_t only_value = known_background;
  };

  [[nodiscard]] const Tile& tile_at(Point p) const {
    return at(tiles_, p.y / tile_side * columns_ + p.x / tile_side);
  }

  Size size_;
  int columns_;
  std::vector<Tile> tiles_;
};

}  // namespace strokecut::detail
