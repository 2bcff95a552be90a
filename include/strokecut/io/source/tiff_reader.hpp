#pragma once

// What a TIFF's tags say, and what its samples mean.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "strokecut/io/source/colour_models.hpp"
#include "strokecut/io/source/reader.hpp"
#include "strokecut/io/source/stored_layout.hpp"
#include "strokecut/io/source/tiff_samples.hpp"

namespace strokecut::detail {

class TiffReader : public Reader {
 public:
  explicit TiffReader(Input& input) : file_(input) {
    choose_page();
    const auto length = [&](ttag_t tag) {
      return static_cast<int>(smaller<std::uint32_t>(file_.field<std::uint32_t>(tag), INT32_MAX));
    };
    header.size = {length(TIFFTAG_IMAGEWIDTH), length(TIFFTAG_IMAGELENGTH)};
    header.orientation = Orientation::from_tag(number(TIFFTAG_ORIENTATION));
    const int compression = number(TIFFTAG_COMPRESSION);
    header.lossy = compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG;
    header.metadata.resolution =
        resolution_of(file_.field<float>(TIFFTAG_XRESOLUTION),
                      file_.field<float>(TIFFTAG_YRESOLUTION), number(TIFFTAG_RESOLUTIONUNIT));
    std::uint32_t count = 0;
    if (const char* bytes = nullptr;
        TIFFGetField(file_.get(), TIFFTAG_ICCPROFILE, &count, &bytes) != 0) {
      header.metadata.profile.assign(bytes, count);
    }
    bits_ = number(TIFFTAG_BITSPERSAMPLE);
    model_ = file_.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (model_ == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        number(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
      file_.check(TIFFSetField(file_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0);
      model_ = PHOTOMETRIC_RGB;
    }
  }

  Image decode(Purpose purpose) override {
    Image image = decode_by_type(purpose);
    require(!file_.lost_data(), "the JPEG in it is damaged");
    return image;
  }

 private:
  [[nodiscard]] int number(ttag_t tag) const { return file_.field<std::uint16_t>(tag); }

  /// Thumbnails, overviews and transparency masks are no pages.
  void choose_page() {
    TIFF* tiff = file_.get();
    std::optional<toff_t> page;
    bool has_moved = false;
    for (;; has_moved = true) {
      const auto kind = file_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
      if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
        require(!page && file_.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) <= 1, is_a_stack);
        page = TIFFCurrentDirOffset(tiff);
      }
      if (TIFFLastDirectory(tiff) != 0) {
        break;
      }
      file_.check(TIFFReadDirectory(tiff) != 0);
    }
    require(page.has_value(), "it is a camera's raw file, or holds only a preview");
    file_.check((!has_moved || TIFFSetSubDirectory(tiff, *page) != 0) && !file_.starved());

    // ImageJ and tifffile may give a large stack a single directory.
    const std::string_view text = file_.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    const auto has = [&](const char* part) { return text.find(part) != std::string_view::npos; };
    require(!text.starts_with("ImageJ=") || !has("\nimages=") || has("\nimages=1\n"), is_a_stack);
    require(!text.starts_with(R"({"shape")") || !has(R"("truncated": true)"), is_a_stack);
  }

  Image decode_by_type(Purpose purpose) {
    if (model_ == PHOTOMETRIC_YCBCR) {
      return decode_ycbcr();
    }
    require(model_ <= PHOTOMETRIC_PALETTE || model_ == PHOTOMETRIC_SEPARATED,
            "its colours are Lab, LogLuv or a sensor's mosaic: save it as RGB");
    const int stated = number(TIFFTAG_SAMPLEFORMAT);
    const int format = stated == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : stated;
    if (format != SAMPLEFORMAT_UINT || bits_ > 16) {
      return decode_floats(format, purpose);
    }
    return bits_ > 8 ? decode_unsigned<std::uint16_t>(purpose)
                     : decode_unsigned<std::uint8_t>(purpose);
  }

  /// Which of a pixel's samples are read, and where they go.
  struct Channels {
    std::vector<int> samples;
    Layout layout;
  };

  [[nodiscard]] Channels channels() const {
    const int count = number(TIFFTAG_SAMPLESPERPIXEL);
    std::uint16_t extras = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    const auto* named = std::find_if(kinds, kinds + extras, [](std::uint16_t kind) {
      return kind == EXTRASAMPLE_ASSOCALPHA || kind == EXTRASAMPLE_UNASSALPHA;
    });
    std::optional<int> alpha;
    if (named != kinds + extras) {
      alpha = count - extras + static_cast<int>(named - kinds);
    } else if (model_ == PHOTOMETRIC_RGB && count == 4 && file_.has_unnamed_samples()) {
      alpha = 3;  // As OpenCV writes it.
    }

    // GDAL calls three bands grey with two extra samples.
    const int bands = count - (alpha ? 1 : 0);
    const bool is_rgb = model_ == PHOTOMETRIC_RGB ? bands >= 3 : bands == 3;
    const bool fits = model_ == PHOTOMETRIC_SEPARATED ? count == 4 && !alpha
                      : model_ == PHOTOMETRIC_PALETTE ? count == 1
                                                      : is_rgb || bands == 1;
    if (!fits) {
      throw Error("it has " + std::to_string(count) +
                  " channels that are not grey, RGB or CMYK: save one or three of them");
    }
    Channels chosen{std::vector<int>(static_cast<std::size_t>(is_rgb ? 3 : bands)), {}};
    std::iota(chosen.samples.begin(), chosen.samples.end(), 0);
    if (alpha) {
      chosen.samples.push_back(*alpha);
    }
    chosen.layout = stored_layout(count_of(chosen.samples));
    chosen.layout.premultiplied = named != kinds + extras && *named == EXTRASAMPLE_ASSOCALPHA;
    return chosen;
  }

  /// Replaces each sample of a channel by `change(sample)`.
  template <class T, class Change>
  static void change_channel(Buffer<T>& samples, Layout layout, int channel, const Change& change) {
    for (std::ptrdiff_t i = channel; i < samples.size(); i += layout.channels) {
      samples[i] = static_cast<T>(change(samples[i]));
    }
  }

  template <class T>
  void invert_if_shown_so(Buffer<T>& samples, Layout layout, Purpose purpose) const {
    if (model_ == PHOTOMETRIC_MINISWHITE && purpose == Purpose::picture) {
      for (int channel = 0; channel < (layout.channels < 3 ? 1 : 3); ++channel) {
        change_channel(samples, layout, channel, [](T sample) { return full_scale<T> - sample; });
      }
    }
  }

  template <class T>
  Image decode_unsigned(Purpose purpose) {
    const Channels chosen = channels();
    Buffer<T> samples = TiffBlocks(file_, header.size).read<T>(chosen.samples, unpack_unsigned<T>);
    if (model_ == PHOTOMETRIC_PALETTE && purpose != Purpose::ids) {
      return through_palette(samples, header.size, palette());
    }
    const bool are_ids = purpose == Purpose::ids && (bits_ > 1 || model_ == PHOTOMETRIC_PALETTE);
    const float gain = full_scale<T> / static_cast<float>((1 << bits_) - 1);
    for (int channel = 0; channel < chosen.layout.channels && gain > 1; ++channel) {
      if (!are_ids || channel == chosen.layout.alpha) {
        change_channel(samples, chosen.layout, channel,
                       [&](T sample) { return std::lrint(gain * sample); });
      }
    }
    if (model_ == PHOTOMETRIC_SEPARATED) {
      std::transform(samples.begin(), samples.end(), samples.begin(),
                     [](T ink) { return static_cast<T>(~ink); });
      return through_inks(samples, header.size);
    }
    invert_if_shown_so(samples, chosen.layout, purpose);
    return Image(std::move(samples), header.size, chosen.layout);
  }

  Image decode_floats(int format, Purpose purpose) {
    require(model_ <= PHOTOMETRIC_RGB, "palette and CMYK samples must be unsigned, up to 16 bits");
    const Channels chosen = channels();
    Buffer<float> samples =
        TiffBlocks(file_, header.size).read(chosen.samples, float_unpacker(format, bits_));
    if (chosen.layout.has_alpha() && format != SAMPLEFORMAT_IEEEFP) {
      const float opaque = std::ldexp(1.0F, format == SAMPLEFORMAT_INT ? bits_ - 1 : bits_) - 1;
      change_channel(samples, chosen.layout, chosen.layout.alpha,
                     [&](float alpha) { return alpha / opaque; });
    }
    invert_if_shown_so(samples, chosen.layout, purpose);
    return Image(std::move(samples), header.size, chosen.layout);
  }

  [[nodiscard]] FilePalette palette() const {
    std::array<const std::uint16_t*, 3> maps = {};
    auto& [red, green, blue] = maps;
    file_.check(TIFFGetField(file_.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
    FilePalette colours(std::size_t{1} << bits_);
    // The entries have 16 bits, but some programs write 8.
    const bool is_wide = std::any_of(maps.begin(), maps.end(), [&](const std::uint16_t* map) {
      return *std::max_element(map, map + colours.size()) > 255;
    });
    for (std::size_t i = 0; i < colours.size(); ++i) {
      for (std::size_t channel = 0; channel < 3; ++channel) {
        colours[i][channel] = static_cast<std::uint8_t>(maps[channel][i] >> (is_wide ? 8 : 0));
      }
    }
    return colours;
  }

  Image decode_ycbcr() {
    Buffer<std::uint32_t> pixels(header.size.area());
    // Asking for the file's own orientation leaves the rows as they are stored.
    file_.check(TIFFReadRGBAImageOriented(file_.get(),
                                          static_cast<std::uint32_t>(header.size.width),
                                          static_cast<std::uint32_t>(header.size.height),
                                          pixels.data(), number(TIFFTAG_ORIENTATION), 1) != 0);
    Buffer<std::uint8_t> samples(3 * pixels.size());
    for (std::ptrdiff_t i = 0; i < samples.size(); ++i) {
      samples[i] = static_cast<std::uint8_t>(pixels[i / 3] >> (8 * (i % 3)));
    }
    return Image(std::move(samples), header.size, layout::rgb);
  }

  TiffFile file_;
  int bits_ = 0;
  int model_ = 0;  ///< The photometric interpretation.
};

}  // namespace strokecut::detail
