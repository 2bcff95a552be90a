#pragma once

#include <vector>

#include "strokecut/core/method.hpp"
#include "strokecut/fitted/scene.hpp"
#include "strokecut/fitted/table.hpp"

namespace strokecut::fitted {

/// A row for each label: the share of each node's pixels that have it in `labels`.
inline Table label_shares(const Scene& scene, const BytePlane& labels, int label_count) {
  Table shares(label_count, scene.mosaic.count());
  for (int node = 0; node < scene.mosaic.count() && !labels.empty(); ++node) {
    const float unit = 1 / scene.mosaic.area(node);
    for (const Span& span : scene.mosaic.spans(node)) {
      const std::uint8_t* row = labels.row(span.y);
      for (int x = span.begin, end = 0; x < span.end; x = end) {
        end = end_of_stretch(row, x, span.end);
        if (row[x] < label_count) {
          shares[row[x]][node] += static_cast<float>(end - x) * unit;
        }
      }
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
    const std::uint8_t* row = seeds.row(y);
    const std::uint8_t* above = seeds.row(larger(y - 1, 0));
    const std::uint8_t* below = seeds.row(smaller(y + 1, seeds.height() - 1));
    for (int begin = 0, end = 0; begin < width; begin = end) {
      end = end_of_stretch(row, begin, width);
      const std::uint8_t label = row[begin];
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

/// A prompt, counted by label and node.
struct SeedCensus {
  Table seeded, drawn, previous, corrected;  ///< As label_shares(); `drawn` has rows 0 and 1.
  std::vector<std::vector<Point>> outlines;

  SeedCensus(const Scene& scene, const Prompt& prompt)
      : seeded(label_shares(scene, prompt.seeds, prompt.label_count)),
        drawn(label_shares(scene, prompt.drawn, 2)),
        previous(label_shares(scene, prompt.previous, prompt.label_count)),
        corrected(label_shares(scene, prompt.corrections, prompt.label_count)),
        outlines(seed_outlines(prompt.seeds, prompt.label_count)) {}
};

}  // namespace strokecut::fitted
