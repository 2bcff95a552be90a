#pragma once

#include <png.h>

#include <array>
#include <bit>
#include <csetjmp>
#include <cstdint>
#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "strokecut/image/image.hpp"
#include "strokecut/io/input.hpp"
#include "strokecut/io/output_file.hpp"
#include "strokecut/io/stored_layout.hpp"

namespace strokecut::detail {

/// libpng's state, with its errors, which it reports by longjmp, turned into exceptions.
class PngSession {
 public:
  PngSession(const PngSession&) = delete;
  PngSession& operator=(const PngSession&) = delete;

 protected:
  enum class Direction { read, write };

  explicit PngSession(Direction direction) : direction_(direction) {
    const auto create =
        direction == Direction::read ? png_create_read_struct : png_create_write_struct;
    png_ = create(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) {
      destroy();
      throw std::bad_alloc();
    }
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // We check our own.
  }
  ~PngSession() { destroy(); }

  /// Runs calls of libpng. They must create nothing that has a destructor.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) {
      std::rethrow_exception(failure_);
    }
    calls();
  }

  /// Runs our code from within libpng, through which no exception may pass.
  template <class Action>
  static void called_back(png_structp png, const Action& action) {
    try {
      return action();
    } catch (...) {
      static_cast<PngSession*>(png_get_error_ptr(png))->failure_ = std::current_exception();
    }
    png_longjmp(png, 1);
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
    called_back(png, [&] { throw Error(std::string("libpng reports: ") + message); });
  }

  void destroy() {
    if (direction_ == Direction::read) {
      png_destroy_read_struct(&png_, &info_, nullptr);
    } else {
      png_destroy_write_struct(&png_, &info_);
    }
  }

  Direction direction_;
  std::exception_ptr failure_;
};

/// Reads the header when it is made, and the pixels on request.
class PngReader : PngSession {
 public:
  explicit PngReader(Input& input) : PngSession(Direction::read) {
    png_set_read_fn(png_, &input, [](png_structp png, png_bytep destination, std::size_t count) {
      called_back(png, [&] {
        const std::string_view bytes = static_cast<Input*>(png_get_io_ptr(png))->take(count);
        require(bytes.size() == count, cut_short);
        bytes.copy(reinterpret_cast<char*>(destination), count);
      });
    });
    guarded([&] {
      // Of the optional chunks only transparency and EXIF matter; text can inflate a thousandfold.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                  reinterpret_cast<png_const_bytep>("eXIf"), 1);
      png_read_info(png_, info_);
    });
  }

  [[nodiscard]] Size size() const {
    return {static_cast<int>(png_get_image_width(png_, info_)),
            static_cast<int>(png_get_image_height(png_, info_))};
  }

  /// The EXIF block that comes before the pixels, if there is one.
  [[nodiscard]] std::string_view exif() const {
    png_uint_32 length = 0;
    png_bytep bytes = nullptr;
    png_get_eXIf_1(png_, info_, &length, &bytes);
    return {reinterpret_cast<const char*>(bytes), length};
  }

  /// With `keep_indices`, a palette image comes as a grey one of its indices.
  Image decode(bool keep_indices) {
    guarded([&] {
      if (keep_indices && png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) {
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
  template <Sample T>
  Image read_rows() {
    const int channels = png_get_channels(png_, info_);
    const std::ptrdiff_t row_length = std::ptrdiff_t{size().width} * channels;
    Buffer<T> samples(row_length * size().height);
    guarded([&] {
      for (int pass = 0; pass < passes_; ++pass) {
        for (T* row = samples.begin(); row != samples.end(); row += row_length) {
          png_read_row(png_, reinterpret_cast<png_bytep>(row), nullptr);
        }
      }
      png_read_end(png_, nullptr);
    });
    return Image(std::move(samples), size(), stored_layout(channels));
  }

  int passes_ = 1;
};

/// Writes a PNG a row at a time.
class PngWriter : PngSession {
 public:
  enum class Content { shaded, flat };

  /// `channels` are as in stored_layout(); `bits` are 8 or 16, or 2 for rows that are packed.
  PngWriter(OutputFile& file, Size size, int channels, int bits, Content content = Content::shaded)
      : PngSession(Direction::write) {
    const auto write = [](png_structp png, png_bytep bytes, std::size_t count) {
      called_back(png, [&] {
        static_cast<OutputFile*>(png_get_io_ptr(png))
            ->write({reinterpret_cast<const char*>(bytes), count});
      });
    };
    png_set_write_fn(png_, &file, write, [](png_structp) {});
    constexpr std::array types = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                  PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    guarded([&] {
      png_set_IHDR(png_, info_, static_cast<png_uint_32>(size.width),
                   static_cast<png_uint_32>(size.height), bits, at(types, channels - 1),
                   PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
      // One filter and no search for matches: several times as fast, for slightly larger files.
      constexpr int zlib_run_lengths = 3;
      png_set_filter(png_, PNG_FILTER_TYPE_BASE,
                     content == Content::flat && bits <= 8 ? PNG_FILTER_NONE : PNG_FILTER_UP);
      png_set_compression_mem_level(png_, 5);  // Its hash table goes unused, yet is kept up.
      png_set_compression_strategy(png_, zlib_run_lengths);
      png_write_info(png_, info_);
      use_native_byte_order();
    });
  }

  void write_row(const void* samples) {
    guarded([&] { png_write_row(png_, static_cast<png_const_bytep>(samples)); });
  }

  void finish() {
    guarded([&] { png_write_end(png_, nullptr); });
  }
};

}  // namespace strokecut::detail
