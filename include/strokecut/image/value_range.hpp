#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/core/geometry.hpp"
#include "strokecut/core/random.hpp"
#include "strokecut/image/image.hpp"

namespace strokecut {

/// The samples that are read as 0 and as 1, given as shares of the sample type's full scale.
struct ValueRange {
  float low = 0;
  float high = 1;
  /// Samples below `floor` or above `ceiling` are read as that value. By default none is.
  std::optional<float> floor = {};
  std::optional<float> ceiling = {};

  [[nodiscard]] bool clips() const { return floor || ceiling; }
  [[nodiscard]] float clipped(float sample) const {
    sample = floor ? larger(sample, *floor) : sample;
    return ceiling ? smaller(sample, *ceiling) : sample;
  }
  friend bool operator==(const ValueRange&, const ValueRange&) = default;
};

namespace detail {

inline void add_visible_samples(const ImageView& image, int x, int y, std::vector<float>& samples) {
  if (const auto pixel = image.rgba(x, y); pixel[3] > 0) {
    samples.insert(samples.end(), pixel.begin(), pixel.begin() + 3);
  }
}

/// From the 0.5th percentile to the 99.5th. Where those are equal, from the least sample to the
/// greatest; none if those are too.
inline std::optional<ValueRange> percentile_range(const std::vector<float>& samples) {
  if (samples.empty()) {
    return std::nullopt;
  }
  std::vector<float> lowest(samples.size() / 200 + 1);
  std::vector<float> highest = lowest;
  std::partial_sort_copy(samples.begin(), samples.end(), lowest.begin(), lowest.end());
  std::partial_sort_copy(samples.begin(), samples.end(), highest.begin(), highest.end(),
                         std::greater());
  for (const ValueRange& range :
       {ValueRange{lowest.back(), highest.back()}, ValueRange{lowest.front(), highest.front()}}) {
    if (range.high - range.low > 1e-30F) {
      return range;
    }
  }
  return std::nullopt;
}

/// The range of the real data, if the window also holds fill: a no-data border, a dead row or a
/// saturated strip. Left in, that would take up nearly all the contrast. Fill is an extreme value
/// that repeats exactly, lies well apart from the other samples, and reaches the window's border,
/// as a saturated object does not.
inline std::optional<ValueRange> range_without_fill(const ImageView& image, Rect window,
                                                    const std::vector<float>& scatter) {
  std::vector<float> border;
  for (int x = window.x; x < window.right(); ++x) {
    add_visible_samples(image, x, window.y, border);
    add_visible_samples(image, x, window.bottom() - 1, border);
  }
  for (int y = window.y + 1; y < window.bottom() - 1; ++y) {
    add_visible_samples(image, window.x, y, border);
    add_visible_samples(image, window.right() - 1, y, border);
  }
  if (border.empty()) {
    return std::nullopt;
  }
  const float least = *std::min_element(border.begin(), border.end());
  const float greatest = *std::max_element(border.begin(), border.end());
  const auto without = [&](bool below, bool above) -> std::optional<ValueRange> {
    const auto repeats = [&](float value) {  // In more than one pixel.
      return std::count(border.begin(), border.end(), value) > 3;
    };
    if ((below && !repeats(least)) || (above && !repeats(greatest))) {
      return std::nullopt;
    }
    std::vector<float> rest = scatter;
    std::erase_if(rest, [=](float sample) {
      return (below && sample == least) || (above && sample == greatest);
    });
    const std::optional<ValueRange> range = percentile_range(rest);
    const float span = range ? range->high - range->low : 0;
    if (!range || (below && range->low - least < 1.5F * span) ||
        (above && greatest - range->high < 1.5F * span)) {
      return std::nullopt;
    }
    // Clipped fill stays distinct from the data, since it may be the backdrop or the object.
    return ValueRange{range->low, range->high,
                      below ? std::optional(range->low - span / 2) : std::nullopt,
                      above ? std::optional(range->high + span / 2) : std::nullopt};
  };
  for (const auto& [below, above] : {std::pair{true, true}, {true, false}, {false, true}}) {
    if (const auto range = without(below, above)) {
      return range;
    }
  }
  return std::nullopt;
}

}  // namespace detail

/// The range of the visible samples in `window`, without the highest and lowest 0.5%, judged from
/// a fixed scatter of pixels. It follows the picture, whatever the type and units of its samples.
/// In 16-bit and float images, no-data and saturated pixels are left out of it, and clipped.
inline ValueRange robust_range(const ImageView& image, Rect window) {
  constexpr int probes = 1024;
  Random random(1);
  std::vector<float> samples;
  samples.reserve(std::size_t{3} * probes);
  for (int i = 0; i < probes; ++i) {
    const int x = window.x + random.below(window.width);
    detail::add_visible_samples(image, x, window.y + random.below(window.height), samples);
  }
  if (samples.empty()) {
    return {};
  }
  if (image.sample_type() != SampleType::uint8) {
    if (const auto range = detail::range_without_fill(image, window, samples)) {
      return *range;
    }
  }
  // If the probes saw only one level, nothing else says anything about the units.
  const float level = samples.front();
  const ValueRange flat =
      std::abs(level) > 1e-30F ? ValueRange{level - std::abs(level), level} : ValueRange{};
  return detail::percentile_range(samples).value_or(flat);
}

}  // namespace strokecut
