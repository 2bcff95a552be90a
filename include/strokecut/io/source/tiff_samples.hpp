#pragma once

// A TIFF's samples as numbers, from strips or tiles, interleaved or in planes.

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "strokecut/image/image.hpp"
#include "strokecut/io/source/tiff_file.hpp"

namespace strokecut::detail {

/// Converts the first `count` samples of a stored row.
template <Sample T>
using Unpack = void (*)(const std::uint8_t* row, int bits, std::ptrdiff_t count, T* samples);

/// libtiff has put whole bytes in our order. Samples of other widths begin at the highest bit.
template <Sample T>
void unpack_unsigned(const std::uint8_t* row, int bits, std::ptrdiff_t count, T* samples) {
  if (bits == 8 * sizeof(T)) {
    std::memcpy(samples, row, static_cast<std::size_t>(count) * sizeof(T));
    return;
  }
  std::uint32_t pending = 0;
  for (int held = 0; count-- > 0; held -= bits) {
    for (; held < bits; held += 8) {
      pending = pending << 8U | *row++;
    }
    *samples++ = static_cast<T>(pending >> (held - bits) & ((1U << bits) - 1));
  }
}

/// IEEE 754's binary16.
struct HalfFloat {
  std::uint16_t bits;

  explicit operator float() const {
    const int exponent = bits >> 10 & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    const float magnitude =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    return (bits >> 15 != 0 ? -1.0F : 1.0F) * (exponent == 31 ? HUGE_VALF : magnitude);
  }
};

template <class Stored>
void unpack_floats(const std::uint8_t* row, int /*bits*/, std::ptrdiff_t count, float* samples) {
  for (Stored value; count-- > 0; row += sizeof(Stored)) {
    std::memcpy(&value, row, sizeof(Stored));
    if constexpr (std::is_same_v<Stored, double>) {  // The largest double often marks no data.
      value = std::abs(value) <= DBL_MAX ? std::clamp<double>(value, -FLT_MAX, FLT_MAX) : value;
    }
    *samples++ = static_cast<float>(value);
  }
}

/// For samples that are not unsigned numbers of up to 16 bits.
inline Unpack<float> float_unpacker(int format, int bits) {
  struct Kind {
    int format;
    int bits;
    Unpack<float> unpack;
  };
  for (const Kind kind : {Kind{SAMPLEFORMAT_UINT, 32, unpack_floats<std::uint32_t>},
                          {SAMPLEFORMAT_UINT, 64, unpack_floats<std::uint64_t>},
                          {SAMPLEFORMAT_INT, 8, unpack_floats<std::int8_t>},
                          {SAMPLEFORMAT_INT, 16, unpack_floats<std::int16_t>},
                          {SAMPLEFORMAT_INT, 32, unpack_floats<std::int32_t>},
                          {SAMPLEFORMAT_INT, 64, unpack_floats<std::int64_t>},
                          {SAMPLEFORMAT_IEEEFP, 16, unpack_floats<HalfFloat>},
                          {SAMPLEFORMAT_IEEEFP, 32, unpack_floats<float>},
                          {SAMPLEFORMAT_IEEEFP, 64, unpack_floats<double>}}) {
    if (kind.format == format && kind.bits == bits) {
      return kind.unpack;
    }
  }
  throw Error("TIFF samples of " + std::to_string(bits) + " bits in sample format " +
              std::to_string(format) + " are not read");
}

/// A strip or a tile at a time.
class TiffBlocks {
 public:
  TiffBlocks(const TiffFile& file, Size image)
      : file_(file), image_(image), tiled_(TIFFIsTiled(file.get()) != 0) {
    const auto length = [&](ttag_t tag, int most) {
      return static_cast<int>(smaller<std::int64_t>(file.field<std::uint32_t>(tag), most));
    };
    block_ = tiled_ ? Size{length(TIFFTAG_TILEWIDTH, max_coordinate + 1),
                           length(TIFFTAG_TILELENGTH, max_coordinate + 1)}
                    : Size{image.width, length(TIFFTAG_ROWSPERSTRIP, image.height)};
    check_image_size(block_);
    row_bytes_ = tiled_ ? TIFFTileRowSize(file.get()) : TIFFScanlineSize(file.get());
    bytes_ = Buffer<std::uint8_t>(tiled_ ? TIFFTileSize(file.get()) : TIFFStripSize(file.get()));
    file.check(row_bytes_ > 0 && bytes_.size() / row_bytes_ >= block_.height);
  }

  /// The image with these of each pixel's samples as its channels.
  template <Sample T>
  Buffer<T> read(const std::vector<int>& wanted, Unpack<T> unpack) {
    const int channels = count_of(wanted);
    const int bits = file_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const bool planar = file_.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::ptrdiff_t step = planar ? 1 : file_.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    Buffer<T> samples(image_.area() * channels);
    Buffer<T> row(step * image_.width);
    for (int plane = 0; plane < (planar ? channels : 1); ++plane) {
      for_each_row(planar ? at(wanted, plane) : 0, [&](Point start, int width, const auto* bytes) {
        unpack(bytes, bits, step * width, row.data());
        T* pixels = &samples[(std::ptrdiff_t{start.y} * image_.width + start.x) * channels];
        for (int channel = plane; channel < (planar ? plane + 1 : channels); ++channel) {
          const T* from = &row[planar ? 0 : at(wanted, channel)];
          for (int x = 0; x < width; ++x) {
            pixels[x * channels + channel] = from[x * step];
          }
        }
      });
    }
    return samples;
  }

 private:
  template <class Visit>
  void for_each_row(int plane, const Visit& visit) {
    for (int top = 0; top < image_.height; top += block_.height) {
      for (int left = 0; left < image_.width; left += block_.width) {
        const int height = smaller(block_.height, image_.height - top);
        file_.check(load({left, top}, plane) >= height * row_bytes_);
        for (int y = 0; y < height; ++y) {
          visit(Point{left, top + y}, smaller(block_.width, image_.width - left),
                &bytes_[y * row_bytes_]);
        }
      }
    }
  }

  tmsize_t load(Point corner, int plane) {
    TIFF* tiff = file_.get();
    const auto x = static_cast<std::uint32_t>(corner.x);
    const auto y = static_cast<std::uint32_t>(corner.y);
    const auto sample = static_cast<std::uint16_t>(plane);
    return tiled_
               ? TIFFReadTile(tiff, bytes_.data(), x, y, 0, sample)
               : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, sample), bytes_.data(), -1);
  }

  const TiffFile& file_;
  Size image_;
  bool tiled_;
  Size block_;
  std::ptrdiff_t row_bytes_ = 0;
  Buffer<std::uint8_t> bytes_;
};

}  // namespace strokecut::detail
