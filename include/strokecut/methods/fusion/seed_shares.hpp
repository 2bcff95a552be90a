#pragma once

#include <vector>

#include "strokecut/method.hpp"
#include "strokecut/methods/fusion/scene.hpp"
#include "strokecut/nn/matrix.hpp"

namespace strokecut::detail::fusion {

/// A row for each label: the share of each node's pixels that have it in `labels`. For speed,
/// pixels with the common value `usual` are skipped; if that is a label, it gets the remaining
/// share.
inline nn::Matrix label_shares(const Scene& scene, const BytePlane& labels, int label_count,
                               std::uint8_t usual = unmarked) {
  const int count = scene.nodes.count();
  nn::Matrix shares(label_count, count);
  if (labels.empty()) {
    return shares;
  }
  Buffer<int> pixels(std::ptrdiff_t{label_count} * count);
  for (int y = 0; y < labels.height(); ++y) {
    const std::int32_t* node_at = scene.superpixels.labels.row(y);
    for (const Run run : runs_of(labels.row(y), 0, labels.width())) {
      if (run.value != usual) {
        int* tally = &pixels[std::ptrdiff_t{run.value} * count];
        std::for_each(node_at + run.begin, node_at + run.end, [tally](int node) { ++tally[node]; });
      }
    }
  }
  for (int node = 0; node < count; ++node) {
    float rest = 1;
    for (int label = 0; label < label_count; ++label) {
      shares[label][node] =
          static_cast<float>(pixels[label * count + node]) / scene.nodes.area(node);
      rest -= shares[label][node];
    }
    if (usual < label_count) {
      shares[usual][node] = rest;
    }
  }
  return shares;
}

/// For each label, the pixels on the outline of its seeds, in reading order. The nearest seed to an
/// unmarked pixel is one of them.
inline std::vector<std::vector<Point>> seed_outlines(const BytePlane& seeds, int label_count) {
  std::vector<std::vector<Point>> outlines(static_cast<std::size_t>(label_count));
  const int width = seeds.width();
  for (int y = 0; y < seeds.height(); ++y) {
    const std::uint8_t* above = seeds.row(larger(y - 1, 0));
    const std::uint8_t* below = seeds.row(smaller(y + 1, seeds.height() - 1));
    for (const auto [begin, end, label] : runs_of(seeds.row(y), 0, width)) {
      for (int x = begin; label != unmarked && x < end;) {
        const bool at_end = (x == begin && x > 0) || (x == end - 1 && end < width);
        if (at_end || above[x] != label || below[x] != label) {
          outlines[label].push_back({x++, y});
        } else {  // Skip the inside.
          x = larger(x + 1,
                     smaller(end_of_stretch(above, x, end - 1), end_of_stretch(below, x, end - 1)));
        }
      }
    }
  }
  return outlines;
}

/// The label_shares() of each of a prompt's planes, and the outlines of its seeds.
struct SeedShares {
  nn::Matrix seeded, drawn, previous, corrected;  ///< Row 1 of `drawn` is the drawn share.
  std::vector<std::vector<Point>> outlines;

  SeedShares(const Scene& scene, const Prompt& prompt)
      : seeded(label_shares(scene, prompt.seeds, prompt.label_count)),
        drawn(label_shares(scene, prompt.drawn, 2, 0)),
        previous(label_shares(scene, prompt.previous, prompt.label_count, 0)),
        corrected(label_shares(scene, prompt.corrections, prompt.label_count)),
        outlines(seed_outlines(prompt.seeds, prompt.label_count)) {}
};

}  // namespace strokecut::detail::fusion
