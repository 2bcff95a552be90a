#pragma once

// What tells two adjacent superpixels apart. Every cue is symmetric in the two.

#include <algorithm>
#include <array>
#include <cmath>

#include "strokecut/methods/fusion/node_cues.hpp"
#include "strokecut/methods/fusion/scene.hpp"
#include "strokecut/nn/table.hpp"

namespace strokecut::fitted {

/// Rows of the table of edge cues. Those from `length` on are logarithms.
namespace edge_cue {
enum : int {
  upright,  // The share of the border that runs up and down.
  lightness,
  chroma,
  grain,
  variance,
  on_border,  // Means of the two nodes' cues.
  grain_gap,
  variance_gap,
  chroma_gap,
  commonness_gap,
  scatter_gap,
  length,
  lightness_step,
  hue_step,
  histogram_gap,
  sharp_step,  // Across the border: between adjacent pixels,
  soft_step,
  soft_hue_step,
  least_soft_step,
  most_soft_step,  // three apart in the blurred picture,
  wide_step,       // and seven apart.
  calmer_surround,
  busier_surround,  // The mean soft step round each of the two nodes,
  picture_step,     // and over the picture.
  count
};
}  // namespace edge_cue

namespace detail {

/// Pairs of pixels on either side of a border, gathered so that their steps are measured in packs.
class BorderMeter {
 public:
  BorderMeter(const Scene& scene, Table& cues, simd::Lanes lanes)
      : scene_(scene), cues_(cues), lanes_(lanes), differences_(9, capacity), edges_(capacity) {
    std::fill_n(cues[edge_cue::least_soft_step], cues.columns(), 1e9F);
  }

  /// The border of `edge` passes between `pixel` and `pixel + step`.
  void add(int edge, Point pixel, Point step) {
    const Size size = scene_.lab.size();
    const std::ptrdiff_t stride = step.x != 0 ? 1 : size.width;
    const int before = step.x != 0 ? pixel.x : pixel.y;
    const int after = (step.x != 0 ? size.width : size.height) - 2 - before;
    const std::ptrdiff_t index = std::ptrdiff_t{pixel.y} * size.width + pixel.x;
    const auto record = [&](int first_row, const ColourPlanes& colours, int reach) {
      const Colour a = colours[index - smaller(reach, before) * stride];
      const Colour b = colours[index + (1 + smaller(reach, after)) * stride];
      differences_[first_row][used_] = a[0] - b[0];
      differences_[first_row + 1][used_] = a[1] - b[1];
      differences_[first_row + 2][used_] = a[2] - b[2];
    };
    record(0, scene_.lab, 0);
    record(3, scene_.smooth, 1);
    record(6, scene_.smooth, 3);
    cues_[edge_cue::upright][edge] += static_cast<float>(step.x);
    edges_[used_] = edge;
    if (++used_ == capacity) {
      flush();
    }
  }

  void flush() {
    simd::dispatch(lanes_, [rows = differences_.write()]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int i = 0; i < capacity; i += simd::pack_size) {
        for (int row = 0; row < 9; row += 3) {
          const Floats hue =
              square(Floats::load(rows[row + 1] + i)) + square(Floats::load(rows[row + 2] + i));
          simd::sqrt(hue + square(Floats::load(rows[row] + i))).store(rows[row] + i);
          simd::sqrt(hue).store(rows[row + 1] + i);
        }
      }
    });
    const Rows sums = cues_.write();
    const Rows steps = differences_.write();
    for (int i = 0; i < used_; ++i) {
      const int edge = edges_[i];
      const float soft = steps[3][i];
      sums[edge_cue::sharp_step][edge] += steps[0][i];
      sums[edge_cue::soft_step][edge] += soft;
      sums[edge_cue::soft_hue_step][edge] += steps[4][i];
      sums[edge_cue::wide_step][edge] += steps[6][i];
      sums[edge_cue::least_soft_step][edge] = smaller(sums[edge_cue::least_soft_step][edge], soft);
      sums[edge_cue::most_soft_step][edge] = larger(sums[edge_cue::most_soft_step][edge], soft);
    }
    used_ = 0;
  }

 private:
  static constexpr int capacity = 240;

  const Scene& scene_;
  Table& cues_;
  simd::Lanes lanes_;
  Table differences_;
  Buffer<int> edges_;
  int used_ = 0;
};

/// Sums the colour steps along each border.
inline void measure_borders(const Scene& scene, Table& cues, simd::Lanes lanes) {
  const Plane<std::int32_t>& nodes = scene.superpixels.labels;
  BorderMeter meter(scene, cues, lanes);
  Buffer<int> edge_to(scene.mosaic.count());
  const float largest = *std::max_element(scene.mosaic.mass.begin(), scene.mosaic.mass.end());
  Buffer<Point> floor(static_cast<int>(largest * square(scene.mosaic.side)) +
                      2);  // A node's lower border.
  for (int node = 0; node < scene.mosaic.count(); ++node) {
    for (const auto& neighbour : scene.mosaic.graph.neighbours(node)) {
      edge_to[neighbour.region] = neighbour.edge;
    }
    int floor_count = 0;
    for (const Span& span : scene.mosaic.spans(node)) {
      if (span.end < nodes.width()) {
        meter.add(edge_to[nodes(span.end, span.y)], {span.end - 1, span.y}, {1, 0});
      }
      const std::int32_t* below = nodes.row(smaller(span.y + 1, nodes.height() - 1));
      for (int x = span.begin; x < span.end; ++x) {  // No branch to mispredict.
        floor[floor_count] = {x, span.y};
        floor_count += static_cast<int>(below[x] != node);
      }
    }
    for (int i = 0; i < floor_count; ++i) {
      meter.add(edge_to[nodes(floor[i].x, floor[i].y + 1)], floor[i], {0, 1});
    }
  }
  meter.flush();
}

inline void compare_nodes(const Table& nodes, const RegionGraph::Edge& pair, int edge,
                          Table& cues) {
  const auto mean = [&](int cue) { return (nodes[cue][pair.first] + nodes[cue][pair.second]) / 2; };
  const auto gap = [&](int cue) {
    return std::abs(nodes[cue][pair.first] - nodes[cue][pair.second]);
  };
  cues[edge_cue::lightness][edge] = mean(node_cue::lightness);
  cues[edge_cue::chroma][edge] = mean(node_cue::chroma);
  cues[edge_cue::grain][edge] = mean(node_cue::grain);
  cues[edge_cue::variance][edge] = mean(node_cue::lightness_variance);
  cues[edge_cue::on_border][edge] = mean(node_cue::on_border);
  cues[edge_cue::grain_gap][edge] = gap(node_cue::grain);
  cues[edge_cue::variance_gap][edge] = gap(node_cue::lightness_variance);
  cues[edge_cue::chroma_gap][edge] = gap(node_cue::chroma);
  cues[edge_cue::commonness_gap][edge] = gap(node_cue::commonness);
  cues[edge_cue::scatter_gap][edge] = gap(node_cue::colour_off_centre);
  cues[edge_cue::lightness_step][edge] = gap(node_cue::lightness);
  cues[edge_cue::hue_step][edge] =
      std::sqrt(square(gap(node_cue::green_red)) + square(gap(node_cue::blue_yellow)));
}

}  // namespace detail

/// A row for each cue, and a column for each edge of the scene's graph.
inline Table edge_cues(const Scene& scene, const Table& node_cues, const Context& context = {}) {
  const auto& edges = scene.mosaic.graph.edges();
  Table cues(edge_cue::count, count_of(edges));
  detail::measure_borders(scene, cues, context.lanes);

  struct Mean {
    float sum = 0;
    float weight = 0;
  };
  Buffer<Mean> surround(scene.mosaic.count());
  Mean picture;
  for (int edge = 0; edge < count_of(edges); ++edge) {
    for (Mean* mean :
         {&surround[at(edges, edge).first], &surround[at(edges, edge).second], &picture}) {
      mean->sum += cues[edge_cue::soft_step][edge];
      mean->weight += static_cast<float>(at(edges, edge).length);
    }
  }

  const auto finish = [&](int edge) {
    const RegionGraph::Edge& pair = at(edges, edge);
    const auto length = static_cast<float>(pair.length);
    for (const int summed : {edge_cue::upright, edge_cue::sharp_step, edge_cue::soft_step,
                             edge_cue::soft_hue_step, edge_cue::wide_step}) {
      cues[summed][edge] *= 1 / length;
    }
    detail::compare_nodes(node_cues, pair, edge, cues);
    const float first = surround[pair.first].sum / surround[pair.first].weight;
    const float second = surround[pair.second].sum / surround[pair.second].weight;
    cues[edge_cue::length][edge] = length / scene.mosaic.side;
    cues[edge_cue::histogram_gap][edge] =
        scene.colours.gap(pair.first, pair.second, context.lanes) / 8;
    cues[edge_cue::calmer_surround][edge] = smaller(first, second);
    cues[edge_cue::busier_surround][edge] = larger(first, second);
    cues[edge_cue::picture_step][edge] = picture.sum / picture.weight;
  };
  context.for_ranges(count_of(edges), edges_per_task, [&](int begin, int end) {
    for (int edge = begin; edge < end; ++edge) {
      finish(edge);
    }
  });
  cues.take_logs(edge_cue::length, edge_cue::count - 1, 0.004F, context.lanes);
  return cues;
}

}  // namespace strokecut::fitted
