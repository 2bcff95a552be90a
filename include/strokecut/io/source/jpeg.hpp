#pragma once

// JPEG through libjpeg-turbo.

#include <cstdio>  // jpeglib.h needs FILE first.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "strokecut/io/input.hpp"
#include "strokecut/io/output_file.hpp"
#include "strokecut/io/source/colour_models.hpp"
#include "strokecut/io/source/error_bridge.hpp"
#include "strokecut/io/source/exif.hpp"
#include "strokecut/io/source/reader.hpp"
#include "strokecut/io/source/rows.hpp"
#include "strokecut/io/source/stored_layout.hpp"

namespace strokecut::detail {

/// libjpeg's state for reading or writing, with its errors as exceptions.
template <class State>
struct JpegSession : ErrorBridge {
  State state{};

  JpegSession() {
    state.err = jpeg_std_error(&errors_);
    state.client_data = static_cast<ErrorBridge*>(this);
    errors_.error_exit = fail;
    errors_.emit_message = [](j_common_ptr common, int level) {
      if (level < 0 && !is_harmless(common->err->msg_code)) {
        fail(common);
      }
    };
  }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;
  ~JpegSession() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

 private:
  /// After its other warnings, libjpeg makes up the pixels that it could not read.
  static bool is_harmless(int warning) {
    return warning == JWRN_EXTRANEOUS_DATA || warning == JWRN_JFIF_MAJOR ||
           warning == JWRN_ADOBE_XFORM || warning == JWRN_NOT_SEQUENTIAL ||
           warning == JWRN_BOGUS_ICC;
  }

  static void fail(j_common_ptr common) {
    static_cast<ErrorBridge*>(common->client_data)->called_back([&] {
      if (common->err->msg_code == JERR_OUT_OF_MEMORY) {
        throw std::bad_alloc();
      }
      require(common->err->msg_code != JWRN_HIT_MARKER, "the file is cut short, or has lost data");
      std::array<char, JMSG_LENGTH_MAX> message = {};
      common->err->format_message(common, message.data());
      throw Error(std::string("libjpeg reports: ") + message.data());
    });
  }

  jpeg_error_mgr errors_{};
};

class JpegReader : public Reader, jpeg_source_mgr {
 public:
  explicit JpegReader(Input& input) : jpeg_source_mgr{}, input_(input) {
    while (input.peek(2) == "\xFF\xFF") {  // Fill before the first marker.
      input.take(1);
    }
    init_source = term_source = [](j_decompress_ptr) {};
    fill_input_buffer = fill;
    skip_input_data = skip;
    resync_to_restart = jpeg_resync_to_restart;
    JOCTET* profile = nullptr;
    unsigned length = 0;
    session_.guarded([&] {
      jpeg_create_decompress(&state_);
      state_.src = this;
      jpeg_save_markers(&state_, JPEG_APP0 + 1, 0xFFFF);  // EXIF
      jpeg_save_markers(&state_, JPEG_APP0 + 2, 0xFFFF);  // The profile
      jpeg_read_header(&state_, TRUE);
      jpeg_read_icc_profile(&state_, &profile, &length);
    });
    const std::unique_ptr<void, void (*)(void*)> owner(profile, std::free);
    header.size = {static_cast<int>(state_.image_width), static_cast<int>(state_.image_height)};
    header.lossy = true;
    header.metadata = {std::string(profile, profile + length),
                       resolution_of(state_.X_density, state_.Y_density, state_.density_unit + 1)};
    for (auto* marker = state_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view bytes(reinterpret_cast<const char*>(marker->data),
                                   marker->data_length);
      if (bytes.starts_with(exif_signature)) {
        Exif(bytes).fill_in(header);
        break;
      }
    }
  }

  Image decode(Purpose /*purpose*/) override {
    require(state_.out_color_space != JCS_UNKNOWN, "the JPEG is not grey, colour or CMYK");
    // An arithmetic code may end at any marker, so only the end marker shows that it is whole.
    may_lack_end_ = state_.arith_code == FALSE;
    session_.guarded([&] { jpeg_start_decompress(&state_); });
    require(has_all_scans(), cut_short);
    const int channels = state_.output_components;
    const std::ptrdiff_t row_length = std::ptrdiff_t{header.size.width} * channels;
    Buffer<std::uint8_t> samples(row_length * header.size.height);
    session_.guarded([&] {
      for (JSAMPROW row = samples.begin(); row != samples.end(); row += row_length) {
        jpeg_read_scanlines(&state_, &row, 1);
      }
    });
    // Inks are stored inverted. libjpeg's own tools take that for granted without Adobe's marker.
    return channels == 4 ? through_inks(samples, header.size)
                         : Image(std::move(samples), header.size, stored_layout(channels));
  }

 private:
  static boolean fill(j_decompress_ptr state) {
    auto& self = *static_cast<JpegReader*>(state->src);
    self.session_.called_back([&] {
      std::string_view bytes = self.input_.take(1 << 16);
      if (bytes.empty()) {  // If more than the end marker is missing, libjpeg then warns.
        require(std::exchange(self.may_lack_end_, false), cut_short);
        bytes = "\xFF\xD9";
      }
      self.next_input_byte = reinterpret_cast<const JOCTET*>(bytes.data());
      self.bytes_in_buffer = bytes.size();
    });
    return TRUE;
  }

  static void skip(j_decompress_ptr state, long count) {
    jpeg_source_mgr& source = *state->src;
    auto left = static_cast<std::size_t>(larger(count, 0L));
    while (left > source.bytes_in_buffer) {
      left -= source.bytes_in_buffer;
      fill(state);
    }
    source.next_input_byte += left;
    source.bytes_in_buffer -= left;
  }

  /// libjpeg does not warn of a file that ends between two scans.
  [[nodiscard]] bool has_all_scans() const {
    for (int i = 0; i < state_.num_components; ++i) {
      const auto is_exact = [](int missing_bits) { return missing_bits == 0; };
      if (state_.comp_info[i].quant_table == nullptr ||
          (state_.coef_bits != nullptr &&
           !std::all_of(state_.coef_bits[i], state_.coef_bits[i] + DCTSIZE2, is_exact))) {
        return false;
      }
    }
    return true;
  }

  Input& input_;
  JpegSession<jpeg_decompress_struct> session_;
  jpeg_decompress_struct& state_ = session_.state;
  bool may_lack_end_ = false;
};

class JpegWriter : jpeg_destination_mgr {
 public:
  /// The rows are 8-bit grey or RGB.
  static void write(OutputFile& file, const Rows& rows) {
    JpegWriter writer(file);
    Buffer<JSAMPLE> samples(rows.row_bytes());
    writer.session_.guarded([&] {
      writer.write_header(rows);
      for (int y = 0; y < rows.size.height; ++y) {
        JSAMPROW row = samples.data();
        rows.read(y, row);
        jpeg_write_scanlines(&writer.state_, &row, 1);
      }
      jpeg_finish_compress(&writer.state_);
    });
  }

 private:
  explicit JpegWriter(OutputFile& file) : jpeg_destination_mgr{}, file_(file) {
    init_destination = [](j_compress_ptr state) { of(state).flush(0); };
    term_destination = [](j_compress_ptr state) {
      of(state).flush(of(state).block_.size() - state->dest->free_in_buffer);
    };
    empty_output_buffer = [](j_compress_ptr state) -> boolean {
      of(state).flush(of(state).block_.size());
      return TRUE;
    };
  }

  static JpegWriter& of(j_compress_ptr state) { return *static_cast<JpegWriter*>(state->dest); }

  void flush(std::size_t count) {
    session_.called_back([&] { file_.write({block_.data(), count}); });
    next_output_byte = reinterpret_cast<JOCTET*>(block_.data());
    free_in_buffer = block_.size();
  }

  void write_header(const Rows& rows) {
    jpeg_create_compress(&state_);
    state_.dest = this;
    state_.image_width = static_cast<JDIMENSION>(rows.size.width);
    state_.image_height = static_cast<JDIMENSION>(rows.size.height);
    state_.input_components = rows.channels;
    state_.in_color_space = rows.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&state_);
    jpeg_set_quality(&state_, 95, TRUE);
    // Colour at full resolution, which an overlay's thin outline needs.
    state_.comp_info[0].h_samp_factor = state_.comp_info[0].v_samp_factor = 1;
    if (const auto& resolution = rows.metadata.resolution;
        resolution && larger(resolution->x, resolution->y) < 0xFFFF) {
      state_.density_unit = 1;
      state_.X_density = static_cast<UINT16>(larger(std::lround(resolution->x), 1L));
      state_.Y_density = static_cast<UINT16>(larger(std::lround(resolution->y), 1L));
    }
    jpeg_start_compress(&state_, TRUE);
    if (const std::string& profile = rows.metadata.profile; !profile.empty()) {
      jpeg_write_icc_profile(&state_, reinterpret_cast<const JOCTET*>(profile.data()),
                             static_cast<unsigned>(profile.size()));
    }
  }

  OutputFile& file_;
  std::string block_ = std::string(1 << 16, '\0');
  JpegSession<jpeg_compress_struct> session_;
  jpeg_compress_struct& state_ = session_.state;
};

}  // namespace strokecut::detail
