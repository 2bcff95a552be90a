#pragma once

// Solves I = αF + (1 − α)B in a trimap's band. Sampled colours give each pixel an estimate of α and
// a variance, and the matting Laplacian carries the sure estimates to the rest. Tiles are solved
// apart, so time and memory follow the band's area.

#include <functional>
#include <utility>
#include <vector>

#include "strokecut/output/matting/colour_samples.hpp"
#include "strokecut/output/matting/laplacian.hpp"
#include "strokecut/output/matting/sampled_alpha.hpp"
#include "strokecut/output/matting/tile.hpp"
#include "strokecut/runtime/for_each_pack.hpp"

namespace strokecut::detail {

/// What a solve may spend.
struct MatteEffort {
  int block_side;  ///< Pixels share their samples in blocks of this side.
  int overlap;     ///< A tile is solved with this much of its surroundings.
  int steps;       ///< Of conjugate gradients.
};

/// Where a side has no samples, the mask stands as the estimate.
inline void estimate_block(const ColourSampler& sampler, Rect block, MatteTile& tile,
                           simd::Lanes lanes) {
  std::vector<int> pixels;
  tile.for_each_unknown(intersection(block, tile.area), [&](Point, int i) {
    pixels.reserve(static_cast<std::size_t>(block.size().area()));
    pixels.push_back(i);
  });
  if (pixels.empty()) {
    return;
  }
  const SamplePair samples =
      sampler.samples_round(block.corner() + Point{block.width / 2, block.height / 2});
  if (samples.object.count > 0 && samples.ground.count > 0) {
    estimate_alpha(samples, pixels, tile, lanes);
    tile.blocks.push_back({block, std::move(pixels), samples.object.nearby_mean(),
                           samples.ground.nearby_mean(), samples.ground.nearby_variance()});
  }
}

inline void solve_tile(const ColourSampler& sampler, MatteEffort effort, MatteTile& tile,
                       const Context& context) {
  // Blocks are counted from the picture's corner, so that tiles agree where they overlap.
  const int side = effort.block_side;
  for (int top = tile.area.y / side * side; top < tile.area.bottom(); top += side) {
    for (int left = tile.area.x / side * side; left < tile.area.right(); left += side) {
      estimate_block(sampler, {left, top, side, side}, tile, context.lanes);
    }
  }
  smooth_alpha(tile, effort.steps, context);
  // A mean of explanations is never quite 0 or 1, which would leave a haze over the whole band.
  const auto without_haze = [](const auto& alpha) STROKECUT_KERNEL {
    constexpr float haze = 0.02F;
    return simd::clamp((alpha - 0.5F) * (1 / (1 - 2 * haze)) + 0.5F, 0, 1);
  };
  map_pixels(tile.alpha, without_haze, context, tile.alpha);
}

/// Calls `use(part, solved)` for each tile of the trimap that the band crosses, on any thread.
/// `solved` covers `part`, the rectangle round that tile's band, and some surroundings.
inline void solve_tiles(const MattePicture& picture, const Trimap& trimap, MatteEffort effort,
                        const Context& context,
                        const std::function<void(Rect, const MatteTile&)>& use) {
  const ColourSampler sampler(picture, trimap);
  const Context serial = context.serial();
  context.for_each(trimap.tile_count(), [&](int number) {
    if (const Rect part = trimap.band_bounds(number); !part.empty()) {
      const Rect area = intersection(part.grown(effort.overlap), Rect::of(trimap.size()));
      MatteTile tile(picture, trimap, area, serial);
      solve_tile(sampler, effort, tile, serial);
      use(part, tile);
    }
  });
}

}  // namespace strokecut::detail
