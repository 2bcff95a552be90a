#pragma once

// Images whose pixels stand for labels.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <utility>

#include "strokecut/core/image.hpp"
#include "strokecut/core/labels.hpp"
#include "strokecut/io/decoder.hpp"
#include "strokecut/io/load_image.hpp"

namespace strokecut {

/// The id that load_trimap() gives to pixels that are neither object nor background.
inline constexpr Label trimap_unknown = 128;

namespace detail {

/// A pixel's samples as they are stored.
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

/// Returns `action(pixel_at)`, where `pixel_at(x, y)` is a StoredPixel of a decoded image.
template <class Action>
auto with_stored_pixels(const Image& image, const Action& action) {
  const auto of_type = [&]<class T>(T) {
    return action([&image, layout = image.layout()](int x, int y) {
      constexpr int white = static_cast<int>(full_scale<T>);
      const T* pixel = image.row<T>(y) + std::ptrdiff_t{x} * layout.channels;
      return StoredPixel{pixel[layout.rgb[0]], pixel[layout.rgb[1]], pixel[layout.rgb[2]],
                         layout.has_alpha() ? pixel[layout.alpha] : white, white};
    });
  };
  return image.sample_type() == SampleType::uint8 ? of_type(std::uint8_t{})
                                                  : of_type(std::uint16_t{});
}

/// From `id_of(pixel)` for each StoredPixel.
template <class IdOf>
LabelMap labels_from_pixels(const Image& image, const IdOf& id_of) {
  return with_stored_pixels(image, [&](const auto& pixel_at) {
    return LabelMap::from_ids(image.size(), [&](int x, int y) { return id_of(pixel_at(x, y)); });
  });
}

}  // namespace detail

/// Reads ids: the grey values of an 8-bit or 16-bit image, or the indices of a palette PNG. It
/// gives back what save_mask() wrote. Transparent pixels get the id `transparent`.
inline LabelMap load_labels(const std::filesystem::path& path, Label transparent = 0) {
  return detail::with_decoder(path, [&](detail::Decoder& decoder) {
    require(!decoder.is_jpeg(), "JPEG does not keep label ids exact: save them as PNG");
    return detail::labels_from_pixels(decoder.decode(true), [&](const detail::StoredPixel& pixel) {
      require(pixel.transparent() || (pixel.red == pixel.green && pixel.red == pixel.blue),
              "label ids must be greys or palette indices, not colours: read it as scribbles");
      return pixel.transparent() ? transparent : static_cast<Label>(pixel.red);
    });
  });
}

/// Reads a trimap: greys below 85 are `background`, those above 170 `foreground`, and the rest and
/// transparent pixels `trimap_unknown`. Use it as `seeds.add_raster(trimap, trimap_unknown)`.
inline LabelMap load_trimap(const std::filesystem::path& path) {
  return detail::labels_from_pixels(load_image(path), [](const detail::StoredPixel& pixel) {
    const int grey = pixel.luma();
    if (pixel.transparent() || (grey >= 85 && grey <= 170)) {
      return trimap_unknown;
    }
    return grey < 85 ? background : foreground;
  });
}

/// Reads one object's mask as other programs write it, into `foreground` and `background`. In a
/// cut-out, the object is what is opaque. Otherwise it is what is more than half as bright as the
/// brightest pixel; or, if all values are below 128 and so are ids, all that is not 0.
inline LabelMap load_mask(const std::filesystem::path& path) {
  const Image image = load_image(path);
  bool is_cutout = false;
  int brightest = 0;
  detail::with_stored_pixels(image, [&](const auto& pixel_at) {
    for (int y = 0; y < image.size().height; ++y) {
      for (int x = 0; x < image.size().width; ++x) {
        is_cutout |= pixel_at(x, y).transparent();
        brightest = larger(brightest, pixel_at(x, y).brightest());
      }
    }
  });
  const int threshold = brightest < 128 ? 0 : brightest / 2;
  return detail::labels_from_pixels(image, [&](const detail::StoredPixel& pixel) {
    const bool is_object = is_cutout ? !pixel.transparent() : pixel.brightest() > threshold;
    return is_object ? foreground : background;
  });
}

}  // namespace strokecut
