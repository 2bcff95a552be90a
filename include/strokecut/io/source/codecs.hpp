#pragma once

// The libraries that both read and write a format. All but libpng are optional.

#include <memory>
#include <string>

#include "strokecut/io/source/png.hpp"

#if defined(STROKECUT_WITH_JPEG)
#include "strokecut/io/source/jpeg.hpp"
#endif
#if defined(STROKECUT_WITH_TIFF)
#include "strokecut/io/source/tiff_reader.hpp"
#include "strokecut/io/source/tiff_writer.hpp"
#endif
#if defined(STROKECUT_WITH_WEBP)
#include "strokecut/io/source/webp.hpp"
#endif

namespace strokecut::detail {

/// Its functions are null if the library was not found.
struct Codec {
  const char* format;
  const char* library;
  std::unique_ptr<Reader> (*open)(Input&) = nullptr;
  void (*write)(OutputFile&, const Rows&) = nullptr;

  [[nodiscard]] std::string is_missing() const {
    return std::string(format) + " needs " + library + ", which this program was built without";
  }
};

template <class Format>
std::unique_ptr<Reader> open_as(Input& input) {
  return std::make_unique<Format>(input);
}

inline constexpr Codec png_codec{"PNG", "libpng", open_as<PngReader>, PngWriter::write};

#if defined(STROKECUT_WITH_JPEG)
inline constexpr Codec jpeg_codec{"JPEG", "libjpeg-turbo", open_as<JpegReader>, JpegWriter::write};
#else
inline constexpr Codec jpeg_codec{"JPEG", "libjpeg-turbo"};
#endif

#if defined(STROKECUT_WITH_TIFF)
inline constexpr Codec tiff_codec{"TIFF", "libtiff", open_as<TiffReader>, write_tiff};
#else
inline constexpr Codec tiff_codec{"TIFF", "libtiff"};
#endif

#if defined(STROKECUT_WITH_WEBP)
inline constexpr Codec webp_codec{"WebP", "libwebp", open_as<WebpReader>, write_webp};
#else
inline constexpr Codec webp_codec{"WebP", "libwebp"};
#endif

}  // namespace strokecut::detail
