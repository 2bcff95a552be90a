// The blocks that work alone.

#include <nanobind/stl/optional.h>

#include "conversions.hpp"
#include "module.hpp"
#include "strokecut/image/lab.hpp"
#include "strokecut/image/read_colours.hpp"
#include "strokecut/image/resize.hpp"
#include "strokecut/image/survey.hpp"
#include "strokecut/maxflow/graph_cut.hpp"
#include "strokecut/maxflow/grid_cut.hpp"
#include "strokecut/superpixel/slic.hpp"
#include "unlocked.hpp"

namespace strokecut::python {
namespace {

Output<std::int32_t> superpixels_of(const Image& image, int count, std::optional<float> compactness,
                                    int iterations, int threads) {
  const auto divide = [&](const Context& context) {
    check_finite(image, context);
    const Rect all = Rect::of(image.size());
    const ColourPlanes lab =
        to_lab(read_colours(image, all, robust_range(image, all), context), context);
    return slic(lab, {count, compactness, iterations}, context).labels;
  };
  return array_of(without_gil(divide, threads));
}

Output<std::uint8_t> cut_graph(const Input<std::int32_t, 2>& ends, const Input<float, 2>& weights,
                               const Input<float, 1>& unary, const Input<std::uint8_t, 1>& fixed) {
  require(ends.shape(1) == 2 && weights.shape(1) == 2 && ends.shape(0) == weights.shape(0),
          "a cut needs two nodes, and one weight or two, for each edge");
  std::vector<CutEdge> edges(ends.shape(0));
  for (std::size_t i = 0; i < edges.size(); ++i) {
    edges[i] = {ends(i, 0), ends(i, 1), weights(i, 0), weights(i, 1)};
  }
  std::vector<std::uint8_t> labels = without_gil([&](const Context& context) {
    return GraphCut().solve(edges, {unary.data(), unary.size()}, {fixed.data(), fixed.size()},
                            context);
  });
  std::uint8_t* first = labels.data();
  return array_of(first, {unary.size()}, std::move(labels));
}

Output<std::uint8_t> cut_grid(const Input<float, 3>& weights, const Input<float, 2>& unary,
                              const Input<std::uint8_t, 2>& fixed) {
  const Size size = size_of(weights, 1);
  return array_of(without_gil([&](const Context& context) {
    GridEdges edges;
    for (std::size_t d = 0; d < weights.shape(0); ++d) {
      edges.along.emplace_back(PlaneView<const float>(&weights(d, 0, 0), size));
    }
    return GridCut().solve(edges, plane_of(unary), plane_of(fixed), context);
  }));
}

}  // namespace
}  // namespace strokecut::python

void bind_blocks(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;

  module.def("slic", superpixels_of);
  module.def("graph_cut", cut_graph);
  module.def("grid_cut", cut_grid);
  module.def("resized", [](const Input<float, 2>& plane, int width, int height) {
    return array_of(without_gil([&](const Context&) {
      return resized(plane_of(plane), {width, height});
    }));
  });
}
