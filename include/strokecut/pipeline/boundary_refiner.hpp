#pragma once

// Boundary refinement: from working pixels to the image's own. The labels are enlarged up to
// threefold at a time, and after each step the boundary is cut again, in a narrow band, by the
// colours at the new size. The work is done in tiles, so time and memory follow the boundary's
// length.

#include <cmath>
#include <utility>
#include <vector>

#include "strokecut/image/read_colours.hpp"
#include "strokecut/pipeline/band_unary.hpp"
#include "strokecut/pipeline/enlarge.hpp"
#include "strokecut/pipeline/shrink_seeds.hpp"
#include "strokecut/pipeline/window.hpp"

namespace strokecut::detail {

/// What all the steps of one refinement share.
struct Refinement {
  const ImageView& image;
  ValueRange range;
  const Constraints& constraints;
  const Context& context;
  /// If there is a focus, only the pixels under its marked entries need to be right.
  const Patch* focus = nullptr;
};

/// One enlargement. Every rectangle here is in the fine grid's coordinates.
class RefinementStep {
 public:
  /// A cut looks this far beyond the pixels that it decides.
  static constexpr int halo = probe_reach + 1;

  RefinementStep(const Refinement& job, const Patch& coarse, const Target& fine)
      : job_(job), coarse_(coarse), fine_(fine) {}

  void run() const {
    const Rect area = fine_.area;
    const auto enlarge_rows = [&](int begin, int end) {
      enlarge(coarse_, fine_.part({area.x, area.y + begin, area.width, end - begin}));
    };
    const Context& context = job_.context;
    std::vector<Rect> tiles;
    context.together(
        {[&] { tiles = trimmed_tiles(area, [&](Rect tile) { return part_to_cut(tile); }); },
         [&] { context.for_ranges(area.height, 4 * rows_per_task(area.width), enlarge_rows); }});
    context.share(count_of(tiles), [&](Context::Tasks& tasks) {
      GridCut solver;
      while (const auto task = tasks.next()) {
        cut_tile(at(tiles, *task), solver);
      }
    });
  }

 private:
  /// The fine pixels that lie wholly on the coarse patch.
  [[nodiscard]] Rect known_area() const {
    if (coarse_.area() == Rect::of(coarse_.grid.size)) {
      return Rect::of(fine_.grid.size);
    }
    return hull(fine_.area, regrid(coarse_.area(), coarse_.grid, fine_.grid).grown(-1));
  }

  [[nodiscard]] Rect widened(Rect part, int margin) const {
    return intersection(part.grown(margin), known_);
  }

  /// Empty if no boundary comes near the tile, or if the tile is outside the focus.
  [[nodiscard]] Rect part_to_cut(Rect tile) const {
    if (coarse_.is_uniform(regrid(widened(tile, radius_), fine_.grid, coarse_.grid))) {
      return {};
    }
    return job_.focus == nullptr ? tile : part_in_focus(tile, *job_.focus);
  }

  [[nodiscard]] Rect part_in_focus(Rect tile, const Patch& focus) const {
    // If a further step follows, it will read a little beyond the focus.
    const int reach = fine_.grid.is_full_size() ? 0 : halo / 2;
    const Rect around = intersection(tile.grown(reach), Rect::of(fine_.grid.size));
    const Rect marked =
        bounds_without(focus.labels, regrid(around, fine_.grid, focus.grid), unmarked);
    return marked.empty() ? marked
                          : intersection(tile, regrid(marked, focus.grid, fine_.grid).grown(reach));
  }

  /// Decides the tile's part of the band again, by a cut over just that part and its halo.
  void cut_tile(Rect tile, GridCut& solver) const {
    const Band wide = band_in(widened(tile, halo));
    const Rect undecided = wide.undecided_bounds(tile);
    if (undecided.empty()) {
      return;
    }
    const Band band = wide.crop(widened(undecided, halo));
    const Context serial = job_.context.serial();
    const ColourPlanes colours =
        read_colours(job_.image, fine_.grid, band.area, job_.range, serial);
    const BytePlane labels =
        cut_band(band, band_unary(band, colours, serial.lanes), colours, solver, serial);
    fine_.labels.paste(labels, undecided.relative_to(band.area.corner()),
                       undecided.corner() - fine_.origin);
  }

  /// The band round the enlarged labels' boundaries. The seeds overrule both labels and choices.
  [[nodiscard]] Band band_in(Rect area) const {
    BytePlane labels(area.size());
    enlarge(coarse_, {fine_.grid, area, labels});
    BytePlane seeds(area.size(), unmarked);
    const bool has_seeds = paint_fixed(job_.constraints, {fine_.grid, area, seeds});
    if (has_seeds) {
      overlay_marks(seeds, labels, job_.context.lanes);
    }
    Band band =
        band_round_boundaries(area.corner(), std::move(labels), radius_, job_.context.lanes);
    if (has_seeds) {
      overlay_marks(seeds, band.low, job_.context.lanes);
      overlay_marks(seeds, band.high, job_.context.lanes);
    }
    return band;
  }

  const Refinement& job_;
  const Patch& coarse_;
  const Target& fine_;
  Rect known_ = known_area();
  /// Half the band's width. The enlarged boundary may be out by about one coarse pixel.
  int radius_ = static_cast<int>(0.8 + coarse_.grid.pitch() / fine_.grid.pitch());
};

/// Fills the target, which is on the full-size grid of the same window as `coarse`.
inline void refine_boundary(const Refinement& job, const Patch& coarse, const Target& full) {
  constexpr double most_growth = 3;
  const double steps = std::ceil(std::log(coarse.grid.pitch()) / std::log(most_growth));
  if (steps <= 1) {
    RefinementStep(job, coarse, full).run();
    return;
  }
  const double growth = std::pow(coarse.grid.pitch(), 1 / steps);
  const auto grown = [&](int count, int most) {
    return smaller(larger(count + 1, static_cast<int>(count * growth)), most);
  };
  const auto [window, size] = coarse.grid;
  const Grid next{window, {grown(size.width, window.width), grown(size.height, window.height)}};
  const Rect area = intersection(regrid(full.area, full.grid, next).grown(RefinementStep::halo),
                                 Rect::of(next.size));
  BytePlane labels(area.size());
  RefinementStep(job, coarse, {next, area, labels}).run();
  refine_boundary(job, {next, area.corner(), labels}, full);
}

}  // namespace strokecut::detail
