#pragma once

// Background strokes within a region. One that lies on something of the object's colours would only
// cut a hole its own size, so the cut leaves such strokes free, and they correct it afterwards.

#include <algorithm>
#include <cstddef>
#include <utility>

#include "strokecut/diffusion/islands.hpp"
#include "strokecut/methods/cut/correct_locally.hpp"

namespace strokecut::detail {

/// The seeds of a prompt that has a region, less the background's strokes within it.
inline BytePlane without_background_strokes(const Prompt& prompt) {
  BytePlane seeds = prompt.seeds;
  const Rect box = prompt.drawn.empty() ? Rect() : *prompt.region;
  for (int y = box.y; y < box.bottom(); ++y) {
    for (int x = box.x; x < box.right(); ++x) {
      seeds(x, y) = seeds(x, y) == 0 && prompt.drawn(x, y) != 0 ? unmarked : seeds(x, y);
    }
  }
  return seeds;
}

/// The pieces of the object that have a background correction well inside, and no seed of their
/// own. None if they are far larger than the pieces with a seed, which are then only details.
inline Spans rejected_pieces(const Prompt& prompt, const Context& context) {
  constexpr float well_inside = 3;
  const Plane<float> depths = depths_outside(prompt.previous, 0, context);
  BytePlane rejections(prompt.size());
  for (std::ptrdiff_t i = 0; i < depths.area(); ++i) {
    rejections[i] = prompt.corrections[i] == 0 && depths[i] >= well_inside ? 1 : 0;
  }
  const Spans unseeded = unseeded_islands(prompt.previous, prompt.seeds, 1);
  const Spans rejected = without(unseeded, unseeded_islands(prompt.previous, rejections, 1));
  const auto seeded_area =
      std::count(prompt.previous.begin(), prompt.previous.end(), 1) - area_of(unseeded);
  return area_of(rejected) <= 3 * seeded_area ? rejected : Spans();
}

/// Corrects `labels` where they contradict the background's seeds.
inline BytePlane trim_by_strokes(CutImage& image, const Prompt& given, BytePlane labels,
                                 const Context& context) {
  BytePlane corrections(labels.size());
  for (std::ptrdiff_t i = 0; i < labels.area(); ++i) {
    corrections[i] = given.seeds[i] == 0 && labels[i] == 1 ? 0 : unmarked;
  }
  if (!has_label(corrections, 0)) {
    return labels;
  }
  Prompt prompt = given;
  prompt.previous = std::move(labels);
  prompt.corrections = std::move(corrections);
  for (const Span& span : rejected_pieces(prompt, context)) {
    std::fill_n(&prompt.previous(span.begin, span.y), span.end - span.begin, 0);
    std::fill_n(&prompt.corrections(span.begin, span.y), span.end - span.begin, unmarked);
  }
  return correct_locally(image, prompt, context).labels;
}

}  // namespace strokecut::detail
