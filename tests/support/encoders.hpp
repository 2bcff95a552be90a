#pragma once

// Image files made without the library's writer: by hand from the formats' definitions, and JPEG by
// libjpeg.

#include <cstdio>  // jpeglib.h needs FILE first.
// clang-format off
#include <jpeglib.h>
// clang-format on
#include <zlib.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "strokecut/image/image.hpp"

namespace strokecut::test {

using SampleAt = std::function<int(int x, int y, int channel)>;

inline SampleAt samples_of(const Image& image) {
  return [image](int x, int y, int channel) {
    return image.row<std::uint8_t>(y)[x * image.layout().channels + channel];
  };
}

inline std::string big_endian(std::int64_t value, int bytes) {
  std::string text;
  for (int i = bytes - 1; i >= 0; --i) {
    text += static_cast<char>(value >> (8 * i));
  }
  return text;
}

inline std::string little_endian(std::int64_t value, int bytes) {
  const std::string text = big_endian(value, bytes);
  return {text.rbegin(), text.rend()};
}

/// Samples of `bits` each, the highest bit first, padded to a whole byte.
inline std::string packed(const std::vector<int>& samples, int bits) {
  std::string bytes;
  int used = 0;
  for (const int sample : samples) {
    for (int bit = bits - 1; bit >= 0; --bit, ++used) {
      bytes.resize(static_cast<std::size_t>(used / 8) + 1);
      bytes.back() = static_cast<char>(bytes.back() | (sample >> bit & 1) << (7 - used % 8));
    }
  }
  return bytes;
}

inline std::string deflated(const std::string& bytes) {
  uLongf length = compressBound(bytes.size());
  std::string data(length, '\0');
  compress(reinterpret_cast<Bytef*>(data.data()), &length,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return data.substr(0, length);
}

/// A display profile's header for a colour space such as "RGB ", with no tags and some filler.
inline std::string icc_profile(const std::string& space) {
  std::string profile = big_endian(300, 4) + big_endian(0, 4) + big_endian(0x02100000, 4) + "mntr" +
                        space + "XYZ " + std::string(12, '\0') + "acsp" + std::string(28, '\0') +
                        big_endian(0xF6D6, 4) + big_endian(0x10000, 4) + big_endian(0xD32D, 4) +
                        std::string(52, '\0');
  while (profile.size() < 300) {
    profile += static_cast<char>(profile.size() * 37);
  }
  return profile;
}

inline std::string png_chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  const auto sum =
      crc32(0, reinterpret_cast<const Bytef*>(body.data()), static_cast<uInt>(body.size()));
  return big_endian(count_of(data), 4) + body + big_endian(static_cast<long>(sum), 4);
}

struct PngKind {
  enum ColourType { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

  ColourType type = rgb;
  int bits = 8;
  bool interlaced = false;
  std::string chunks = {};  ///< Before the pixels.

  [[nodiscard]] int channels() const {
    constexpr std::array counts = {1, 0, 3, 1, 2, 0, 4};
    return at(counts, type);
  }
};

inline std::string png_header(Size size, const PngKind& kind) {
  return "\x89PNG\r\n\x1A\n" +
         png_chunk("IHDR", big_endian(size.width, 4) + big_endian(size.height, 4) +
                               big_endian(kind.bits, 1) + big_endian(kind.type, 1) +
                               big_endian(kind.interlaced ? 1 : 0, 3));
}

inline std::string png_file(Size size, const PngKind& kind, const SampleAt& sample_at) {
  // Each pass as its first pixel and its steps.
  const std::vector<Rect> adam7 = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                   {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  std::string rows;
  for (const Rect pass : kind.interlaced ? adam7 : std::vector{Rect{0, 0, 1, 1}}) {
    for (int y = pass.y; y < size.height && pass.x < size.width; y += pass.height) {
      std::vector<int> samples;
      for (int x = pass.x; x < size.width; x += pass.width) {
        for (int channel = 0; channel < kind.channels(); ++channel) {
          samples.push_back(sample_at(x, y, channel));
        }
      }
      rows += '\0' + packed(samples, kind.bits);
    }
  }
  return png_header(size, kind) + kind.chunks + png_chunk("IDAT", deflated(rows)) +
         png_chunk("IEND", "");
}

/// A TIFF header and one directory that holds the orientation tag.
inline std::string exif_block(int orientation, bool big = true) {
  const auto number = big ? big_endian : little_endian;
  return (big ? "MM" : "II") + number(42, 2) + number(8, 4) + number(1, 2) + number(0x112, 2) +
         number(3, 2) + number(1, 4) + number(orientation, 2) + number(0, 2) + number(0, 4);
}

struct JpegKind {
  J_COLOR_SPACE space = JCS_RGB;
  int quality = 95;
  bool progressive = false;
  std::string exif = {};
};

inline std::string jpeg_file(Size size, const JpegKind& kind, const SampleAt& sample_at) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct encoder{};
  encoder.err = jpeg_std_error(&errors);
  jpeg_create_compress(&encoder);
  unsigned char* bytes = nullptr;
  unsigned long length = 0;
  jpeg_mem_dest(&encoder, &bytes, &length);
  encoder.image_width = static_cast<JDIMENSION>(size.width);
  encoder.image_height = static_cast<JDIMENSION>(size.height);
  encoder.in_color_space = kind.space;
  const int colours = kind.space == JCS_CMYK ? 4 : 3;
  encoder.input_components = kind.space == JCS_GRAYSCALE ? 1 : colours;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, kind.quality, TRUE);
  if (kind.progressive) {
    jpeg_simple_progression(&encoder);
  }
  jpeg_start_compress(&encoder, TRUE);
  if (!kind.exif.empty()) {
    const std::string segment = std::string("Exif\0\0", 6) + kind.exif;
    jpeg_write_marker(&encoder, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(segment.data()),
                      static_cast<unsigned>(segment.size()));
  }
  for (int y = 0; y < size.height; ++y) {
    const int channels = encoder.input_components;
    Buffer<JSAMPLE> row(size.width * channels);
    for (int i = 0; i < row.size(); ++i) {
      row[i] = static_cast<JSAMPLE>(sample_at(i / channels, y, i % channels));
    }
    JSAMPROW pointer = row.data();
    jpeg_write_scanlines(&encoder, &pointer, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  std::string file(reinterpret_cast<const char*>(bytes), length);
  std::free(bytes);
  return file;
}

inline std::string bgr_row(int width, int y, const SampleAt& rgb_at) {
  std::string row;
  for (int i = 0; i < 3 * width; ++i) {
    row += static_cast<char>(rgb_at(i / 3, y, 2 - i % 3));
  }
  return row;
}

/// A negative height stands for rows from the top down.
inline std::string bmp_header(Size size) {
  return "BM" + little_endian(0, 8) + little_endian(54, 4) + little_endian(40, 4) +
         little_endian(size.width, 4) + little_endian(size.height, 4) + little_endian(1, 2) +
         little_endian(24, 2) + std::string(24, '\0');
}

inline std::string bmp_file(Size size, bool top_down, const SampleAt& rgb_at) {
  std::string file = bmp_header({size.width, top_down ? -size.height : size.height});
  for (int y = 0; y < size.height; ++y) {
    file += bgr_row(size.width, top_down ? y : size.height - 1 - y, rgb_at);
    file.append(static_cast<std::size_t>(size.width % 4), '\0');
  }
  return file;
}

inline std::string tga_header(Size size) {
  return big_endian(2, 3) + std::string(9, '\0') + little_endian(size.width, 2) +
         little_endian(size.height, 2) + little_endian(24, 2);
}

inline std::string tga_file(Size size, const SampleAt& rgb_at) {
  std::string file = tga_header(size);
  for (int y = size.height - 1; y >= 0; --y) {
    file += bgr_row(size.width, y, rgb_at);
  }
  return file;
}

}  // namespace strokecut::test
