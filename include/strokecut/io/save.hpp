#pragma once

// Every image is written as PNG, whole or not at all.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/image/survey.hpp"
#include "strokecut/io/output_file.hpp"
#include "strokecut/io/png.hpp"
#include "strokecut/prompt/labels.hpp"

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

/// Sets the pixels from `begin` up to `end` to white, in a row that has four to a byte.
inline void whiten_packed(std::uint8_t* row, int begin, int end) {
  const auto from = [](int x) { return static_cast<std::uint8_t>(0xFF >> (x % 4 * 2)); };
  row[begin / 4] |= from(begin);
  std::fill(row + begin / 4 + 1, row + end / 4 + 1, 0xFF);
  row[end / 4] &= static_cast<std::uint8_t>(~from(end));
}

/// Compression costs by the byte, so two bits a pixel are four times as quick as eight. Readers
/// scale them to 0 and 255. One bit would not do: Pillow would give booleans.
inline void write_object_mask(OutputFile& file, const LabelMap& labels) {
  const Size size = labels.size();
  PngWriter writer(file, size, 1, 2, PngWriter::Content::flat);
  Buffer<std::uint8_t> row(size.width / 4 + 1);
  for (int y = 0; y < size.height; ++y) {
    row.fill(0);
    for (int x = 0, end = 0; x < size.width; x = end) {
      end = end_of_stretch(labels.indices().row(y), x, size.width);
      if (labels(x, y) == foreground) {
        whiten_packed(row.data(), x, end);
      }
    }
    writer.write_row(row.data());
  }
  writer.finish();
}

template <Sample T>
void write_ids(OutputFile& file, const LabelMap& labels) {
  const Size size = labels.size();
  PngWriter writer(file, size, 1, 8 * sizeof(T), PngWriter::Content::flat);
  Buffer<T> row(size.width);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0, end = 0; x < size.width; x = end) {
      end = end_of_stretch(labels.indices().row(y), x, size.width);
      std::fill(&row[x], &row[end], static_cast<T>(labels(x, y)));
    }
    writer.write_row(row.data());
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

/// Writes the ids as a grey PNG: in 8 bits, or in 16 if an id is above 255. If the ids are only
/// `background` and `foreground` they are stored in 2 bits, as black and white.
inline void save_mask(const std::filesystem::path& path, const LabelMap& labels) {
  check_image_size(labels.size());
  const std::vector<Label>& ids = labels.ids();
  const auto is_black_or_white = [](Label id) { return id == background || id == foreground; };
  OutputFile file(path);
  if (std::all_of(ids.begin(), ids.end(), is_black_or_white)) {
    detail::write_object_mask(file, labels);
  } else if (*std::max_element(ids.begin(), ids.end()) <= 255) {
    detail::write_ids<std::uint8_t>(file, labels);
  } else {
    detail::write_ids<std::uint16_t>(file, labels);
  }
  file.commit();
}

}  // namespace strokecut
