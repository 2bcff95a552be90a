#pragma once

// The pixels along a boundary, and the minimum cut that decides them.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/maxflow/grid_cut.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut::detail {

/// For each pixel of an area: its label so far, and the lower and higher of the two labels that it
/// may take. Where those two are equal, the pixel is decided.
struct Band {
  Rect area;
  BytePlane labels, low, high;

  [[nodiscard]] Band crop(Rect part) const {
    const Rect own = part.relative_to(area.corner());
    return {part, labels.crop(own), low.crop(own), high.crop(own)};
  }

  /// The rectangle round the undecided pixels in a part of the area.
  [[nodiscard]] Rect undecided_bounds(Rect part) const {
    Rect bounds;
    for (int y = part.y; y < part.bottom(); ++y) {
      const std::uint8_t* lows = &low(part.x - area.x, y - area.y);
      const std::uint8_t* highs = &high(part.x - area.x, y - area.y);
      if (!std::equal(lows, lows + part.width, highs)) {
        const auto begin =
            static_cast<int>(std::mismatch(lows, lows + part.width, highs).first - lows);
        int end = part.width;
        while (lows[end - 1] == highs[end - 1]) {
          --end;
        }
        bounds = hull(bounds, {part.x + begin, y, end - begin, 1});
      }
    }
    return bounds;
  }
};

/// Copies all the marks, but for `unmarked`, over labels of the same size.
inline void overlay_marks(const BytePlane& marks, BytePlane& labels, simd::Lanes lanes) {
  simd::dispatch(lanes, [in = marks.data(), out = labels.data(), count = labels.area()]<int N>()
                            STROKECUT_KERNEL {
                              using Bytes = simd::Pack<std::uint8_t, N>;
                              for (std::ptrdiff_t i = 0; i < count; i += simd::pack_size) {
                                const Bytes mark = Bytes::load(in + i);
                                if_equal(mark, unmarked, Bytes::load(out + i), mark).store(out + i);
                              }
                            });
}

/// Lets the pixels within `radius` of another label take it, by a minimum and a maximum filter.
inline Band band_round_boundaries(Point corner, BytePlane labels, int radius, simd::Lanes lanes) {
  const Size size = labels.size();
  Band band{{corner.x, corner.y, size.width, size.height}, {}, BytePlane(size), BytePlane(size)};
  Buffer<std::uint8_t> lows(size.width);
  Buffer<std::uint8_t> highs(size.width);
  simd::dispatch(lanes, [&, size, radius]<int N>() STROKECUT_KERNEL {
    using Bytes = simd::Pack<std::uint8_t, N>;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; x += simd::pack_size) {
        Bytes low = Bytes::load(&labels(x, y));
        Bytes high = low;
        for (int row = larger(y - radius, 0); row <= smaller(y + radius, size.height - 1); ++row) {
          low = smaller(low, Bytes::load(&labels(x, row)));
          high = larger(high, Bytes::load(&labels(x, row)));
        }
        low.store(&lows[x]);
        high.store(&highs[x]);
      }
      for (int step = 1; step <= radius; ++step) {
        lows[-step] = lows[size.width - 1 + step] = unmarked;
        highs[-step] = highs[size.width - 1 + step] = 0;
      }
      for (int x = 0; x < size.width; x += simd::pack_size) {
        const Bytes own = Bytes::load(&labels(x, y));
        Bytes low = own;
        Bytes high = own;
        for (int column = x - radius; column <= x + radius; ++column) {
          low = smaller(low, Bytes::load(&lows[column]));
          high = larger(high, Bytes::load(&highs[column]));
        }
        // Where three labels meet, a pixel's own label stays one of its two choices.
        if_equal(high, own, low, if_equal(low, own, low, own)).store(&band.low(x, y));
        high.store(&band.high(x, y));
      }
    }
  });
  band.labels = std::move(labels);
  return band;
}

/// Decides a band's pixels by a minimum cut for each pair of labels. The unary term is the cost of
/// the low label minus that of the high one.
inline BytePlane cut_band(const Band& band, const Plane<float>& unary, const ColourPlanes& colours,
                          GridCut& solver, const Context& context = {}) {
  // The pairwise term is gain · (floor + exp(−βΔ²)) / distance.
  constexpr float gain = 2;
  constexpr float floor = 0.1F;
  GridEdges weights = squared_differences(colours.channels, Neighbourhood::eight, context);
  const float beta = contrast_beta(weights, context);
  weights = gaussian_weights(std::move(weights), beta, gain, floor, context);

  BytePlane labels = band.low;
  BytePlane waiting = band.high;  // Differs from `labels` where a choice is still to be made.
  BytePlane fixed(labels.size());
  const auto in_packs = [&](const auto& step) {
    simd::dispatch(context.lanes, [&, count = labels.area()]<int N>() STROKECUT_KERNEL {
      using Bytes = simd::Pack<std::uint8_t, N>;
      for (std::ptrdiff_t i = 0; i < count; i += simd::pack_size) {
        step(i, Bytes::load(&labels[i]), Bytes::load(&waiting[i]));
      }
    });
  };
  while (labels != waiting) {
    const auto first = std::mismatch(labels.begin(), labels.end(), waiting.begin());
    const std::uint8_t low = *first.first;
    const std::uint8_t high = *first.second;
    in_packs(
        [&]<class Bytes>(std::ptrdiff_t i, const Bytes& lows, const Bytes& highs) STROKECUT_KERNEL {
          const Bytes leaning = if_equal(highs, high, 1, Bytes());
          if_equal((lows - low) | (highs - high), Bytes(), unmarked, leaning).store(&fixed[i]);
        });
    solver.forget_flow();
    const BytePlane sides = solver.solve(weights, unary, fixed, context);
    in_packs([&]<class Bytes>(std::ptrdiff_t i, const Bytes& lows, const Bytes& highs)
                 STROKECUT_KERNEL {
                   const Bytes chosen = if_equal(Bytes::load(&sides[i]), Bytes(), lows, highs);
                   if_equal(Bytes::load(&fixed[i]), unmarked, chosen, lows).store(&labels[i]);
                   if_equal(Bytes::load(&fixed[i]), unmarked, chosen, highs).store(&waiting[i]);
                 });
  }
  return labels;
}

/// The planes of a tile with this side fit the processor's nearest caches.
inline constexpr int tile_side = 64;

/// Divides `area` into tiles, and lists what `trim` leaves of them.
inline std::vector<Rect> trimmed_tiles(Rect area, const std::function<Rect(Rect)>& trim) {
  std::vector<Rect> tiles;
  for (int y = area.y; y < area.bottom(); y += tile_side) {
    for (int x = area.x; x < area.right(); x += tile_side) {
      if (const Rect tile = trim(intersection({x, y, tile_side, tile_side}, area)); !tile.empty()) {
        tiles.push_back(tile);
      }
    }
  }
  return tiles;
}

}  // namespace strokecut::detail
