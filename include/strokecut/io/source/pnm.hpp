#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "strokecut/image/image.hpp"
#include "strokecut/io/input.hpp"
#include "strokecut/io/source/reader.hpp"
#include "strokecut/io/source/stored_layout.hpp"

namespace strokecut::detail {

/// PBM, PGM and PPM, as text or binary. stb_image reads two of the six, ignores their largest value
/// and swaps the bytes of 16-bit samples.
class PnmReader : public Reader {
 public:
  /// The input starts with "P1" to "P6".
  explicit PnmReader(Input& input) : input_(input) {
    const int kind = input.take(2)[1] - '1';
    binary_ = kind >= 3;
    bitmap_ = kind % 3 == 0;
    channels_ = kind % 3 == 2 ? 3 : 1;
    header.size = {number(), number()};
    white_ = bitmap_ ? 1 : number();
    require(white_ > 0 && white_ <= 65535, "its largest value is not from 1 to 65535");
    input.take(binary_ ? 1 : 0);
  }

  /// Stretches the samples to full scale, unless they are ids, to be kept.
  Image decode(Purpose purpose) override {
    const bool keep_values = purpose == Purpose::ids;
    return white_ > 255 ? read_rows<std::uint16_t>(keep_values)
                        : read_rows<std::uint8_t>(keep_values);
  }

 private:
  template <Sample T>
  Image read_rows(bool keep_values) {
    const int row_length = header.size.width * channels_;
    Buffer<T> samples(std::ptrdiff_t{row_length} * header.size.height);
    for (T* row = samples.begin(); row != samples.end(); row += row_length) {
      if (binary_) {
        read_binary(row, row_length);
      } else {
        std::generate_n(row, row_length,
                        [&] { return static_cast<T>(smaller(number(bitmap_ ? 1 : 9), white_)); });
      }
    }
    const float gain = full_scale<T> / static_cast<float>(white_);
    if (bitmap_ || (!keep_values && gain > 1)) {
      for (T& sample : samples) {
        const int level = bitmap_ ? 1 - sample : smaller<int>(sample, white_);  // 1 is black.
        sample = static_cast<T>(std::lrint(static_cast<float>(level) * gain));
      }
    }
    return Image(std::move(samples), header.size, stored_layout(channels_));
  }

  template <Sample T>
  void read_binary(T* row, int length) {
    const int count = bitmap_ ? divide_up(length, 8) : length * int{sizeof(T)};
    const std::string_view text = input_.take(static_cast<std::size_t>(count));
    require(count_of(text) == count, cut_short);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    for (int i = 0; i < length; ++i) {
      if constexpr (sizeof(T) == 2) {
        row[i] = static_cast<T>(bytes[2 * i] << 8 | bytes[2 * i + 1]);
      } else {
        row[i] = bitmap_ ? static_cast<T>(bytes[i / 8] >> (7 - i % 8) & 1) : bytes[i];
      }
    }
  }

  /// The next character, or 0 at the end.
  char next() {
    const std::string_view text = input_.peek(1);
    return text.empty() ? '\0' : text[0];
  }

  int number(int most_digits = 9) {
    constexpr std::string_view gaps = " \t\r\n\v\f#";
    for (bool in_comment = false; in_comment || gaps.find(next()) != std::string_view::npos;) {
      in_comment = next() == '#' || (in_comment && next() != '\n' && next() != '\r');
      require(!input_.take(1).empty(), cut_short);
    }
    require(!input_.peek(1).empty(), cut_short);
    const auto at_digit = [&] { return next() >= '0' && next() <= '9'; };
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && at_digit(); ++digits) {
      value = 10 * value + (input_.take(1)[0] - '0');
    }
    require(digits > 0 && (most_digits == 1 || !at_digit()), "it has a malformed or huge number");
    return value;
  }

  Input& input_;
  int channels_ = 1;
  int white_ = 1;
  bool binary_ = false;
  bool bitmap_ = false;
};

}  // namespace strokecut::detail
