#pragma once

// WebP through libwebp.

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "strokecut/io/input.hpp"
#include "strokecut/io/output_file.hpp"
#include "strokecut/io/source/exif.hpp"
#include "strokecut/io/source/reader.hpp"
#include "strokecut/io/source/rows.hpp"
#include "strokecut/io/source/stored_layout.hpp"

namespace strokecut::detail {

inline WebPData webp_data(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

inline std::string_view bytes_of(const WebPData& data) {
  return {reinterpret_cast<const char*>(data.bytes), data.size};
}

/// Calls a function that frees a C struct's contents.
template <class T>
using Cleanup = std::unique_ptr<T, void (*)(T*)>;

class WebpReader : public Reader {
 public:
  explicit WebpReader(Input& input) {
    const WebPData file = webp_data(input.peek(std::string_view::npos));  // EXIF comes last.
    WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
    const Cleanup<WebPDemuxer> chunks(WebPDemuxPartial(&file, &state), WebPDemuxDelete);
    require(state != WEBP_DEMUX_PARSE_ERROR, damaged);
    require(chunks && state == WEBP_DEMUX_DONE, cut_short);
    require(WebPDemuxGetI(chunks.get(), WEBP_FF_FRAME_COUNT) <= 1, is_a_stack);
    WebPIterator frame;
    require(WebPDemuxGetFrame(chunks.get(), 1, &frame) != 0, damaged);
    pixels_ = frame.fragment;
    WebPDemuxReleaseIterator(&frame);
    check(WebPGetFeatures(pixels_.bytes, pixels_.size, &features_));
    header.size = {features_.width, features_.height};
    require(
        std::cmp_equal(WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_WIDTH), features_.width) &&
            std::cmp_equal(WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_HEIGHT), features_.height),
        "it is an animation whose frame does not fill the canvas");
    constexpr int lossless = 2;
    header.lossy = features_.format != lossless;
    header.metadata.profile = chunk(*chunks, "ICCP");
    Exif(chunk(*chunks, "EXIF")).fill_in(header);
  }

  Image decode(Purpose /*purpose*/) override {
    const int channels = features_.has_alpha != 0 ? 4 : 3;
    Buffer<std::uint8_t> samples(header.size.area() * channels);
    WebPDecoderConfig config;
    require(WebPInitDecoderConfig(&config) != 0, "libwebp is not of its headers' version");
    config.output.colorspace = channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {samples.data(), header.size.width * channels,
                            static_cast<std::size_t>(samples.size())};
    check(WebPDecode(pixels_.bytes, pixels_.size, &config));
    return Image(std::move(samples), header.size, stored_layout(channels));
  }

 private:
  static constexpr const char* damaged = "the WebP is damaged";

  static void check(VP8StatusCode status) {
    if (status == VP8_STATUS_OUT_OF_MEMORY) {
      throw std::bad_alloc();
    }
    require(status == VP8_STATUS_OK, damaged);
  }

  /// Empty if there is none.
  static std::string_view chunk(const WebPDemuxer& chunks, const char* name) {
    WebPChunkIterator found;
    const bool exists = WebPDemuxGetChunk(&chunks, name, 1, &found) != 0;
    const std::string_view bytes = exists ? bytes_of(found.chunk) : "";
    WebPDemuxReleaseChunkIterator(&found);
    return bytes;
  }

  WebPData pixels_{};
  WebPBitstreamFeatures features_{};
};

/// Writes 8-bit rows without loss. libwebp then fails only for want of memory.
inline void write_webp(OutputFile& file, const Rows& rows) {
  const auto check = [](bool succeeded) {
    if (!succeeded) {
      throw std::bad_alloc();
    }
  };
  WebPConfig config;
  WebPPicture picture;
  check(WebPConfigInit(&config) != 0 && WebPConfigLosslessPreset(&config, 1) != 0 &&
        WebPPictureInit(&picture) != 0);
  config.exact = 1;
  picture.use_argb = 1;
  picture.width = rows.size.width;
  picture.height = rows.size.height;
  const Cleanup<WebPPicture> free_picture(&picture, WebPPictureFree);
  check(WebPPictureAlloc(&picture) != 0);

  const Layout stored = stored_layout(rows.channels);
  Buffer<std::uint8_t> row(rows.row_bytes());
  for (int y = 0; y < picture.height; ++y) {
    rows.read(y, row.data());
    for (int x = 0; x < picture.width; ++x) {
      const auto level = [&](int channel) -> std::uint32_t {
        return channel < 0 ? 255 : row[x * rows.channels + channel];
      };
      picture.argb[y * picture.argb_stride + x] = level(stored.alpha) << 24U |
                                                  level(stored.rgb[0]) << 16U |
                                                  level(stored.rgb[1]) << 8U | level(stored.rgb[2]);
    }
  }

  WebPMemoryWriter coded;
  WebPMemoryWriterInit(&coded);
  const Cleanup<WebPMemoryWriter> free_coded(&coded, WebPMemoryWriterClear);
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &coded;
  check(WebPEncode(&config, &picture) != 0);

  const WebPData pixels{coded.mem, coded.size};
  const Cleanup<WebPMux> chunks(WebPMuxCreate(&pixels, 0), WebPMuxDelete);
  check(chunks != nullptr);
  const auto add = [&](const char* name, std::string_view bytes) {
    const WebPData data = webp_data(bytes);
    check(bytes.empty() || WebPMuxSetChunk(chunks.get(), name, &data, 1) == WEBP_MUX_OK);
  };
  add("ICCP", rows.metadata.profile);
  add("EXIF", rows.metadata.resolution ? Exif::block_of(*rows.metadata.resolution) : "");
  WebPData whole{};
  const Cleanup<WebPData> free_whole(&whole, WebPDataClear);
  check(WebPMuxAssemble(chunks.get(), &whole) == WEBP_MUX_OK);
  file.write(bytes_of(whole));
}

}  // namespace strokecut::detail
