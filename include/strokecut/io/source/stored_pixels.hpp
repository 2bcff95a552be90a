#pragma once

// The pixels of a file of labels, as whole numbers.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "strokecut/image/image.hpp"
#include "strokecut/io/source/reader.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut::detail {

/// Each colour sample times `gain`, and alpha at the new type's scale.
template <Sample To, Sample From>
Image rescaled(const Image& image, float gain) {
  const Layout layout = image.layout();
  const auto* from = image.row<From>(0);
  Buffer<To> samples(image.size().area() * layout.channels);
  for (int channel = 0; channel < layout.channels; ++channel) {
    const float factor = channel == layout.alpha ? full_scale<To> / full_scale<From> : gain;
    for (std::ptrdiff_t i = channel; i < samples.size(); i += layout.channels) {
      samples[i] = static_cast<To>(std::clamp(factor * from[i] + 0.5F, 0.0F, full_scale<To>));
    }
  }
  return Image(std::move(samples), image.size(), layout);
}

template <Sample T>
Image narrowed(const Image& image, Purpose purpose) {
  const Layout layout = image.layout();
  const T* samples = image.row<T>(0);
  const std::int64_t count = image.size().area() * layout.channels;
  float most = 0;
  bool are_whole = true;
  for (int channel = 0; channel < layout.channels - (layout.has_alpha() ? 1 : 0); ++channel) {
    for (std::ptrdiff_t i = channel; i < count; i += layout.channels) {
      const float value = samples[i];
      if (!is_finite(value) || value < 0 || value > 65'535) {
        throw Error("it holds the value " + std::to_string(value) +
                    ", but masks and labels must be from 0 to 65535");
      }
      most = larger(most, value);
      are_whole &= value == static_cast<float>(static_cast<int>(value));
    }
  }
  require(are_whole || purpose != Purpose::ids, "label ids must be whole numbers");
  return most > 255 ? rescaled<std::uint16_t, T>(image, 1)
                    : rescaled<std::uint8_t, T>(image, are_whole || most > 1 ? 1 : 255);
}

/// A decoded file in the fewest bits, 8 or 16, that hold its values: programs store 0, 128 and 255
/// in any type. Floats with fractions that stay within 1 are shares of white.
inline Image as_levels(const Image& image, Purpose purpose) {
  if (image.sample_type() == SampleType::uint8) {
    return image;
  }
  return image.sample_type() == SampleType::uint16 ? narrowed<std::uint16_t>(image, purpose)
                                                   : narrowed<float>(image, purpose);
}

struct StoredPixel {
  int red;
  int green;
  int blue;
  int alpha;
  int white;  ///< Full scale.

  [[nodiscard]] bool transparent() const { return 2 * alpha < white; }
  [[nodiscard]] int brightest() const { return larger(red, larger(green, blue)); }
  /// But for the tint that compression or a palette may add.
  [[nodiscard]] bool is_grey() const {
    return 10 * (brightest() - smaller(red, smaller(green, blue))) < white;
  }
  /// From 0 to 255, with the weights of ITU-R 601.
  [[nodiscard]] int luma() const {
    const int level = (299 * red + 587 * green + 114 * blue + 500) / 1000;
    return white == 255 ? level : (level + 128) / 257;
  }
  friend bool operator==(const StoredPixel&, const StoredPixel&) = default;
};

template <Sample T, class Visit>
void for_each_stretch_of(const Image& image, const Visit& visit) {
  constexpr int white = static_cast<int>(full_scale<T>);
  constexpr int chunk = 16 / sizeof(T);
  const Layout layout = image.layout();
  const int length = image.size().width * layout.channels;
  for (int y = 0; y < image.size().height; ++y) {
    const T* row = image.row<T>(y);
    const T* next = row + layout.channels;
    for (int x = 0, end = 0; x < image.size().width; x = end) {
      int i = x * layout.channels;
      const T* pixel = row + i;
      while (i + layout.channels + chunk <= length && std::memcmp(row + i, next + i, 16) == 0) {
        i += chunk;
      }
      while (i + layout.channels < length && row[i] == next[i]) {
        ++i;
      }
      end = i / layout.channels + 1;
      visit(Rect::from_edges(x, y, end, y + 1),
            StoredPixel{pixel[layout.rgb[0]], pixel[layout.rgb[1]], pixel[layout.rgb[2]],
                        layout.has_alpha() ? pixel[layout.alpha] : white, white});
    }
  }
}

/// Calls `visit(rect, pixel)` for each stretch of equal pixels in a row. Labels have few. The image
/// is from as_levels().
template <class Visit>
void for_each_stretch(const Image& image, const Visit& visit) {
  if (image.sample_type() == SampleType::uint8) {
    for_each_stretch_of<std::uint8_t>(image, visit);
  } else {
    for_each_stretch_of<std::uint16_t>(image, visit);
  }
}

/// From `id_of(pixel)` for each StoredPixel.
template <class IdOf>
LabelMap labels_from_pixels(const Image& image, const IdOf& id_of) {
  LabelMap labels(BytePlane(image.size()), {});
  for_each_stretch(image, [&](Rect stretch, const StoredPixel& pixel) {
    if (const std::uint8_t index = labels.add_id(id_of(pixel)); index != 0) {
      std::fill_n(&labels.indices()(stretch.corner()), stretch.width, index);
    }
  });
  return labels;
}

}  // namespace strokecut::detail
