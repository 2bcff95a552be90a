#pragma once

// Every image is written as PNG, whole or not at all.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>

#include "strokecut/core/image.hpp"
#include "strokecut/core/labels.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/io/output_file.hpp"
#include "strokecut/io/png.hpp"

namespace strokecut {
namespace detail {

/// Row y in the channels of `stored`, with straight alpha.
template <Sample T>
void convert_row(const ImageView& image, int y, Layout stored, T* row) {
  for (int x = 0; x < image.size().width; ++x) {
    const auto rgba = image.rgba(x, y);
    for (int channel = 0; channel < stored.channels; ++channel) {
      const float share = at(rgba, channel == stored.alpha ? 3 : channel);
      *row++ = static_cast<T>(std::lrint(std::clamp(share, 0.0F, 1.0F) * full_scale<T>));
    }
  }
}

template <Sample T>
void write_png(OutputFile& file, const ImageView& image) {
  const Layout given = image.layout();
  const bool grey = given.rgb[0] == given.rgb[1] && given.rgb[0] == given.rgb[2];
  const Layout stored = stored_layout((grey ? 1 : 3) + (given.has_alpha() ? 1 : 0));
  PngWriter writer(file, image.size(), stored.channels, 8 * sizeof(T));
  Buffer<T> row(std::ptrdiff_t{image.size().width} * stored.channels);
  for (int y = 0; y < image.size().height; ++y) {
    if (given == stored && image.sample_type() != SampleType::float32) {
      writer.write_row(image.row<T>(y));
    } else {
      convert_row(image, y, stored, row.data());
      writer.write_row(row.data());
    }
  }
  writer.finish();
}

}  // namespace detail

/// Writes any image as a PNG with its channels and depth. Floats from 0 to 1 become 16 bits.
inline void save_image(const std::filesystem::path& path, const ImageView& image) {
  check_finite(image);
  OutputFile file(path);
  if (image.sample_type() == SampleType::uint8) {
    detail::write_png<std::uint8_t>(file, image);
  } else {
    detail::write_png<std::uint16_t>(file, image);
  }
  file.commit();
}

/// Writes the ids as a grey PNG: in 8 bits, or in 16 if an id is above 255.
inline void save_mask(const std::filesystem::path& path, const LabelMap& labels) {
  const Size size = labels.size();
  check_image_size(size);
  OutputFile file(path);
  const auto write = [&]<class T>(T) {
    detail::PngWriter writer(file, size, 1, 8 * sizeof(T), detail::PngWriter::Content::flat);
    Buffer<T> row(size.width);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0, end = 0; x < size.width; x = end) {
        end = end_of_stretch(labels.indices().row(y), x, size.width);
        std::fill(&row[x], &row[end], static_cast<T>(labels(x, y)));
      }
      writer.write_row(row.data());
    }
    writer.finish();
  };
  if (*std::max_element(labels.ids().begin(), labels.ids().end()) > 255) {
    write(std::uint16_t{});
  } else {
    write(std::uint8_t{});
  }
  file.commit();
}

}  // namespace strokecut
