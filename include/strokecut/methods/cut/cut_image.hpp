#pragma once

#include <vector>

#include "strokecut/core/compiled.hpp"
#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/graph/region_graph.hpp"
#include "strokecut/maxflow/grid_cut.hpp"
#include "strokecut/methods/cut/cut_options.hpp"

namespace strokecut {

/// The arguments of GridCut::solve.
struct CutGraph {
  GridEdges weights;
  Plane<float> unary;
  BytePlane fixed;
};

/// All that GrabCut and NcCut need of an image, whatever the prompt.
struct CutImage {
  /// An edge of the grid whose ends are in different superpixels.
  struct Crossing {
    int pixel;  ///< The one that the edge belongs to.
    int edge;   ///< In `graph`; −1 if the two only meet at a corner.
  };

  ColourPlanes colours;
  GridEdges contrast;  ///< η exp(−β‖xi − xj‖²) / distance, to eight neighbours.
  Superpixels superpixels;
  Buffer<int> areas;
  RegionGraph graph;
  std::vector<std::vector<Crossing>> crossings;  ///< For each direction of `contrast`.
  std::vector<float> border_contrast;            ///< `contrast`, summed along each edge of `graph`.
  GridCut solver;                                ///< Keeps its memory and its flow.

  CutImage(ColourPlanes rgb, const CutOptions& options, const Context& context);

  [[nodiscard]] Size size() const { return colours.size(); }

 private:
  void find_superpixels(const CutOptions& options, const Context& context);
  void weigh_edges(const CutOptions& options, const Context& context);
  [[nodiscard]] std::vector<Crossing> crossings_along(int d) const;
  void sum_border_contrast();
};

}  // namespace strokecut

#if !defined(STROKECUT_COMPILED)
#include "strokecut/methods/cut/cut_image.cpp"
#endif
