#pragma once

// From cells to pixels. The labels are enlarged a few times over, and after each step the boundary
// is cut again, in a narrow band, by the colours at that step's size.

#include <cmath>
#include <utility>
#include <vector>

#include "strokecut/image/read_colours.hpp"
#include "strokecut/pipeline/band.hpp"
#include "strokecut/pipeline/constraints.hpp"
#include "strokecut/pipeline/enlarge.hpp"
#include "strokecut/pipeline/local_preference.hpp"
#include "strokecut/pipeline/shrink_seeds.hpp"
#include "strokecut/pipeline/window.hpp"
#include "strokecut/runtime/for_each_pack.hpp"

namespace strokecut {

struct Polisher {
  const ImageView& image;
  ValueRange range;
  const Constraints& constraints;
  const Context& context;
  /// If given, only the pixels of its cells that are not `unmarked` need be right.
  const Patch* focus = nullptr;

  /// The pixels of `part`, into `out`, which starts as zeros and whose corner is pixel `origin`.
  void to_pixels(const Patch& cells, Rect part, BytePlane& out, Point origin) const {
    const Grid& coarse = cells.grid;
    constexpr double most_growth = 3;
    const double steps = std::ceil(std::log(coarse.pitch()) / std::log(most_growth));
    if (steps <= 1) {
      const Grid pixels = Grid::of(coarse.window);
      step(cells, pixels, pixels.cells_of(part), out, origin - coarse.window.corner());
      return;
    }
    const double growth = std::pow(coarse.pitch(), 1 / steps);
    const auto grown = [&](int count, int most) {
      return smaller(larger(count + 1, static_cast<int>(count * growth)), most);
    };
    const Grid fine{coarse.window,
                    {grown(coarse.size.width, coarse.window.width),
                     grown(coarse.size.height, coarse.window.height)}};
    const Rect wanted = intersection(fine.cells_of(part).grown(halo), Rect::of(fine.size));
    BytePlane labels(wanted.size());
    step(cells, fine, wanted, labels, wanted.corner());
    to_pixels({fine, wanted.corner(), labels}, part, out, origin);
  }

 private:
  /// How far beyond its own pixels a tile looks.
  static constexpr int halo = detail::probe_reach + 1;

  /// The `cells` of `fine`, into `out`, whose corner is cell `origin`.
  void step(const Patch& coarse, const Grid& fine, Rect cells, BytePlane& out, Point origin) const {
    const Rect have =
        Rect{coarse.origin.x, coarse.origin.y, coarse.labels.width(), coarse.labels.height()};
    // The fine cells that lie wholly on coarse cells whose labels are known.
    const Rect known = have == Rect::of(coarse.grid.size)
                           ? Rect::of(fine.size)
                           : hull(cells, fine.cells_of(coarse.grid.pixels_of(have)).grown(-1));
    // The boundary may be out by a coarse cell.
    const int radius = static_cast<int>(0.8 + coarse.grid.pitch() / fine.pitch());
    const auto part_to_cut = [&](Rect tile) {
      const bool is_plain =
          coarse.is_plain(fine.pixels_of(intersection(tile.grown(radius), known)));
      return is_plain ? Rect{} : in_focus(tile, fine);
    };
    const auto recut = [&](Rect tile, GridCut& solver) {
      const Rect seen = intersection(tile.grown(halo), known);
      const auto [labels, band] = open_band(coarse, fine, seen, radius);
      const Rect open = band.open_bounds(tile.relative_to(seen.corner()));
      if (!open.empty()) {
        const Rect near = intersection(open.grown(halo), Rect::of(seen.size()));
        const Point corner = seen.corner() + near.corner();
        out.paste(cut(labels.crop(near), band.crop(near), fine, corner, solver),
                  open.relative_to(near.corner()), seen.corner() + open.corner() - origin);
      }
    };
    std::vector<Rect> tiles;
    context.together({[&] { tiles = trimmed_tiles(cells, part_to_cut); },
                      [&] {
                        context.for_ranges(
                            cells.height, 4 * rows_per_task(cells.width), [&](int begin, int end) {
                              enlarge(coarse, fine,
                                      {cells.x, cells.y + begin, cells.width, end - begin}, out,
                                      origin);
                            });
                      }});
    context.share(count_of(tiles), [&](Context::Tasks& tasks) {
      GridCut solver;
      while (const auto task = tasks.next()) {
        recut(at(tiles, *task), solver);
      }
    });
  }

  /// The next step, if there is one, looks a little beyond the focus.
  [[nodiscard]] Rect in_focus(Rect tile, const Grid& fine) const {
    if (focus == nullptr) {
      return tile;
    }
    const int reach = fine.is_full_size() ? 0 : halo / 2;
    const Rect pixels = fine.pixels_of(intersection(tile.grown(reach), Rect::of(fine.size)));
    const Rect marked = bounds_of(focus->labels, focus->grid.cells_of(pixels), unmarked);
    return marked.empty()
               ? marked
               : intersection(tile, fine.cells_of(focus->grid.pixels_of(marked)).grown(reach));
  }

  /// The enlarged labels of some fine cells, and the choices that the seeds leave them.
  [[nodiscard]] std::pair<BytePlane, Band> open_band(const Patch& coarse, const Grid& fine,
                                                     Rect cells, int radius) const {
    BytePlane labels(cells.size());
    enlarge(coarse, fine, cells, labels, cells.corner());
    BytePlane fixed(cells.size(), unmarked);
    const bool has_fixed = paint_fixed(constraints, fine, cells, fixed);
    const auto obey = [&](BytePlane& plane) {
      for_each_pack(
          has_fixed ? plane.area() : 0, context.serial(),
          [in = fixed.data(), out = plane.data()]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
            using Bytes = simd::Pack<std::uint8_t, N>;
            if_equal(Bytes::load(in + i), unmarked, Bytes::load(out + i), Bytes::load(in + i))
                .store(out + i);
          });
    };
    obey(labels);
    Band band = band_round_boundaries(labels, radius, context.lanes);
    obey(band.low);
    obey(band.high);
    return {std::move(labels), std::move(band)};
  }

  /// New labels for the fine cells from `corner` on.
  BytePlane cut(const BytePlane& labels, const Band& band, const Grid& fine, Point corner,
                GridCut& solver) const {
    const Context serial = context.serial();
    const ColourPlanes colours = read_colours(
        image, fine, {corner.x, corner.y, labels.width(), labels.height()}, range, serial);
    return cut_band(band, detail::local_preference(labels, band, colours, serial.lanes), colours,
                    solver, serial);
  }
};

}  // namespace strokecut
