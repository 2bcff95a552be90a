#pragma once

#include <utility>

#include "strokecut/image/blur.hpp"
#include "strokecut/image/lab.hpp"
#include "strokecut/methods/fusion/model.hpp"
#include "strokecut/methods/fusion/nodes.hpp"
#include "strokecut/methods/fusion/palette.hpp"
#include "strokecut/superpixel/slic.hpp"

namespace strokecut::detail::fusion {

/// An image, in the forms that the features are read from.
struct Scene {
  ColourPlanes lab;
  ColourPlanes smooth;  ///< `lab`, blurred.
  Superpixels superpixels;
  Nodes nodes;
  Palette palette;
  SoftClusters colours;  ///< How much of each of the palette's colours each node has.

  Scene() = default;
  Scene(ColourPlanes rgb, int superpixel_count, const Context& context = {})
      : lab(to_lab(std::move(rgb), context)) {
    constexpr float compactness = 0.12F;
    constexpr int iterations = 3;
    const int least_area = is_sliver() ? 1 : 6;  // Smaller superpixels have no texture to speak of.
    const int room = larger(1, static_cast<int>(lab.size().area() / least_area));
    PixelClusters clusters =
        slic_clusters(lab, {smaller(superpixel_count, room), compactness, iterations}, context);
    context.together({[&] {
                        superpixels = connected(std::move(clusters), lab, context);
                        nodes = Nodes(superpixels, context);
                      },
                      [&] {
                        smooth = blurred(lab, context);
                        palette = Palette(lab, context);
                      }});
    colours = palette.histograms(nodes, context);
  }

  [[nodiscard]] bool is_sliver() const { return fusion::is_sliver(lab.size()); }
};

}  // namespace strokecut::detail::fusion
