#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "strokecut/image/image.hpp"
#include "strokecut/io/input.hpp"
#include "strokecut/io/jpeg_segments.hpp"
#include "strokecut/io/orientation.hpp"
#include "strokecut/io/png.hpp"
#include "strokecut/io/pnm.hpp"
#include "strokecut/io/stb_decoder.hpp"

namespace strokecut::detail {

/// Finds the format from the first bytes, whatever the file's name, and checks the header against
/// the limits before any pixel is decoded.
class Decoder {
 public:
  explicit Decoder(Input& input) : input_(input) {
    const std::string_view start = input.peek(4);
    require(!start.empty(), "the file is empty");
    if (start == "\x89PNG") {
      stored_ = png_.emplace(input).size();
      orientation_ = Orientation::from_exif(png_->exif());
    } else if (start.size() > 1 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6') {
      stored_ = pnm_.emplace(input).size();
    } else {
      jpeg_ = start.starts_with("\xFF\xD8") || start.starts_with("\xFF\xFF");  // Fill may lead.
      orientation_ = jpeg_ ? survey_jpeg(input, start_of_scan) : Orientation();
      const std::optional<Size> size = stb_size(input);
      require(size.has_value(),
              jpeg_ ? "the JPEG is damaged or cut short, or is 12-bit, lossless or arithmetic-coded"
                    : "it is not a JPEG, PNG, BMP, TGA or PNM image");
      stored_ = *size;
    }
    check_image_size(stored_);
  }

  /// Of the upright picture.
  [[nodiscard]] Size size() const { return orientation_.upright(stored_); }
  [[nodiscard]] bool is_jpeg() const { return jpeg_; }

  /// The upright picture. With `as_ids`, palette indices and small values stay as they are stored.
  Image decode(bool as_ids = false) {
    if (png_ || pnm_) {
      return orientation_.upright(png_ ? png_->decode(as_ids) : pnm_->decode(as_ids));
    }
    // stb decodes all that a header promises, even from nothing. A JPEG spends at least a bit on 64
    // pixels, and a TGA two bytes on 128.
    const auto least_bytes = static_cast<std::size_t>(stored_.area() / (jpeg_ ? 512 : 64));
    require(input_.peek(least_bytes).size() == least_bytes, cut_short);
    if (jpeg_) {
      survey_jpeg(input_, end_of_image);  // Further tables may come between the scans.
    }
    return orientation_.upright(stb_decode(input_));
  }

 private:
  Input& input_;
  std::optional<PngReader> png_;
  std::optional<PnmReader> pnm_;
  Size stored_;
  Orientation orientation_;
  bool jpeg_ = false;
};

/// Returns `action(decoder)` for the file, whose name any Error then gives.
template <class Action>
auto with_decoder(const std::filesystem::path& path, const Action& action) {
  return reading(path, [&] {
    Input input(path);
    Decoder decoder(input);
    return action(decoder);
  });
}

}  // namespace strokecut::detail
