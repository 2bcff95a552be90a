#pragma once

// From a mask to a trimap.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/output/matting/trimap.hpp"
#include "strokecut/pipeline/enlarge.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut::detail {

/// Some labels of a mask, taken as one object.
class ObjectMask {
 public:
  /// With no `ids`, the object is all but the background. The arguments must outlive this.
  ObjectMask(const LabelMap& labels, const std::vector<Label>& ids)
      : whole_{Grid::of(Rect::of(labels.size())), {}, labels.indices()}, ids_(ids) {
    for (int index = 0; index < count_of(labels.ids()); ++index) {
      at(in_object_, index) = includes(at(labels.ids(), index));
    }
    for (int y = 0; y < labels.size().height; ++y) {
      for (const Run run : runs_of(labels.indices().row(y), 0, labels.size().width)) {
        if (in_object_[run.value]) {
          bounds_ = hull(bounds_, {run.begin, y, run.length(), 1});
          area_ += run.length();
        }
      }
    }
  }

  [[nodiscard]] bool includes(Label id) const {
    return ids_.empty() ? id != background : std::count(ids_.begin(), ids_.end(), id) > 0;
  }
  [[nodiscard]] Size size() const { return whole_.labels.size(); }
  [[nodiscard]] Rect bounds() const { return bounds_; }
  [[nodiscard]] std::ptrdiff_t area() const { return area_; }

  /// Whether all of these pixels are object or all background; none if they have several labels.
  [[nodiscard]] std::optional<bool> side_of(Rect pixels) const {
    if (intersection(pixels, bounds_).empty()) {
      return false;
    }
    return whole_.is_uniform(pixels) ? std::optional(in_object_[whole_.labels(pixels.corner())])
                                     : std::nullopt;
  }

  /// 1 for the object and 0 for the rest, in an area of a grid. The grid's border repeats beyond
  /// it.
  [[nodiscard]] BytePlane on(const Grid& grid, Rect area) const {
    const Rect inside = intersection(area, Rect::of(grid.size));
    BytePlane indices(inside.size());
    enlarge(whole_, {grid, inside, indices});
    BytePlane flags(area.size());
    for (int y = 0; y < area.height; ++y) {
      const int row = std::clamp(area.y + y - inside.y, 0, inside.height - 1);
      for (const Run run : runs_of(indices.row(row), 0, inside.width)) {
        const int begin = run.begin == 0 ? 0 : run.begin + inside.x - area.x;
        const int end = run.end == inside.width ? area.width : run.end + inside.x - area.x;
        std::fill(flags.row(y) + begin, flags.row(y) + end, in_object_[run.value] ? 1 : 0);
      }
    }
    return flags;
  }

 private:
  Patch whole_;
  const std::vector<Label>& ids_;
  std::array<bool, 256> in_object_ = {};
  Rect bounds_;
  std::ptrdiff_t area_ = 0;
};

/// A part stays known along its middle if nothing deeper lies within this many pixels.
inline constexpr int ridge_reach = 2;

/// Flags the pixels of one side that lie deeper than `radius`, and the middle line of each part
/// that is too thin to have such pixels, so that a wire keeps a colour and an opacity of its own.
/// The planes are taken as flat arrays, so the outer `radius + ridge_reach` pixels come out wrong.
inline BytePlane core_of(const BytePlane& flags, std::uint8_t side, int radius, simd::Lanes lanes) {
  BytePlane depth(flags.size());
  BytePlane next(flags.size());
  simd::dispatch(lanes, [&, width = flags.width(), area = flags.area()]<int N>() STROKECUT_KERNEL {
    using Bytes = simd::Pack<std::uint8_t, N>;
    for (std::ptrdiff_t i = 0; i < area; i += simd::pack_size) {
      if_equal(Bytes::load(&flags[i]), side, 1, Bytes()).store(&depth[i]);
    }
    // Steps to four and to eight neighbours take turns, which makes the distance nearly round.
    for (int step = 0; step < radius; ++step) {
      const int corner = step % 2;
      const std::ptrdiff_t first = std::ptrdiff_t{step + 1} * width;
      for (std::ptrdiff_t i = first; i < area - first; i += simd::pack_size) {
        const auto near_by = [&](int offset)
                                 STROKECUT_KERNEL { return Bytes::load(&depth[i + offset]); };
        const Bytes least = smaller(
            smaller(smaller(near_by(-1), near_by(1)), smaller(near_by(-width), near_by(width))),
            smaller(smaller(near_by(-width - corner), near_by(-width + corner)),
                    smaller(near_by(width - corner), near_by(width + corner))));
        if_equal(near_by(0), Bytes(), Bytes(), least + 1).store(&next[i]);
      }
      std::swap(depth, next);
    }
    const std::ptrdiff_t first = std::ptrdiff_t{radius + ridge_reach} * width;
    for (std::ptrdiff_t i = first; i < area - first; i += simd::pack_size) {
      Bytes deepest = 1;
      for (int dy = -ridge_reach; dy <= ridge_reach; ++dy) {
        for (int dx = -ridge_reach; dx <= ridge_reach; ++dx) {
          deepest = larger(deepest, Bytes::load(&depth[i + dy * width + dx]));
        }
      }
      if_equal(Bytes::load(&depth[i]), deepest, 1, Bytes()).store(&next[i]);
    }
  });
  return next;
}

/// Which pixels of a grid are to be solved.
struct BandShape {
  /// Those within this distance of the mask's boundary; with none, all.
  std::optional<int> radius = {};
  /// Also those that this flags, on a grid of the same window or of a smaller one.
  const Patch* soft = nullptr;
  /// But not these, which are given in the image's pixels and need the full-size grid.
  const Spans* marked = nullptr;

  /// Whether nothing but the distance from the boundary counts in this area.
  [[nodiscard]] bool follows_mask_in(Rect area, const Grid& grid) const {
    bool is_marked = false;
    if (marked != nullptr) {
      for_each_span(*marked, area, [&](const Span&) { is_marked = true; });
    }
    const Rect under = soft != nullptr ? regrid(area, grid, soft->grid) : Rect{};
    return radius && !is_marked &&
           (under.empty() || (soft->is_uniform(under) && soft->labels(under.corner()) == 0));
  }
};

inline BytePlane tile_of_trimap(const ObjectMask& mask, const Grid& grid, Rect area,
                                const BandShape& shape, simd::Lanes lanes) {
  const int apron = shape.radius ? *shape.radius + ridge_reach + 1 : 0;
  const BytePlane flags = mask.on(grid, area.grown(apron));
  std::array<BytePlane, 2> cores;
  for (std::uint8_t side = 0; side < 2; ++side) {
    cores[side] =
        shape.radius ? core_of(flags, side, *shape.radius, lanes) : BytePlane(area.size());
  }
  BytePlane values(area.size());
  if (shape.soft != nullptr) {
    const Rect covered = intersection(area, grid.cells_of(shape.soft->grid.window));
    if (!covered.empty()) {
      enlarge(*shape.soft, {grid, covered, values, area.corner()});
    }
  }
  simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
    using Bytes = simd::Pack<std::uint8_t, N>;
    for (int y = 0; y < area.height; ++y) {
      for (int x = 0; x < area.width; x += simd::pack_size) {
        const Point p{x + apron, y + apron};
        const Bytes in_core = Bytes::load(&cores[0](p)) | Bytes::load(&cores[1](p));
        const Bytes in_band = if_equal(in_core, Bytes(), 1, Bytes::load(&values(x, y)));
        if_equal(Bytes::load(&flags(p)), Bytes(), in_band, Bytes(Trimap::known_object) - in_band)
            .store(&values(x, y), area.width - x);
      }
    }
  });
  if (shape.marked != nullptr) {
    for_each_span(*shape.marked, area, [&](const Span& span) {
      std::fill_n(&values(span.begin - area.x, span.y - area.y), span.end - span.begin,
                  mask.includes(span.label) ? Trimap::known_object : Trimap::known_background);
    });
  }
  return values;
}

/// The mask on a grid, with a band of the given shape.
inline Trimap trimap_of(const ObjectMask& mask, const Grid& grid, const BandShape& shape,
                        const Context& context) {
  Trimap trimap(grid.size);
  context.for_each(trimap.tile_count(), [&](int number) {
    const Rect area = trimap.tile_area(number);
    const Rect around = intersection(area.grown(shape.radius.value_or(0)), Rect::of(grid.size));
    if (const auto side = mask.side_of(grid.pixels_of(around));
        side && shape.follows_mask_in(area, grid)) {
      trimap.set_tile(number, *side ? Trimap::known_object : Trimap::known_background);
    } else {
      trimap.set_tile(number, tile_of_trimap(mask, grid, area, shape, context.lanes));
    }
  });
  return trimap;
}

}  // namespace strokecut::detail
