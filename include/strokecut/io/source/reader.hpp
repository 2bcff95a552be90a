#pragma once

// What every format's reader gives.

#include <optional>

#include "strokecut/image/image.hpp"
#include "strokecut/io/source/orientation.hpp"

namespace strokecut::detail {

enum class Purpose {
  picture,  ///< What a viewer shows.
  mask,     ///< The same, but a file that asks to be shown inverted is not.
  ids,      ///< Palette indices and small values stay as they are stored.
};

/// Of the picture as it is stored, before it is turned upright.
struct Header {
  Size size;
  Orientation orientation;
  Metadata metadata;
  bool lossy = false;
};

/// Reads the header when it is made, and the pixels on request.
struct Reader {
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  virtual Image decode(Purpose purpose) = 0;

  Header header;
};

/// EXIF and TIFF store these numbers.
enum ResolutionUnit { per_inch = 2, per_centimetre = 3 };

inline constexpr double centimetres_per_inch = 2.54;

/// None for any other unit, and for a density that no file could mean.
inline std::optional<Resolution> resolution_of(double x, double y, int unit) {
  const auto is_density = [](double value) { return value > 1e-3 && value < 1e7; };
  if ((unit != per_inch && unit != per_centimetre) || !is_density(x) || !is_density(y)) {
    return std::nullopt;
  }
  const double gain = unit == per_inch ? 1 : centimetres_per_inch;
  return Resolution{x * gain, y * gain};
}

inline constexpr const char* is_a_stack =
    "it is a stack of several pages or frames: save the one that you want as a file of its own";

}  // namespace strokecut::detail
