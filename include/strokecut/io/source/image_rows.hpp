#pragma once

// Any view as the rows that a writer takes.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "strokecut/image/image.hpp"
#include "strokecut/image/value_range.hpp"
#include "strokecut/io/source/reader.hpp"
#include "strokecut/io/source/rows.hpp"
#include "strokecut/io/source/stored_layout.hpp"

namespace strokecut::detail {

/// Whether `holds(rgba)` for every pixel.
template <class Holds>
bool all_pixels(const ImageView& image, const Holds& holds) {
  for (int y = 0; y < image.size().height; ++y) {
    for (int x = 0; x < image.size().width; ++x) {
      if (!holds(image.rgba(x, y))) {
        return false;
      }
    }
  }
  return true;
}

inline bool has_transparency(const ImageView& image) {
  return image.layout().has_alpha() &&
         !all_pixels(image, [](const auto& rgba) { return rgba[3] >= 1; });
}

/// From 0 to 1, or as much wider as the visible samples are. No-data values do not count.
inline ValueRange range_to_fit(const ImageView& image) {
  const ValueRange data = robust_range(image, Rect::of(image.size()));
  ValueRange range;
  all_pixels(image, [&](const auto& rgba) {
    for (int channel = 0; channel < 3 && rgba[3] > 0; ++channel) {
      range.low = smaller(range.low, data.clipped(at(rgba, channel)));
      range.high = larger(range.high, data.clipped(at(rgba, channel)));
    }
    return true;
  });
  return range;
}

/// The profile if it is whole and describes such channels: "GRAY" or "RGB ". A file must not keep
/// one for CMYK or Lab, since the pixels were converted.
inline std::string profile_for(std::string_view space, std::string profile) {
  constexpr std::size_t header_size = 132;
  if (profile.size() < header_size || profile.substr(16, 4) != space) {
    return {};
  }
  std::size_t length = 0;  // A container may have padded it.
  for (const char byte : profile.substr(0, 4)) {
    length = length << 8U | static_cast<unsigned char>(byte);
  }
  profile.resize(length >= header_size && length <= profile.size() ? length : 0);
  return profile;
}

/// Row y in the channels of `stored`, with straight alpha.
template <Sample T>
void convert_row(const ImageView& image, int y, Layout stored, const ValueRange& range, T* row) {
  const double span = double{range.high} - range.low;
  for (int x = 0; x < image.size().width; ++x) {
    const auto rgba = image.rgba(x, y);
    for (int channel = 0; channel < stored.channels; ++channel) {
      const bool is_alpha = channel == stored.alpha;
      const double share = is_alpha ? rgba[3] : (double{at(rgba, channel)} - range.low) / span;
      if constexpr (std::is_same_v<T, float>) {
        *row++ = static_cast<float>(share);
      } else {
        const bool shows = rgba[3] > 0 || range.low == 0;  // Transparent zeros stay zeros.
        *row++ =
            static_cast<T>(std::lrint(std::clamp(shows ? share : 0, 0.0, 1.0) * full_scale<T>));
      }
    }
  }
}

/// What a format can store.
struct Storage {
  SampleType deepest;
  bool has_grey;
  bool has_alpha;
};

/// `image` must outlive them.
inline Rows rows_of(const ImageView& image, Storage storage) {
  const Layout given = image.layout();
  const std::string grey_profile = profile_for("GRAY", image.metadata().profile);
  // A grey photo's cut-out is RGBA, but only a grey file may have its profile.
  const bool grey = (given.rgb[0] == given.rgb[1] && given.rgb[0] == given.rgb[2]) ||
                    (!grey_profile.empty() && all_pixels(image, [](const auto& rgba) {
                      return rgba[0] == rgba[1] && rgba[0] == rgba[2];
                    }));
  const bool as_grey = grey && storage.has_grey;
  const Layout stored =
      stored_layout((as_grey ? 1 : 3) + (given.has_alpha() && storage.has_alpha ? 1 : 0));
  const SampleType type =
      image.sample_type() < storage.deepest ? image.sample_type() : storage.deepest;
  const bool is_quantised =
      image.sample_type() == SampleType::float32 && type != SampleType::float32;
  const ValueRange range = is_quantised ? range_to_fit(image) : ValueRange{};

  Rows rows{image.size(), stored.channels, type};
  rows.metadata.profile = as_grey ? grey_profile : profile_for("RGB ", image.metadata().profile);
  if (const auto& resolution = image.metadata().resolution) {
    rows.metadata.resolution = resolution_of(resolution->x, resolution->y, per_inch);
  }
  rows.read = [=, &image, bytes = static_cast<std::size_t>(rows.row_bytes())](int y, void* row) {
    if (given == stored && image.sample_type() == type) {
      image.visit([&]<class T>(T) { std::memcpy(row, image.row<T>(y), bytes); });
    } else if (type == SampleType::uint8) {
      convert_row(image, y, stored, range, static_cast<std::uint8_t*>(row));
    } else if (type == SampleType::uint16) {
      convert_row(image, y, stored, range, static_cast<std::uint16_t*>(row));
    } else {
      convert_row(image, y, stored, range, static_cast<float*>(row));
    }
  };
  return rows;
}

}  // namespace strokecut::detail
