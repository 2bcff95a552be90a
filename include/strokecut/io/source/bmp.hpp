#pragma once

// What stb_image does not read of a BMP: its resolution, and run-length pixels.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "strokecut/io/input.hpp"
#include "strokecut/io/source/colour_models.hpp"
#include "strokecut/io/source/reader.hpp"

namespace strokecut::detail {

struct BmpHeader {
  static constexpr std::size_t file_header_size = 14;

  std::size_t pixels_at = 0;
  std::size_t palette_at = 0;
  Size size;  ///< The height is negative if the rows run downwards.
  int bits = 0;
  int compression = 0;
  std::optional<Resolution> resolution;

  /// None unless the input begins with BITMAPINFOHEADER or a later version of it.
  static std::optional<BmpHeader> of(Input& input) {
    constexpr std::size_t info_size = 40;
    const std::string_view bytes = input.peek(file_header_size + info_size);
    const auto field = [&](std::size_t offset, std::size_t length = 4) {
      std::uint32_t value = 0;
      while (length-- > 0) {
        value = value << 8U | static_cast<unsigned char>(bytes[offset + length]);
      }
      return value;
    };
    if (!bytes.starts_with("BM") || bytes.size() < file_header_size + info_size ||
        field(14) < info_size) {
      return std::nullopt;
    }
    return BmpHeader{field(10),
                     file_header_size + field(14),
                     {static_cast<int>(field(18)), static_cast<int>(field(22))},
                     static_cast<int>(field(28, 2)),
                     static_cast<int>(field(30)),
                     resolution_of(field(38) / 100.0, field(42) / 100.0, per_centimetre)};
  }

  [[nodiscard]] bool has_runs() const {
    return (compression == 1 && bits == 8) || (compression == 2 && bits == 4);
  }
};

/// BI_RLE8 and BI_RLE4. Pixels that the file skips have the palette's first colour.
class RunLengthBmpReader : public Reader {
 public:
  RunLengthBmpReader(Input& input, const BmpHeader& bmp) : input_(input), bmp_(bmp) {
    require(bmp.size.height >= 0 && bmp.palette_at <= bmp.pixels_at, "the BMP is damaged");
    header.size = bmp.size;
    header.metadata.resolution = bmp.resolution;
  }

  Image decode(Purpose /*purpose*/) override {
    const std::string_view table = take(bmp_.pixels_at).substr(bmp_.palette_at);
    FilePalette palette(256);
    for (std::size_t i = 0; i < smaller(palette.size(), table.size() / 4); ++i) {
      palette[i] = {byte(table, 4 * i + 2), byte(table, 4 * i + 1), byte(table, 4 * i)};
    }
    indices_ = Buffer<std::uint8_t>(header.size.area());
    while (next_.y < header.size.height) {
      follow_command();
    }
    return through_palette(indices_, header.size, palette);
  }

 private:
  static std::uint8_t byte(std::string_view bytes, std::size_t index) {
    return static_cast<std::uint8_t>(bytes[index]);
  }

  std::string_view take(std::size_t count) {
    const std::string_view bytes = input_.take(count);
    require(bytes.size() == count, cut_short);
    return bytes;
  }

  void follow_command() {
    enum Escape { end_of_row, end_of_bitmap, jump };
    const std::string_view command = take(2);
    const std::uint8_t count = byte(command, 0);
    const std::uint8_t code = byte(command, 1);
    if (count > 0) {
      put(command.substr(1), count);
    } else if (code == end_of_row) {
      next_ = {0, next_.y + 1};
    } else if (code == end_of_bitmap) {
      next_.y = header.size.height;
    } else if (code == jump) {
      const std::string_view step = take(2);
      next_ = {smaller(next_.x + byte(step, 0), header.size.width), next_.y + byte(step, 1)};
    } else {  // So many pixels as they are, padded to 16 bits.
      put(take(2 * static_cast<std::size_t>(divide_up(code * bmp_.bits, 16))), code);
    }
  }

  /// Repeats the bytes as needed. Some programs also code a row's padding, which is dropped.
  void put(std::string_view bytes, std::size_t count) {
    const std::ptrdiff_t row = header.size.height - 1 - next_.y;
    for (std::size_t i = 0; i < count && next_.x < header.size.width; ++i, ++next_.x) {
      const std::uint8_t whole = byte(bytes, (bmp_.bits == 8 ? i : i / 2) % bytes.size());
      const int half = i % 2 == 0 ? whole / 16 : whole % 16;
      indices_[row * header.size.width + next_.x] =
          bmp_.bits == 8 ? whole : static_cast<std::uint8_t>(half);
    }
  }

  Input& input_;
  BmpHeader bmp_;
  Buffer<std::uint8_t> indices_;
  Point next_;  ///< From the bottom left.
};

}  // namespace strokecut::detail
