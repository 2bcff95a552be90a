#pragma once

// Images whose pixels stand for labels.

#include <filesystem>

#include "strokecut/image/image.hpp"
#include "strokecut/io/decoder.hpp"
#include "strokecut/io/load_image.hpp"
#include "strokecut/io/scribbles.hpp"
#include "strokecut/io/stored_pixels.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut {

/// The id that load_trimap() gives to pixels that are neither object nor background.
inline constexpr Label trimap_unknown = 128;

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
  detail::for_each_stretch(image, [&](Rect, const detail::StoredPixel& pixel) {
    is_cutout |= pixel.transparent();
    brightest = larger(brightest, pixel.brightest());
  });
  const int threshold = brightest < 128 ? 0 : brightest / 2;
  return detail::labels_from_pixels(image, [&](const detail::StoredPixel& pixel) {
    const bool is_object = is_cutout ? !pixel.transparent() : pixel.brightest() > threshold;
    return is_object ? foreground : background;
  });
}

/// Reads a file of scribbles on `photo`: see find_scribbles().
inline Scribbles load_scribbles(const std::filesystem::path& path, const ImageView& photo,
                                const ScribbleOptions& options = {}) {
  return detail::with_decoder(path, [&](detail::Decoder& decoder) {
    return find_scribbles(decoder.decode(), photo, options);
  });
}

}  // namespace strokecut
