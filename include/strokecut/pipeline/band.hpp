#pragma once

// Deciding the pixels along a boundary, in tiles: memory and time then follow the boundary's
// length.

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

namespace strokecut {

/// Each pixel's choice between two labels. Where they are the same, it has none.
struct Band {
  BytePlane low;
  BytePlane high;

  [[nodiscard]] Band crop(Rect part) const { return {low.crop(part), high.crop(part)}; }

  /// The rectangle round the pixels of `part` that have a choice.
  [[nodiscard]] Rect open_bounds(Rect part) const {
    Rect bounds;
    for (int y = part.y; y < part.bottom(); ++y) {
      const std::uint8_t* lows = &low(part.x, y);
      const std::uint8_t* highs = &high(part.x, y);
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

/// The pixels within `radius` of another label may take it.
inline Band band_round_boundaries(const BytePlane& labels, int radius, simd::Lanes lanes) {
  const Size size = labels.size();
  Band band{BytePlane(size), BytePlane(size)};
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
        // Where three labels meet, a pixel's own stays one of its two.
        if_equal(high, own, low, if_equal(low, own, low, own)).store(&band.low(x, y));
        high.store(&band.high(x, y));
      }
    }
  });
  return band;
}

/// Makes a band's choices by minimum cuts, one for each pair of labels. `preference` is the cost of
/// the low label minus that of the high one.
inline BytePlane cut_band(const Band& band, const Plane<float>& preference,
                          const ColourPlanes& colours, GridCut& solver,
                          const Context& context = {}) {
  // Neighbours that differ pay gain · (floor + exp(−βΔ²)) / their distance.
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
    const BytePlane sides = solver.solve(weights, preference, fixed, context);
    in_packs([&]<class Bytes>(std::ptrdiff_t i, const Bytes& lows, const Bytes& highs)
                 STROKECUT_KERNEL {
                   const Bytes chosen = if_equal(Bytes::load(&sides[i]), Bytes(), lows, highs);
                   if_equal(Bytes::load(&fixed[i]), unmarked, chosen, lows).store(&labels[i]);
                   if_equal(Bytes::load(&fixed[i]), unmarked, chosen, highs).store(&waiting[i]);
                 });
  }
  return labels;
}

/// A tile's side. Its planes fit the processor's nearest caches.
inline constexpr int tile_side = 64;

/// What `trim` leaves of each tile of `area`, if anything.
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

}  // namespace strokecut
