#pragma once

// What tells two adjacent superpixels apart. Every feature is symmetric in the two.

#include <algorithm>
#include <array>
#include <cmath>

#include "strokecut/methods/fusion/features.hpp"
#include "strokecut/methods/fusion/node_features.hpp"
#include "strokecut/methods/fusion/scene.hpp"

namespace strokecut::detail::fusion {

/// Collects pairs of pixels from both sides of the borders, to measure their colour steps in packs.
class BorderMeter {
 public:
  BorderMeter(const Scene& scene, nn::Matrix& features, simd::Lanes lanes)
      : scene_(scene),
        features_(features),
        lanes_(lanes),
        differences_(9, capacity),
        edges_(capacity) {
    std::fill_n(features[edge_feature::least_soft_step], features.columns(), 1e9F);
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
    features_[edge_feature::upright][edge] += static_cast<float>(step.x);
    edges_[used_] = edge;
    if (++used_ == capacity) {
      flush();
    }
  }

  void flush() {
    simd::dispatch(lanes_, [rows = differences_.view()]<int N>() STROKECUT_KERNEL {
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
    const nn::View sums = features_.view();
    const nn::View steps = differences_.view();
    for (int i = 0; i < used_; ++i) {
      const int edge = edges_[i];
      const float soft = steps[3][i];
      sums[edge_feature::sharp_step][edge] += steps[0][i];
      sums[edge_feature::soft_step][edge] += soft;
      sums[edge_feature::soft_hue_step][edge] += steps[4][i];
      sums[edge_feature::wide_step][edge] += steps[6][i];
      sums[edge_feature::least_soft_step][edge] =
          smaller(sums[edge_feature::least_soft_step][edge], soft);
      sums[edge_feature::most_soft_step][edge] =
          larger(sums[edge_feature::most_soft_step][edge], soft);
    }
    used_ = 0;
  }

 private:
  static constexpr int capacity = 240;

  const Scene& scene_;
  nn::Matrix& features_;
  simd::Lanes lanes_;
  nn::Matrix differences_;
  Buffer<int> edges_;
  int used_ = 0;
};

/// Sums the colour steps along each border.
inline void measure_borders(const Scene& scene, nn::Matrix& features, simd::Lanes lanes) {
  const Plane<std::int32_t>& node_at = scene.superpixels.labels;
  BorderMeter meter(scene, features, lanes);
  Buffer<int> edge_to(scene.nodes.count());
  const float largest = *std::max_element(scene.nodes.mass.begin(), scene.nodes.mass.end());
  Buffer<Point> lower_border(static_cast<int>(largest * square(scene.nodes.side)) + 2);
  for (int node = 0; node < scene.nodes.count(); ++node) {
    for (const auto& neighbour : scene.nodes.graph.neighbours(node)) {
      edge_to[neighbour.region] = neighbour.edge;
    }
    int found = 0;
    for (const Span& span : scene.nodes.spans(node)) {
      if (span.end < node_at.width()) {
        meter.add(edge_to[node_at(span.end, span.y)], {span.end - 1, span.y}, {1, 0});
      }
      const std::int32_t* below = node_at.row(smaller(span.y + 1, node_at.height() - 1));
      // Every pixel is written, but only border pixels are kept: a branch would be mispredicted.
      for (int x = span.begin; x < span.end; ++x) {
        lower_border[found] = {x, span.y};
        found += static_cast<int>(below[x] != node);
      }
    }
    for (int i = 0; i < found; ++i) {
      meter.add(edge_to[node_at(lower_border[i].x, lower_border[i].y + 1)], lower_border[i],
                {0, 1});
    }
  }
  meter.flush();
}

inline void compare_nodes(const nn::Matrix& nodes, const RegionGraph::Edge& pair, int edge,
                          nn::Matrix& features) {
  const auto mean = [&](int feature) {
    return (nodes[feature][pair.first] + nodes[feature][pair.second]) / 2;
  };
  const auto gap = [&](int feature) {
    return std::abs(nodes[feature][pair.first] - nodes[feature][pair.second]);
  };
  features[edge_feature::lightness][edge] = mean(node_feature::lightness);
  features[edge_feature::chroma][edge] = mean(node_feature::chroma);
  features[edge_feature::grain][edge] = mean(node_feature::grain);
  features[edge_feature::variance][edge] = mean(node_feature::lightness_variance);
  features[edge_feature::on_border][edge] = mean(node_feature::on_border);
  features[edge_feature::grain_gap][edge] = gap(node_feature::grain);
  features[edge_feature::variance_gap][edge] = gap(node_feature::lightness_variance);
  features[edge_feature::chroma_gap][edge] = gap(node_feature::chroma);
  features[edge_feature::commonness_gap][edge] = gap(node_feature::commonness);
  features[edge_feature::scatter_gap][edge] = gap(node_feature::colour_off_centre);
  features[edge_feature::lightness_step][edge] = gap(node_feature::lightness);
  features[edge_feature::hue_step][edge] =
      std::sqrt(square(gap(node_feature::green_red)) + square(gap(node_feature::blue_yellow)));
}

/// A row for each feature, and a column for each edge of the scene's graph.
inline nn::Matrix edge_features(const Scene& scene, const nn::Matrix& node_features,
                                const Context& context = {}) {
  const auto& edges = scene.nodes.graph.edges();
  nn::Matrix features(edge_feature::count, count_of(edges));
  measure_borders(scene, features, context.lanes);

  struct Mean {
    float sum = 0;
    float weight = 0;
  };
  Buffer<Mean> surround(scene.nodes.count());
  Mean image;
  for (int edge = 0; edge < count_of(edges); ++edge) {
    for (Mean* mean :
         {&surround[at(edges, edge).first], &surround[at(edges, edge).second], &image}) {
      mean->sum += features[edge_feature::soft_step][edge];
      mean->weight += static_cast<float>(at(edges, edge).length);
    }
  }

  const auto finish = [&](int edge) {
    const RegionGraph::Edge& pair = at(edges, edge);
    const auto length = static_cast<float>(pair.length);
    for (const int summed :
         {edge_feature::upright, edge_feature::sharp_step, edge_feature::soft_step,
          edge_feature::soft_hue_step, edge_feature::wide_step}) {
      features[summed][edge] *= 1 / length;
    }
    compare_nodes(node_features, pair, edge, features);
    const float first = surround[pair.first].sum / surround[pair.first].weight;
    const float second = surround[pair.second].sum / surround[pair.second].weight;
    features[edge_feature::length][edge] = length / scene.nodes.side;
    features[edge_feature::histogram_gap][edge] =
        scene.colours.gap(pair.first, pair.second, context.lanes) / 8;
    features[edge_feature::calmer_surround][edge] = smaller(first, second);
    features[edge_feature::busier_surround][edge] = larger(first, second);
    features[edge_feature::image_step][edge] = image.sum / image.weight;
  };
  context.for_ranges(count_of(edges), edges_per_task, [&](int begin, int end) {
    for (int edge = begin; edge < end; ++edge) {
      finish(edge);
    }
  });
  nn::take_logs(features, edge_feature::length, 0.004F, context.lanes);
  return features;
}

}  // namespace strokecut::detail::fusion
