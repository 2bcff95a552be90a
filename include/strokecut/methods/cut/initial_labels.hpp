#pragma once

// From a prompt to the labels that the first colour models are fitted to.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "strokecut/methods/cut/colour_models.hpp"
#include "strokecut/methods/cut/cut_image.hpp"
#include "strokecut/methods/cut/place_prior.hpp"

namespace strokecut::detail {

/// Gives each unmarked pixel the label that its unary term favours.
inline BytePlane favoured_labels(BytePlane marks, const Plane<float>& unary) {
  std::transform(marks.begin(), marks.end(), unary.begin(), marks.begin(),
                 [](std::uint8_t mark, float term) {
                   return mark == unmarked ? static_cast<std::uint8_t>(term > 0) : mark;
                 });
  return marks;
}

/// `bias` plus the colour term of models that are fitted to `marks`.
inline Plane<float> colour_term(const ColourPlanes& colours, const BytePlane& marks, float bias,
                                const CutOptions& options, const Context& context) {
  ColourModels models;
  models.fit(colours, marks, options, context);
  Plane<float> term(marks.size(), bias);
  models.add_unary(colours, options.colour_limit, term, context);
  return term;
}

inline bool needs_border(const Prompt& prompt) {
  return prompt.border_is_hint || !has_label(prompt.seeds, 0);
}

/// The seeds, and the border if the background needs it. The object may touch the border, so pixels
/// are left out that look more like the object's seeds, or else like the middle of the image.
inline BytePlane seeds_and_border(const ColourPlanes& colours, const Prompt& prompt,
                                  const CutOptions& options, const Context& context) {
  BytePlane marks = prompt.seeds;
  if (!needs_border(prompt)) {
    return marks;
  }
  mark_border(marks);
  BytePlane samples = marks;
  if (!has_label(samples, 1)) {
    const auto [width, height] = marks.size();
    fill_unmarked(samples,
                  Rect::from_edges(width / 4, height / 4, width - width / 4, height - height / 4),
                  1);
  }
  const Plane<float> term = colour_term(colours, samples, 0, options, context);
  constexpr float clearly = 1;
  BytePlane likely = marks;
  for (std::ptrdiff_t i = 0; i < marks.area(); ++i) {
    likely[i] = term[i] > clearly ? prompt.seeds[i] : marks[i];
  }
  return has_label(likely, 0) ? likely : marks;
}

struct InitialLabels {
  BytePlane labels;
  /// The strokes' share of the location prior, if the object has any.
  std::optional<Plane<float>> stroke_prior = {};
};

/// The object starts as the pixels that are nearer to its marks than to the background's, and not
/// clearly of the background's colour.
inline InitialLabels start_from_strokes(const ColourPlanes& colours, BytePlane marks,
                                        const Prompt& prompt, const CutOptions& options,
                                        const Context& context) {
  constexpr float benefit_of_doubt = 3;
  Plane<float> prior = stroke_prior(colours, marks, context);
  Plane<float> term = colour_term(colours, marks, benefit_of_doubt, options, context);
  // The border is further from the object than a stroke would be, so it gets a head start.
  const float head_start = needs_border(prompt) ? 3 : 0;
  for (std::ptrdiff_t i = 0; i < term.area(); ++i) {
    prior[i] -= head_start;
    term[i] = smaller(term[i], prior[i]);
    prior[i] *= options.place_weight;
  }
  return {favoured_labels(std::move(marks), term), std::move(prior)};
}

/// The previous labels, with each corrected superpixel relabelled whole.
inline BytePlane brush_corrections(const Superpixels& superpixels, const Prompt& prompt) {
  const Plane<std::int32_t>& regions = superpixels.labels;
  Buffer<std::uint8_t> brushed(superpixels.count, unmarked);
  for (std::ptrdiff_t i = 0; i < regions.area(); ++i) {
    if (prompt.corrections[i] != unmarked) {
      brushed[regions[i]] = prompt.corrections[i];
    }
  }
  BytePlane labels(prompt.size());
  for (std::ptrdiff_t i = 0; i < regions.area(); ++i) {
    const std::uint8_t mark = prompt.seeds[i] == unmarked ? brushed[regions[i]] : prompt.seeds[i];
    labels[i] = mark == unmarked ? prompt.previous[i] : mark;
  }
  return labels;
}

/// `marks` are the prompt's seeds_and_border(). In a region, all that is unmarked starts as object.
inline InitialLabels initial_labels(const CutImage& image, BytePlane marks, const Prompt& prompt,
                                    const CutOptions& options, const Context& context) {
  InitialLabels start;
  if (prompt.region || !has_label(marks, 1)) {
    if (has_label(marks, 1) && options.place_weight > 0) {
      start.stroke_prior = stroke_prior(image.colours, marks, context);
      for (float& term : *start.stroke_prior) {
        term *= options.place_weight / 2;  // More would keep the object close to a lone click.
      }
    }
    fill_unmarked(marks, Rect::of(image.size()), 1);
    start.labels = std::move(marks);
  } else {
    start = start_from_strokes(image.colours, std::move(marks), prompt, options, context);
  }
  if (!prompt.previous.empty()) {
    start.labels = brush_corrections(image.superpixels, prompt);
  }
  return start;
}

}  // namespace strokecut::detail
