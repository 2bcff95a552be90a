#pragma once

#include <utility>

#include "strokecut/core/lab.hpp"
#include "strokecut/fitted/blur.hpp"
#include "strokecut/fitted/mosaic.hpp"
#include "strokecut/fitted/palette.hpp"
#include "strokecut/superpixel/slic.hpp"

namespace strokecut::fitted {

/// A picture, in the forms that the cues are read from.
struct Scene {
  ColourPlanes lab;
  ColourPlanes smooth;  ///< `lab`, blurred.
  Superpixels superpixels;
  Mosaic mosaic;
  Palette palette;

  Scene() = default;
  Scene(ColourPlanes rgb, int superpixel_count, const Context& context = {})
      : lab(to_lab(std::move(rgb), context)), smooth(blurred(lab, context)) {
    constexpr float compactness = 0.12F;
    constexpr int iterations = 3;
    constexpr int least_area = 6;  // Smaller superpixels have no texture to speak of.
    context.begin_stage("superpixels", 0.12);
    const int room = larger(1, static_cast<int>(lab.size().area() / least_area));
    superpixels = slic(lab, {smaller(superpixel_count, room), compactness, iterations}, context);
    mosaic = Mosaic(superpixels, context);
    context.begin_stage("palette", 0.25);
    palette = Palette(lab, mosaic, context);
  }
};

}  // namespace strokecut::fitted
