#pragma once

// The energy of GrabCut and NcCut, which is Eq. 27 of the NC-Cut paper. For labels L of 0 or 1:
//
//   E(L) = Σ (contrast + link)(p, q) [L(p) ≠ L(q)] − Σ (colour + location + region)(p) L(p)
//
// The contrast is CutImage's. The links and the region term are RegionTerms: NcCut takes them from
// its forest, and GrabCut has none. superpixel_cut.hpp sums the same energy over superpixels.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/methods/cut/colour_models.hpp"
#include "strokecut/methods/cut/cut_image.hpp"
#include "strokecut/methods/cut/place_prior.hpp"

namespace strokecut::detail {

/// The terms that are the same for all the pixels of a superpixel.
struct RegionTerms {
  std::vector<float> unary;  ///< For each pixel of a superpixel.
  std::vector<float> links;  ///< For each pair of pixels across an edge of the region graph.
  float link_within = 0;     ///< For each pair of pixels in one superpixel.

  /// All zero.
  explicit RegionTerms(const RegionGraph& graph)
      : unary(static_cast<std::size_t>(graph.region_count())), links(graph.edges().size()) {}
};

/// Each pixel's colour term plus its location prior. That is the sum of `stroke_prior` and of a
/// term that follows the `box` and the `labels` so far. One of the two must be given.
inline Plane<float> pixel_unary(const CutImage& image, const ColourModels& models,
                                const std::optional<Plane<float>>& stroke_prior,
                                std::optional<Rect> box, const BytePlane& labels,
                                const CutOptions& options, const Context& context) {
  Plane<float> unary =
      box ? region_prior(labels, *box, options.place_weight, context) : stroke_prior.value();
  if (box && stroke_prior) {
    std::transform(unary.begin(), unary.end(), stroke_prior->begin(), unary.begin(), std::plus());
  }
  models.add_unary(image.colours, options.colour_limit, unary, context);
  return unary;
}

/// The whole energy, from pixel_unary() and the region terms.
inline CutGraph pixel_graph(const CutImage& image, Plane<float> unary, const RegionTerms& terms,
                            const BytePlane& seeds, const Context& context) {
  for (std::ptrdiff_t i = 0; i < unary.area(); ++i) {
    unary[i] += at(terms.unary, image.superpixels.labels[i]);
  }
  GridEdges weights = image.contrast;
  const auto linked = [link = terms.link_within](const auto& contrast)
                          STROKECUT_KERNEL { return contrast + link; };
  for (int d = 0; d < weights.directions() && terms.link_within > 0; ++d) {
    const Plane<float>& contrast = at(image.contrast.along, d);
    map_pixels(at(weights.along, d), linked, context.serial(), contrast);
    weights.clear_border(d);
    for (const auto& [pixel, edge] : at(image.crossings, d)) {
      at(weights.along, d)[pixel] = contrast[pixel] + (edge < 0 ? 0 : at(terms.links, edge));
    }
  }
  return {std::move(weights), std::move(unary), seeds};
}

}  // namespace strokecut::detail
