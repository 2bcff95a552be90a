#pragma once

// The cells that the first colour models are fitted to.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "strokecut/methods/cut/colour_models.hpp"

namespace strokecut::detail {

/// Gives each unmarked cell the label that it prefers.
inline BytePlane preferred_labels(BytePlane marks, const Plane<float>& preference) {
  std::transform(marks.begin(), marks.end(), preference.begin(), marks.begin(),
                 [](std::uint8_t mark, float wish) {
                   return mark == unmarked ? static_cast<std::uint8_t>(wish > 0) : mark;
                 });
  return marks;
}

inline bool needs_border(const Prompt& prompt) {
  return prompt.border_is_hint || !has_label(prompt.seeds, 0);
}

/// The seeds, and the border if the background needs it. The object may touch it, so cells are left
/// out that look more like the object's seeds, or else the middle, than like the border.
inline BytePlane seeds_and_border(const ColourPlanes& colours, const Prompt& prompt,
                                  const CutOptions& options, const Context& context) {
  BytePlane marks = prompt.seeds;
  if (!needs_border(prompt)) {
    return marks;
  }
  const auto [width, height] = marks.size();
  mark_border(marks);
  BytePlane samples = marks;
  if (!has_label(samples, 1)) {
    fill_unmarked(samples,
                  Rect::from_edges(width / 4, height / 4, width - width / 4, height - height / 4),
                  1);
  }
  ColourModels models;
  models.fit(colours, samples, options, context);
  Plane<float> preference(marks.size());
  models.add_preference(colours, options.colour_limit, preference, context);
  constexpr float clearly = 1;
  BytePlane likely = marks;
  for (std::ptrdiff_t i = 0; i < marks.area(); ++i) {
    likely[i] = preference[i] > clearly ? prompt.seeds[i] : marks[i];
  }
  return has_label(likely, 0) ? likely : marks;
}

}  // namespace strokecut::detail
