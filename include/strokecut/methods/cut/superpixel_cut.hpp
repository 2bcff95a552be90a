#pragma once

// The coarse level of the cut: each superpixel takes one label. Its answer also tells the fine
// level which pixels need not be cut again.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "strokecut/maxflow/graph_cut.hpp"
#include "strokecut/methods/cut/pixel_graph.hpp"
#include "strokecut/superpixel/region_statistics.hpp"

namespace strokecut::detail {

/// How many pixels of each superpixel have `label`.
inline Buffer<int> count_in_regions(const Superpixels& regions, const BytePlane& labels,
                                    std::uint8_t label) {
  return sum_over_regions<int>(regions, [=, in = labels.data()](std::ptrdiff_t i) {
    return static_cast<int>(in[i] == label);
  });
}

/// How many pixels of each superpixel are marked with each label.
struct RegionMarks {
  Buffer<int> background;
  Buffer<int> object;

  static RegionMarks count(const Superpixels& regions, const BytePlane& marks) {
    return {count_in_regions(regions, marks, 0),
            has_label(marks, 1) ? count_in_regions(regions, marks, 1) : Buffer<int>(regions.count)};
  }
};

/// A label for each superpixel.
using RegionLabels = std::vector<std::uint8_t>;

/// Minimises pixel_graph()'s energy over whole superpixels. One with an object mark is object, and
/// one that is wholly marked as background is that.
inline RegionLabels cut_superpixels(const CutImage& image, const Plane<float>& pixel_terms,
                                    const RegionTerms& terms, const BytePlane& seeds,
                                    const RegionMarks& marks, GraphCut& solver,
                                    const Context& context) {
  // A superpixel can straddle the region's edge, so a background seed in it is only a strong term.
  constexpr float seed_term = -14;
  auto unary = sum_over_regions<float>(
      image.superpixels, [seed = seeds.data(), term = pixel_terms.data()](std::ptrdiff_t i) {
        return seed[i] == 0 ? seed_term : term[i];
      });
  Buffer<std::uint8_t> fixed(unary.size(), unmarked);
  for (int r = 0; r < image.superpixels.count; ++r) {
    unary[r] += at(terms.unary, r) * static_cast<float>(image.areas[r]);
    if (marks.object[r] > 0 || marks.background[r] == image.areas[r]) {
      fixed[r] = static_cast<std::uint8_t>(marks.object[r] > 0);
    }
  }
  constexpr float pairs_per_length = 3;  // One straight and two diagonal.
  std::vector<CutEdge> edges(terms.links.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto [first, second, length] = image.graph.edges()[i];
    const float links = terms.links[i] * pairs_per_length * static_cast<float>(length);
    edges[i] = {first, second, image.border_contrast[i] + links};
  }
  return solver.solve(edges, unary, fixed, context);
}

/// Gives each pixel that is not a seed the label of its superpixel.
inline BytePlane pixel_labels(const Superpixels& regions, const RegionLabels& coarse,
                              BytePlane seeds) {
  std::transform(seeds.begin(), seeds.end(), regions.labels.begin(), seeds.begin(),
                 [labels = coarse.data()](std::uint8_t seed, std::int32_t region) {
                   const std::uint8_t label = labels[region];
                   return seed == unmarked ? label : seed;
                 });
  return seeds;
}

/// Fixes the pixels whose unary term agrees well enough with their superpixel's label. That leaves
/// free a band round the boundary, and the thin parts and holes that the superpixels missed.
inline void fix_settled_pixels(const CutImage& image, const RegionLabels& coarse, CutGraph& graph) {
  constexpr float least_inside = -1;
  constexpr float least_near_boundary = 5;
  Buffer<float> least_agreement(image.superpixels.count, least_inside);
  for (const RegionGraph::Edge& edge : image.graph.edges()) {
    if (at(coarse, edge.first) != at(coarse, edge.second)) {
      least_agreement[edge.first] = least_agreement[edge.second] = least_near_boundary;
    }
  }
  for (std::ptrdiff_t i = 0; i < graph.fixed.area(); ++i) {
    const int region = image.superpixels.labels[i];
    const std::uint8_t label = at(coarse, region);
    const bool agrees =
        graph.unary[i] * static_cast<float>(2 * label - 1) > least_agreement[region];
    graph.fixed[i] = graph.fixed[i] == unmarked && agrees ? label : graph.fixed[i];
  }
}

}  // namespace strokecut::detail
