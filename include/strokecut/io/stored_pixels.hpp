#pragma once

// Pixels of decoded files, which have 8 or 16 bits and straight alpha.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "strokecut/image/image.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut::detail {

struct StoredPixel {
  int red;
  int green;
  int blue;
  int alpha;
  int white;  ///< Full scale.

  [[nodiscard]] bool transparent() const { return 2 * alpha < white; }
  [[nodiscard]] int brightest() const { return larger(red, larger(green, blue)); }
  /// From 0 to 255, with the weights of ITU-R 601.
  [[nodiscard]] int luma() const {
    const int level = (299 * red + 587 * green + 114 * blue + 500) / 1000;
    return white == 255 ? level : (level + 128) / 257;
  }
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

/// Calls `visit(rect, pixel)` for each stretch of equal pixels in a row. Labels have few.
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
