#include "editor/regions.hpp"

#include "strokecut/methods/fusion.hpp"
#include "strokecut/methods/grab_cut.hpp"
#include "strokecut/methods/nc_cut.hpp"

namespace strokecut::editor {
namespace {

template <class Prepared>
const Superpixels& superpixels_in(const Prepared& prepared) {
  if constexpr (requires { prepared.superpixels(); }) {
    return prepared.superpixels();
  } else if constexpr (requires { prepared.superpixels; }) {
    return prepared.superpixels;
  } else {
    return prepared.image.superpixels;
  }
}

std::vector<Regions::Node> nodes_of(const Forest& forest, const Regions& regions) {
  std::vector<Regions::Node> nodes;
  for (const ForestNode& node : forest) {
    nodes.push_back({{}, node.parent, node.strength.truth});
  }
  const Grid& grid = regions.grid;
  std::vector<int> areas(forest.size());
  for (int y = 0; y < grid.size.height && !forest.empty(); ++y) {
    for (int x = 0; x < grid.size.width; ++x) {
      // A running mean of the working pixels' centres.
      Position& centre = at(nodes, regions.ids(x, y)).centre;
      const int count = ++at(areas, regions.ids(x, y));
      centre.x += ((grid.left(x) + grid.left(x + 1)) / 2.0 - centre.x) / count;
      centre.y += ((grid.top(y) + grid.top(y + 1)) / 2.0 - centre.y) / count;
    }
  }
  return nodes;
}

/// The methods that have superpixels.
template <Method... Ms>
struct WithSuperpixels {
  static bool include(const AnySegmenter& segmenter) {
    return ((segmenter.as<Ms>() != nullptr) || ...);
  }

  static Regions regions(const AnySegmenter& segmenter) {
    Regions found;
    const auto take = [&](const auto* held) {
      if (held != nullptr) {
        found = {held->grid(), superpixels_in(held->prepared()).labels, {}};
      }
    };
    (take(segmenter.as<Ms>()), ...);
    return found;
  }
};

using SuperpixelMethods = WithSuperpixels<Fusion, NcCut, GrabCut>;

}  // namespace

bool has_regions(const AnySegmenter& segmenter) { return SuperpixelMethods::include(segmenter); }

Regions regions_of(const AnySegmenter& segmenter) { return SuperpixelMethods::regions(segmenter); }

Regions forest_of(const Image& image, const Seeds& seeds, const Executor& executor,
                  const Progress& progress) {
  Forest forest;
  NcCut::Options options;
  options.on_forest = [&](const BackgroundForest& state) { forest = state.forest; };
  AnySegmenter segmenter(options, image, executor);
  segmenter.run(seeds, progress);
  Regions regions = regions_of(segmenter);
  regions.forest = nodes_of(forest, regions);
  return regions;
}

}  // namespace strokecut::editor
