#include "strokecut/methods/cut/cut_image.hpp"

#include <cstdint>
#include <span>
#include <utility>

#include "strokecut/image/lab.hpp"
#include "strokecut/superpixel/region_statistics.hpp"
#include "strokecut/superpixel/slic.hpp"

namespace strokecut {

STROKECUT_DEFINE CutImage::CutImage(ColourPlanes rgb, const CutOptions& options,
                                    const Context& context) {
  options.check();
  colours = options.lab ? to_lab(std::move(rgb), context) : std::move(rgb);
  context.begin_stage("superpixels", 0.12);
  context.together(
      {[&] { find_superpixels(options, context); }, [&] { weigh_edges(options, context); }});
  context.begin_stage("edges", 0.22);
  crossings.resize(contrast.along.size());
  context.for_each(contrast.directions(), [&](int d) { at(crossings, d) = crossings_along(d); });
  sum_border_contrast();
}

STROKECUT_DEFINE void CutImage::find_superpixels(const CutOptions& options,
                                                 const Context& context) {
  superpixels = options.lab ? slic(colours, options.superpixels, context)
                            : slic(to_lab(colours, context), options.superpixels, context);
  context.together({[&] { graph = RegionGraph(superpixels.labels, superpixels.count, context); },
                    [&] { areas = region_areas(superpixels); }});
}

STROKECUT_DEFINE void CutImage::weigh_edges(const CutOptions& options, const Context& context) {
  GridEdges squared = squared_differences(colours.channels, Neighbourhood::eight, context);
  const float beta = contrast_beta(squared, context) * options.edge_sensitivity;
  contrast = gaussian_weights(std::move(squared), beta, options.smoothness, 0, context);
}

STROKECUT_DEFINE std::vector<CutImage::Crossing> CutImage::crossings_along(int d) const {
  std::vector<Crossing> found;
  const std::int32_t* region = superpixels.labels.data();
  const Rect origins = contrast.origins(d);
  const std::ptrdiff_t offset = contrast.offset(d);
  Buffer<int> pixels(size().width + 1);
  for (int y = 0; y < origins.height; ++y) {
    int count = 0;
    const int first = y * size().width + origins.x;
    // Every pixel is written, but only those at a crossing are kept: a branch on that would often
    // be mispredicted.
    for (int i = first; i < first + origins.width; ++i) {
      pixels[count] = i;
      count += static_cast<int>(region[i] != region[i + offset]);
    }
    for (const int i : std::span(pixels.data(), pixels.data() + count)) {
      found.push_back({i, graph.edge_between(region[i], region[i + offset])});
    }
  }
  return found;
}

STROKECUT_DEFINE void CutImage::sum_border_contrast() {
  border_contrast.resize(graph.edges().size());
  for (int d = 0; d < contrast.directions(); ++d) {
    for (const auto& [pixel, edge] : at(crossings, d)) {
      if (edge >= 0) {
        at(border_contrast, edge) += at(contrast.along, d)[pixel];
      }
    }
  }
}

}  // namespace strokecut
