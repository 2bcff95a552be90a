#pragma once

#include <png.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "strokecut/io/input.hpp"
#include "strokecut/io/output_file.hpp"
#include "strokecut/io/source/error_bridge.hpp"
#include "strokecut/io/source/exif.hpp"
#include "strokecut/io/source/reader.hpp"
#include "strokecut/io/source/rows.hpp"
#include "strokecut/io/source/stored_layout.hpp"

namespace strokecut::detail {

/// libpng's state, with its errors as exceptions.
class PngSession : protected ErrorBridge {
 public:
  PngSession(const PngSession&) = delete;
  PngSession& operator=(const PngSession&) = delete;

 protected:
  enum class Direction { read, write };

  explicit PngSession(Direction direction) : direction_(direction) {
    const auto create =
        direction == Direction::read ? png_create_read_struct : png_create_write_struct;
    png_ = create(PNG_LIBPNG_VER_STRING, static_cast<ErrorBridge*>(this), fail,
                  [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) {
      destroy();
      throw std::bad_alloc();
    }
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // We check our own.
    // A profile is only passed on. libpng would refuse a widespread version of sRGB's.
    png_set_option(png_, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
  }
  ~PngSession() { destroy(); }

  static ErrorBridge& bridge(png_structp png) {
    return *static_cast<ErrorBridge*>(png_get_error_ptr(png));
  }

  void use_native_byte_order() {
    if constexpr (std::endian::native == std::endian::little) {
      png_set_swap(png_);
    }
  }

  png_structp png_ = nullptr;
  png_infop info_ = nullptr;

 private:
  static void fail(png_structp png, png_const_charp message) {
    bridge(png).called_back([&] { throw Error(std::string("libpng reports: ") + message); });
  }

  void destroy() {
    if (direction_ == Direction::read) {
      png_destroy_read_struct(&png_, &info_, nullptr);
    } else {
      png_destroy_write_struct(&png_, &info_);
    }
  }

  Direction direction_;
};

class PngReader : public Reader, PngSession {
 public:
  explicit PngReader(Input& input) : PngSession(Direction::read) {
    png_set_read_fn(png_, &input, [](png_structp png, png_bytep destination, std::size_t count) {
      bridge(png).called_back([&] {
        const std::string_view bytes = static_cast<Input*>(png_get_io_ptr(png))->take(count);
        require(bytes.size() == count, cut_short);
        bytes.copy(reinterpret_cast<char*>(destination), count);
      });
    });
    guarded([&] {
      // Of the optional chunks, only these and transparency matter. Text can inflate a
      // thousandfold.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                  reinterpret_cast<png_const_bytep>("eXIf\0iCCP\0pHYs"), 3);
      png_read_info(png_, info_);
    });
    header.size = {static_cast<int>(png_get_image_width(png_, info_)),
                   static_cast<int>(png_get_image_height(png_, info_))};
    read_metadata();
  }

  Image decode(Purpose purpose) override {
    guarded([&] {
      if (purpose == Purpose::ids && png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) {
        png_set_packing(png_);
      } else {
        png_set_expand(png_);
      }
      use_native_byte_order();
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    return png_get_bit_depth(png_, info_) == 16 ? read_rows<std::uint16_t>()
                                                : read_rows<std::uint8_t>();
  }

 private:
  void read_metadata() {
    png_uint_32 length = 0;
    png_bytep bytes = nullptr;
    png_charp name = nullptr;
    int compression = 0;
    if (png_get_iCCP(png_, info_, &name, &compression, &bytes, &length) != 0) {
      header.metadata.profile.assign(bytes, bytes + length);
    }
    header.metadata.resolution =
        resolution_of(png_get_x_pixels_per_meter(png_, info_) / 100.0,
                      png_get_y_pixels_per_meter(png_, info_) / 100.0, per_centimetre);
    if (png_get_eXIf_1(png_, info_, &length, &bytes) != 0) {
      Exif({reinterpret_cast<const char*>(bytes), length}).fill_in(header);
    }
  }

  template <Sample T>
  Image read_rows() {
    const int channels = png_get_channels(png_, info_);
    const std::ptrdiff_t row_length = std::ptrdiff_t{header.size.width} * channels;
    Buffer<T> samples(row_length * header.size.height);
    guarded([&] {
      for (int pass = 0; pass < passes_; ++pass) {
        for (T* row = samples.begin(); row != samples.end(); row += row_length) {
          png_read_row(png_, reinterpret_cast<png_bytep>(row), nullptr);
        }
      }
      png_read_end(png_, nullptr);
    });
    return Image(std::move(samples), header.size, stored_layout(channels));
  }

  int passes_ = 1;
};

class PngWriter : PngSession {
 public:
  static void write(OutputFile& file, const Rows& rows) {
    PngWriter writer(file);
    Buffer<std::uint8_t> row(rows.row_bytes());
    writer.guarded([&] {
      writer.write_header(rows);
      for (int y = 0; y < rows.size.height; ++y) {
        rows.read(y, row.data());
        png_write_row(writer.png_, row.data());
      }
      png_write_end(writer.png_, nullptr);
    });
  }

 private:
  explicit PngWriter(OutputFile& file) : PngSession(Direction::write) {
    const auto put = [](png_structp png, png_bytep bytes, std::size_t count) {
      bridge(png).called_back([&] {
        static_cast<OutputFile*>(png_get_io_ptr(png))
            ->write({reinterpret_cast<const char*>(bytes), count});
      });
    };
    png_set_write_fn(png_, &file, put, [](png_structp) {});
  }

  void write_header(const Rows& rows) {
    constexpr std::array types = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                  PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    png_set_IHDR(png_, info_, static_cast<png_uint_32>(rows.size.width),
                 static_cast<png_uint_32>(rows.size.height), rows.bits(),
                 at(types, rows.channels - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    if (const std::string& profile = rows.metadata.profile; !profile.empty()) {
      png_set_benign_errors(png_, 1);  // A damaged profile is left out, and the picture is written.
      png_set_iCCP(png_, info_, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                   reinterpret_cast<png_const_bytep>(profile.data()),
                   static_cast<png_uint_32>(profile.size()));
    }
    if (const auto& resolution = rows.metadata.resolution) {
      const auto per_metre = [](double density) {
        return static_cast<png_uint_32>(std::lround(100 * density / centimetres_per_inch));
      };
      png_set_pHYs(png_, info_, per_metre(resolution->x), per_metre(resolution->y),
                   PNG_RESOLUTION_METER);
    }
    // One filter and no search for matches: several times as fast, for slightly larger files.
    constexpr int zlib_run_lengths = 3;
    png_set_filter(png_, PNG_FILTER_TYPE_BASE,
                   rows.flat && rows.bits() == 8 ? PNG_FILTER_NONE : PNG_FILTER_UP);
    png_set_compression_mem_level(png_, 5);  // Its hash table goes unused, yet is kept up.
    png_set_compression_strategy(png_, zlib_run_lengths);
    png_write_info(png_, info_);
    use_native_byte_order();
  }
};

}  // namespace strokecut::detail
