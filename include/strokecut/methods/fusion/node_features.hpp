#pragma once

// What each superpixel looks like, whatever the prompt.

#include <array>
#include <cmath>
#include <numeric>

#include "strokecut/methods/fusion/features.hpp"
#include "strokecut/methods/fusion/scene.hpp"
#include "strokecut/runtime/colour_pack.hpp"

namespace strokecut::detail::fusion {

inline Colour mean_colour(const nn::Matrix& features, int node) {
  return {features[node_feature::lightness][node], features[node_feature::green_red][node],
          features[node_feature::blue_yellow][node]};
}

/// Measures mean colour and texture. The sums are relative to the first pixel, for precision.
inline void describe_surface(const Scene& scene, int node, nn::Matrix& features,
                             simd::Lanes lanes) {
  const std::span<const Span> spans = scene.nodes.spans(node);
  const Size size = scene.lab.size();
  const Colour base = scene.lab(spans.front().begin, spans.front().y);
  const auto sums = simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    Floats l, a, b, l2, chroma2, grain, across, down;  // NOLINT(*-isolate-declaration)
    for (const Span& span : spans) {
      const std::ptrdiff_t row = std::ptrdiff_t{span.y} * size.width;
      const std::ptrdiff_t below = span.y + 1 < size.height ? size.width : 0;
      for (std::ptrdiff_t i = row + span.begin; i < row + span.end; i += simd::pack_size) {
        const std::ptrdiff_t left = row + span.end - i;
        const auto colour = ColourPack<N>::load(scene.lab, i);
        const Floats dl = simd::keep_first(colour.first - base[0], left);
        const Floats da = simd::keep_first(colour.second - base[1], left);
        const Floats db = simd::keep_first(colour.third - base[2], left);
        l += dl;
        a += da;
        b += db;
        l2 += dl * dl;
        chroma2 += da * da + db * db;
        const float* light = &scene.lab.channels[0][i];
        const Floats smooth = Floats::load(&scene.smooth.channels[0][i]);
        grain += simd::keep_first(simd::abs(colour.first - smooth), left);
        across += simd::keep_first(simd::abs(colour.first - Floats::load(light + 1)), left - 1);
        down += simd::keep_first(simd::abs(colour.first - Floats::load(light + below)), left);
      }
    }
    return std::array{l.sum(),       a.sum(),     b.sum(),      l2.sum(),
                      chroma2.sum(), grain.sum(), across.sum(), down.sum()};
  });
  const float share = 1 / scene.nodes.area(node);
  const Colour shift = {sums[0] * share, sums[1] * share, sums[2] * share};
  for (int c = 0; c < 3; ++c) {
    features[node_feature::lightness + c][node] = at(base, c) + at(shift, c);
  }
  features[node_feature::chroma][node] =
      std::sqrt(square(base[1] + shift[1]) + square(base[2] + shift[2]));
  features[node_feature::lightness_variance][node] = 10 * (sums[3] * share - square(shift[0]));
  features[node_feature::chroma_variance][node] =
      30 * (sums[4] * share - square(shift[1]) - square(shift[2]));
  features[node_feature::grain][node] = sums[5] * share;
  features[node_feature::slope_x][node] = sums[6] * share;
  features[node_feature::slope_y][node] = sums[7] * share;
}

inline void describe_place(const Nodes& nodes, int node, nn::Matrix& features) {
  const Size size = nodes.size();
  const std::span<const Span> spans = nodes.spans(node);
  const bool touches = std::any_of(spans.begin(), spans.end(), [&](const Span& span) {
    return span.y == 0 || span.y == size.height - 1 || span.begin == 0 || span.end == size.width;
  });
  int perimeter = 0;
  for (const auto& neighbour : nodes.graph.neighbours(node)) {
    perimeter += at(nodes.graph.edges(), neighbour.edge).length;
  }
  features[node_feature::off_centre_x][node] =
      (2 * nodes.x[node] + 1) / static_cast<float>(size.width) - 1;
  features[node_feature::centre_y][node] =
      (2 * nodes.y[node] + 1) / static_cast<float>(size.height) - 1;
  features[node_feature::on_border][node] = touches ? 1 : 0;
  features[node_feature::mass][node] = nodes.mass[node];
  features[node_feature::perimeter][node] =
      static_cast<float>(perimeter + 1) / std::sqrt(nodes.area(node));
  features[node_feature::side][node] = nodes.side;
}

/// Measures where else in the image each node's colours are found.
inline void describe_colour_layout(const Scene& scene, nn::Matrix& features, simd::Lanes lanes) {
  const Nodes& nodes = scene.nodes;
  nn::Matrix alike(nn::padded(nodes.count()), simd::pack_size);
  for (int node = 0; node < nodes.count(); ++node) {
    alike[node][0] = features[node_feature::off_centre_x][node];
    alike[node][1] = features[node_feature::centre_y][node];
    alike[node][2] = square(alike[node][0]) + square(alike[node][1]);
    alike[node][3] = features[node_feature::on_border][node];
  }
  scene.colours.pool(alike, 0, {.lanes = lanes});
  for (int node = 0; node < nodes.count(); ++node) {
    const float* mean = alike[node];
    features[node_feature::colour_off_centre][node] = mean[2];
    features[node_feature::colour_scatter][node] = mean[2] - square(mean[0]) - square(mean[1]);
    features[node_feature::colour_on_border][node] = mean[3];
    features[node_feature::commonness][node] = scene.colours.commonness(node, lanes);
  }
}

/// A row for each feature, and a column for each node.
inline nn::Matrix node_features(const Scene& scene, const Context& context = {}) {
  const int count = scene.nodes.count();
  nn::Matrix features(node_feature::count, count);
  context.for_ranges(count, nodes_per_task, [&](int begin, int end) {
    for (int node = begin; node < end; ++node) {
      describe_surface(scene, node, features, context.lanes);
      describe_place(scene.nodes, node, features);
    }
  });
  const float chroma =
      std::accumulate(features[node_feature::chroma], features[node_feature::chroma] + count, 0.0F);
  describe_colour_layout(scene, features, context.lanes);
  std::fill_n(features[node_feature::image_chroma], count, chroma / static_cast<float>(count));
  // Left and right mean the same, so that a mirrored image gives a mirrored mask.
  std::for_each_n(features[node_feature::off_centre_x], count, [](float& x) { x = std::abs(x); });
  nn::take_logs(features, node_feature::chroma, 0.002F, context.lanes);
  return features;
}

}  // namespace strokecut::detail::fusion
