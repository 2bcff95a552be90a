#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "strokecut/core/lab.hpp"
#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/graph/region_graph.hpp"
#include "strokecut/maxflow/grid_cut.hpp"
#include "strokecut/methods/cut/cut_options.hpp"
#include "strokecut/superpixel/region_statistics.hpp"
#include "strokecut/superpixel/slic.hpp"

namespace strokecut {

/// All that GrabCut and NcCut need of an image, whatever the prompt.
struct CutImage {
  /// An edge of the grid whose ends are in different superpixels.
  struct Crossing {
    int cell;
    int edge;  ///< In `graph`; −1 if the two only meet at a corner.
  };

  ColourPlanes colours;
  GridEdges contrast;  ///< η exp(−β‖xi − xj‖²) / distance, to eight neighbours.
  Superpixels superpixels;
  Buffer<int> areas;
  RegionGraph graph;
  std::vector<std::vector<Crossing>> crossings;  ///< For each direction of `contrast`.
  std::vector<float> border_contrast;            ///< `contrast`, summed along each edge of `graph`.
  GridCut solver;                                ///< Keeps its memory and its flow.

  CutImage(ColourPlanes rgb, const CutOptions& options, const Context& context) {
    options.check();
    colours = options.lab ? to_lab(std::move(rgb), context) : std::move(rgb);
    context.begin_stage("superpixels", 0.12);
    superpixels = options.lab ? slic(colours, options.superpixels, context)
                              : slic(to_lab(colours, context), options.superpixels, context);
    areas = region_areas(superpixels);
    graph = RegionGraph(superpixels.labels, superpixels.count, context);
    context.begin_stage("edges", 0.22);
    GridEdges squared = squared_differences(colours.channels, Neighbourhood::eight, context);
    const float beta = contrast_beta(squared, context) * options.edge_sensitivity;
    contrast = gaussian_weights(std::move(squared), beta, options.smoothness, 0, context);
    find_crossings(context);
  }

  [[nodiscard]] Size size() const { return colours.size(); }

 private:
  void find_crossings(const Context& context) {
    crossings.resize(contrast.along.size());
    border_contrast.resize(graph.edges().size());
    const std::int32_t* region = superpixels.labels.data();
    Buffer<int> cells(size().width + 1);
    for (int d = 0; d < contrast.directions(); ++d) {
      context.poll();
      const Rect origins = contrast.origins(d);
      const std::ptrdiff_t offset = contrast.offset(d);
      for (int y = 0; y < origins.height; ++y) {
        int count = 0;
        const int first = y * size().width + origins.x;
        for (int i = first; i < first + origins.width; ++i) {  // No branch: it would be a guess.
          cells[count] = i;
          count += static_cast<int>(region[i] != region[i + offset]);
        }
        for (const int i : std::span(cells.data(), cells.data() + count)) {
          const int edge = graph.edge_between(region[i], region[i + offset]);
          at(crossings, d).push_back({i, edge});
          if (edge >= 0) {
            at(border_contrast, edge) += at(contrast.along, d)[i];
          }
        }
      }
    }
  }
};

}  // namespace strokecut
