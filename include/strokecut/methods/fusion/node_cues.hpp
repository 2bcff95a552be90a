#pragma once

// What each superpixel looks like, whatever the prompt.

#include <array>
#include <cmath>
#include <numeric>

#include "strokecut/methods/fusion/scene.hpp"
#include "strokecut/nn/table.hpp"
#include "strokecut/runtime/colour_pack.hpp"

namespace strokecut::fitted {

/// Rows of the table of node cues. Those from `chroma` on are logarithms.
namespace node_cue {
enum : int {
  lightness,
  green_red,
  blue_yellow,
  off_centre_x,
  centre_y,
  on_border,
  colour_off_centre,  // How far from the middle the node's colours are found,
  colour_scatter,     // how widely,
  chroma,
  colour_on_border,  // how much on the border,
  commonness,        // and how often.
  lightness_variance,
  chroma_variance,
  grain,  // What the blur takes away.
  slope_x,
  slope_y,
  mass,
  perimeter,
  side,
  picture_chroma,
  count
};
}  // namespace node_cue

inline Colour mean_colour(const Table& cues, int node) {
  return {cues[node_cue::lightness][node], cues[node_cue::green_red][node],
          cues[node_cue::blue_yellow][node]};
}

namespace detail {

/// Mean colour and texture. Texture is summed round the first pixel's colour, for precision.
inline void describe_surface(const Scene& scene, int node, Table& cues, simd::Lanes lanes) {
  const std::span<const Span> spans = scene.mosaic.spans(node);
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
  const float share = 1 / scene.mosaic.area(node);
  const Colour shift = {sums[0] * share, sums[1] * share, sums[2] * share};
  for (int c = 0; c < 3; ++c) {
    cues[node_cue::lightness + c][node] = at(base, c) + at(shift, c);
  }
  cues[node_cue::chroma][node] = std::sqrt(square(base[1] + shift[1]) + square(base[2] + shift[2]));
  cues[node_cue::lightness_variance][node] = 10 * (sums[3] * share - square(shift[0]));
  cues[node_cue::chroma_variance][node] =
      30 * (sums[4] * share - square(shift[1]) - square(shift[2]));
  cues[node_cue::grain][node] = sums[5] * share;
  cues[node_cue::slope_x][node] = sums[6] * share;
  cues[node_cue::slope_y][node] = sums[7] * share;
}

inline void describe_place(const Mosaic& mosaic, int node, Table& cues) {
  const Size size = mosaic.size();
  const std::span<const Span> spans = mosaic.spans(node);
  const bool touches = std::any_of(spans.begin(), spans.end(), [&](const Span& span) {
    return span.y == 0 || span.y == size.height - 1 || span.begin == 0 || span.end == size.width;
  });
  int perimeter = 0;
  for (const auto& neighbour : mosaic.graph.neighbours(node)) {
    perimeter += at(mosaic.graph.edges(), neighbour.edge).length;
  }
  cues[node_cue::off_centre_x][node] =
      (2 * mosaic.x[node] + 1) / static_cast<float>(size.width) - 1;
  cues[node_cue::centre_y][node] = (2 * mosaic.y[node] + 1) / static_cast<float>(size.height) - 1;
  cues[node_cue::on_border][node] = touches ? 1 : 0;
  cues[node_cue::mass][node] = mosaic.mass[node];
  cues[node_cue::perimeter][node] =
      static_cast<float>(perimeter + 1) / std::sqrt(mosaic.area(node));
  cues[node_cue::side][node] = mosaic.side;
}

/// Where else in the picture each node's colours are found.
inline void describe_colour_layout(const Scene& scene, Table& cues, simd::Lanes lanes) {
  const Mosaic& mosaic = scene.mosaic;
  Table alike(padded(mosaic.count()), simd::pack_size);
  for (int node = 0; node < mosaic.count(); ++node) {
    alike[node][0] = cues[node_cue::off_centre_x][node];
    alike[node][1] = cues[node_cue::centre_y][node];
    alike[node][2] = square(alike[node][0]) + square(alike[node][1]);
    alike[node][3] = cues[node_cue::on_border][node];
  }
  scene.colours.spread(alike.read(), alike.write(), 0, lanes);
  for (int node = 0; node < mosaic.count(); ++node) {
    const float* mean = alike[node];
    cues[node_cue::colour_off_centre][node] = mean[2];
    cues[node_cue::colour_scatter][node] = mean[2] - square(mean[0]) - square(mean[1]);
    cues[node_cue::colour_on_border][node] = mean[3];
    cues[node_cue::commonness][node] = scene.colours.commonness(node, lanes);
  }
}

}  // namespace detail

/// A row for each cue, and a column for each node.
inline Table node_cues(const Scene& scene, const Context& context = {}) {
  const int count = scene.mosaic.count();
  Table cues(node_cue::count, count);
  context.for_ranges(count, nodes_per_task, [&](int begin, int end) {
    for (int node = begin; node < end; ++node) {
      detail::describe_surface(scene, node, cues, context.lanes);
      detail::describe_place(scene.mosaic, node, cues);
    }
  });
  const float chroma =
      std::accumulate(cues[node_cue::chroma], cues[node_cue::chroma] + count, 0.0F);
  detail::describe_colour_layout(scene, cues, context.lanes);
  std::fill_n(cues[node_cue::picture_chroma], count, chroma / static_cast<float>(count));
  // Left and right mean the same, so that a mirrored picture gives a mirrored mask.
  std::for_each_n(cues[node_cue::off_centre_x], count, [](float& x) { x = std::abs(x); });
  cues.take_logs(node_cue::chroma, node_cue::count - 1, 0.002F, context.lanes);
  return cues;
}

}  // namespace strokecut::fitted
