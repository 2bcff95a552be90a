#pragma once

// Everything that needs only Eigen. To compile faster, include just one method's header.

#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/diffusion/sparse_walk.hpp"
#include "strokecut/graph/nearest_neighbours.hpp"
#include "strokecut/graph/region_graph.hpp"
#include "strokecut/maxflow/graph_cut.hpp"
#include "strokecut/maxflow/grid_cut.hpp"
#include "strokecut/methods/diffusion.hpp"
#include "strokecut/methods/fusion.hpp"
#include "strokecut/metrics/boundary.hpp"
#include "strokecut/metrics/overlap.hpp"
#include "strokecut/metrics/partition.hpp"
#include "strokecut/output/matte.hpp"
#include "strokecut/output/outline.hpp"
#include "strokecut/output/overlay.hpp"
#include "strokecut/output/run_lengths.hpp"
#include "strokecut/prior/geodesic.hpp"
#include "strokecut/segmenter.hpp"
#include "strokecut/superpixel/slic.hpp"
