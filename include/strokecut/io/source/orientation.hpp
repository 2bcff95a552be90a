#pragma once

#include <cstddef>
#include <utility>

#include "strokecut/image/image.hpp"

namespace strokecut::detail {

/// What turns stored pixels upright: first the mirrorings, then the exchange of x and y.
struct Orientation {
  bool mirror_x = false;
  bool mirror_y = false;
  bool transpose = false;

  /// From the number that EXIF and TIFF store. One that is not from 2 to 8 turns nothing.
  static Orientation from_tag(int tag) {
    return {tag == 2 || tag == 3 || tag == 7 || tag == 8,
            tag == 3 || tag == 4 || tag == 6 || tag == 7, tag >= 5 && tag <= 8};
  }

  [[nodiscard]] Size upright(Size stored) const {
    return transpose ? Size{stored.height, stored.width} : stored;
  }

  [[nodiscard]] Metadata upright(Metadata stored) const {
    if (transpose && stored.resolution) {
      std::swap(stored.resolution->x, stored.resolution->y);
    }
    return stored;
  }

  [[nodiscard]] Image upright(Image stored) const {
    if (!mirror_x && !mirror_y && !transpose) {
      return stored;
    }
    return stored.visit([&]<class T>(T) { return turned<T>(stored); });
  }

 private:
  template <Sample T>
  [[nodiscard]] Image turned(const Image& stored) const {
    const Size size = upright(stored.size());
    const std::ptrdiff_t channels = stored.layout().channels;
    const std::ptrdiff_t row_length = stored.size().width * channels;
    const T* corner = stored.row<T>(mirror_y ? stored.size().height - 1 : 0) +
                      (mirror_x ? row_length - channels : 0);
    std::ptrdiff_t across = mirror_x ? -channels : channels;
    std::ptrdiff_t down = mirror_y ? -row_length : row_length;
    if (transpose) {
      std::swap(across, down);
    }
    Buffer<T> samples(size.area() * channels);
    // A transposition goes in upright strips, whose source rows stay in the cache.
    const int strip = transpose ? 64 : size.width;
    for (int left = 0; left < size.width; left += strip) {
      const int width = smaller(strip, size.width - left);
      for (std::ptrdiff_t y = 0; y < size.height; ++y) {
        const T* from = corner + y * down + left * across;
        T* to = &samples[(y * size.width + left) * channels];
        for (std::ptrdiff_t channel = 0; channel < channels; ++channel) {
          for (int x = 0; x < width; ++x) {
            to[x * channels + channel] = from[x * across + channel];
          }
        }
      }
    }
    return Image(std::move(samples), size, stored.layout());
  }
};

}  // namespace strokecut::detail
