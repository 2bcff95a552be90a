#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "strokecut/image/image.hpp"
#include "strokecut/result.hpp"

namespace strokecut {

/// The probability that a pixel has any of `labels`, as a grey image of 8 or 16 bits. It is made in
/// strips, so no full-size plane of floats is needed.
template <Sample T = std::uint16_t>
requires std::integral<T> Image probability_image(const Result& result,
                                                  const std::vector<Label>& labels = {foreground},
                                                  const Context& context = {}) {
  // The probabilities sum to 1, so many labels are quicker to reckon from the few others.
  std::vector<Label> others;
  for (const Label id : result.labels.ids()) {
    if (std::find(labels.begin(), labels.end(), id) == labels.end()) {
      others.push_back(id);
    }
  }
  const bool from_others = others.size() < labels.size();
  const float gain = from_others ? -full_scale<T> : full_scale<T>;
  const float start = from_others ? full_scale<T> + 0.5F : 0.5F;

  const Size size = result.labels.size();
  Buffer<T> samples(size.area());
  context.for_ranges(size.height, 4 * rows_per_task(size.width), [&](int top, int bottom) {
    const Rect strip = Rect::from_edges(0, top, size.width, bottom);
    Plane<float> levels(strip.size(), start);
    for (const Label label : from_others ? others : labels) {
      const Plane<float> share = result.probability(label, strip, context.serial());
      std::transform(share.begin(), share.end(), levels.begin(), levels.begin(),
                     [gain](float p, float level) { return level + p * gain; });
    }
    std::transform(
        levels.begin(), levels.end(), &samples[std::ptrdiff_t{top} * size.width],
        [](float level) { return static_cast<T>(std::clamp(level, 0.0F, full_scale<T>)); });
  });
  return Image(std::move(samples), size, layout::grey);
}

}  // namespace strokecut
