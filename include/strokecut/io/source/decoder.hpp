#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "strokecut/io/input.hpp"
#include "strokecut/io/source/bmp.hpp"
#include "strokecut/io/source/codecs.hpp"
#include "strokecut/io/source/gif.hpp"
#include "strokecut/io/source/pnm.hpp"
#include "strokecut/io/source/stb.hpp"

namespace strokecut::detail {

/// The name of a well-known format that we do not read; null for any other start of a file.
inline const char* foreign_format(std::string_view start) {
  struct Signature {
    std::size_t offset;
    std::string_view bytes;
    const char* format;
  };
  const auto has = [&](const char* brand) { return start.find(brand) != std::string_view::npos; };
  // Both are ISO media files, whose first box lists their brands.
  if (start.find("ftyp") == 4 && (has("avif") || has("avis"))) {
    return "AVIF";
  }
  if (start.find("ftyp") == 4 && (has("hei") || has("hev") || has("mif1") || has("msf1"))) {
    return "HEIC";
  }
  for (const Signature& signature : {Signature{0, "\xFF\x0A", "JPEG XL"},
                                     {4, "JXL \r\n", "JPEG XL"},
                                     {0, "\xFF\x4F\xFF\x51", "JPEG 2000"},
                                     {4, "jP  \r\n", "JPEG 2000"},
                                     {0, "8BPS", "Photoshop"},
                                     {0, "%PDF", "PDF"},
                                     {0, "v/1\x01", "OpenEXR"},
                                     {128, "DICM", "DICOM"}}) {
    if (start.find(signature.bytes, signature.offset) == signature.offset) {
      return signature.format;
    }
  }
  return nullptr;
}

inline const Codec* codec_of(std::string_view start) {
  using namespace std::string_view_literals;
  if (start.starts_with("\x89PNG")) {
    return &png_codec;
  }
  if (start.starts_with("\xFF\xD8") || start.starts_with("\xFF\xFF")) {  // Fill may lead.
    return &jpeg_codec;
  }
  for (const std::string_view signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (start.starts_with(signature)) {
      return &tiff_codec;
    }
  }
  return start.starts_with("RIFF") && start.find("WEBP", 8) == 8 ? &webp_codec : nullptr;
}

inline std::unique_ptr<Reader> open_jpeg_with_stb(Input& input) {
  const std::optional<Size> size = stb_size(input);
  require(size.has_value(),
          "the JPEG is damaged or cut short, or is 12-bit, lossless or arithmetic-coded");
  auto reader = std::make_unique<StbReader>(input, *size, 512);  // A bit for each block of 64.
  reader->header.lossy = true;
  Exif(input.peek(1 << 20)).fill_in(reader->header);
  return reader;
}

/// GIF, BMP, and TGA, which has no signature.
inline std::unique_ptr<Reader> open_plain_format(Input& input, std::string_view start) {
  const std::optional<BmpHeader> bmp = BmpHeader::of(input);
  if (bmp && bmp->has_runs()) {
    return std::make_unique<RunLengthBmpReader>(input, *bmp);
  }
  const char* foreign = foreign_format(start);
  const std::optional<Size> size = foreign == nullptr ? stb_size(input) : std::nullopt;
  if (!size) {
    const std::string found =
        foreign != nullptr ? std::string("its format is ") + foreign + ", and " : "";
    throw Error(found + "it is not a JPEG, PNG, TIFF, WebP, GIF, BMP, TGA or PNM image");
  }
  const bool is_gif = start.starts_with("GIF8");
  if (is_gif) {
    check_image_size(*size);
    check_one_gif_frame(input);
  }
  // A TGA spends two bytes on a run of 128. A GIF's code of 12 bits stands for up to 4096.
  auto reader = std::make_unique<StbReader>(input, *size, is_gif ? 4096 : 64);
  reader->header.metadata.resolution = bmp ? bmp->resolution : std::nullopt;
  return reader;
}

inline std::unique_ptr<Reader> open_by_signature(Input& input) {
  const std::string start(input.peek(132));
  require(!start.empty(), "the file is empty");
  if (const Codec* codec = codec_of(start)) {
    if (codec->open == nullptr && codec != &jpeg_codec) {
      throw Error(codec->is_missing());
    }
    return codec->open != nullptr ? codec->open(input) : open_jpeg_with_stb(input);
  }
  if (start.size() > 1 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6') {
    return std::make_unique<PnmReader>(input);
  }
  return open_plain_format(input, start);
}

/// Finds the format from the first bytes, whatever the file's name, and checks the header against
/// the limits before any pixel is decoded.
class Decoder {
 public:
  explicit Decoder(Input& input) : reader_(open_by_signature(input)) {
    check_image_size(header().size);
  }

  /// Of the upright picture.
  [[nodiscard]] Size size() const { return header().orientation.upright(header().size); }
  [[nodiscard]] bool is_lossy() const { return header().lossy; }

  /// The upright picture.
  Image decode(Purpose purpose = Purpose::picture) {
    const Orientation& turn = header().orientation;
    return turn.upright(reader_->decode(purpose)).with_metadata(turn.upright(header().metadata));
  }

 private:
  [[nodiscard]] const Header& header() const { return reader_->header; }

  std::unique_ptr<Reader> reader_;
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
