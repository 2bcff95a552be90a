#pragma once

// The object's own colours, freed of the old background, in the manner of Germer et al.'s
// multi-level foreground estimation (2020).

#include <array>

#include "strokecut/output/matting/tile.hpp"

namespace strokecut::detail {

/// F for each pixel of a solved tile. F and B start as the means of the sampled colours. In each
/// step they become their neighbours' means, and then move as little as they can to explain the
/// pixel. The neighbours come closer from step to step.
inline ColourPlanes foreground_colours(const MatteTile& tile, simd::Lanes lanes) {
  ColourPlanes object = tile.colours;
  ColourPlanes ground = tile.colours;
  for (const MatteTile::Block& block : tile.blocks) {
    for (const int i : block.pixels) {
      for (int channel = 0; channel < 3; ++channel) {
        at(object.channels, channel)[i] = at(block.object, channel);
        at(ground.channels, channel)[i] = at(block.ground, channel);
      }
    }
  }
  simd::dispatch(lanes, [&, width = tile.size.width]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (const int gap : {MatteTile::margin, MatteTile::margin, 2, 2, 1, 1}) {
      for (const int i : tile.packs) {
        const std::array places = {i, i - gap, i + gap, i - gap * width, i + gap * width};
        std::array<Floats, 5> object_weights;
        std::array<Floats, 5> ground_weights;
        Floats object_total = 1e-9F;
        Floats ground_total = 1e-9F;
        for (std::size_t k = 0; k < places.size(); ++k) {
          const Floats alpha = Floats::load(&tile.alpha[places[k]]);
          const Floats present = Floats::load(&tile.present[places[k]]);
          const Floats least = Floats::load(&tile.unknown[places[k]]) * 0.02F;
          object_weights[k] = alpha * present + least;
          ground_weights[k] = (1.0F - alpha) * present + least;
          object_total += object_weights[k];
          ground_total += ground_weights[k];
        }
        const Floats alpha = Floats::load(&tile.alpha[i]);
        const Floats unknown = Floats::load(&tile.unknown[i]);
        const Floats per_norm = 1.0F / (square(alpha) + square(1.0F - alpha));
        for (std::size_t channel = 0; channel < 3; ++channel) {
          Floats f;
          Floats b;
          for (std::size_t k = 0; k < places.size(); ++k) {
            f += object_weights[k] * Floats::load(&object.channels[channel][places[k]]);
            b += ground_weights[k] * Floats::load(&ground.channels[channel][places[k]]);
          }
          f /= object_total;
          b /= ground_total;
          const Floats seen = Floats::load(&tile.colours.channels[channel][i]);
          const Floats miss = (seen - b - alpha * (f - b)) * per_norm;
          if_equal(unknown, 0.0F, seen, f + alpha * miss).store(&object.channels[channel][i]);
          if_equal(unknown, 0.0F, seen, b + (1.0F - alpha) * miss)
              .store(&ground.channels[channel][i]);
        }
      }
    }
  });
  return object;
}

}  // namespace strokecut::detail
