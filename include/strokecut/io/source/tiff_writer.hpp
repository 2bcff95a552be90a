#pragma once

#include <cstdint>
#include <string>

#include "strokecut/io/output_file.hpp"
#include "strokecut/io/source/rows.hpp"
#include "strokecut/io/source/tiff_file.hpp"

namespace strokecut::detail {

inline void write_tiff_tags(const TiffFile& tiff, const Rows& rows) {
  const auto set = [&](ttag_t tag, auto... values) {
    tiff.check(TIFFSetField(tiff.get(), tag, values...) != 0);
  };
  set(TIFFTAG_IMAGEWIDTH, rows.size.width);
  set(TIFFTAG_IMAGELENGTH, rows.size.height);
  set(TIFFTAG_SAMPLESPERPIXEL, rows.channels);
  set(TIFFTAG_BITSPERSAMPLE, rows.bits());
  set(TIFFTAG_SAMPLEFORMAT, rows.bits() == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  set(TIFFTAG_PHOTOMETRIC, rows.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  if (rows.channels % 2 == 0) {
    const std::uint16_t kind = EXTRASAMPLE_UNASSALPHA;
    set(TIFFTAG_EXTRASAMPLES, 1, &kind);
  }
  set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(1 + 65'536 / rows.row_bytes()));
  set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  set(TIFFTAG_ZIPQUALITY, 1);
  if (rows.bits() == 8 && !rows.flat) {  // Not every reader has the predictor for deeper samples.
    set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  }
  if (const std::string& profile = rows.metadata.profile; !profile.empty()) {
    set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()), profile.data());
  }
  if (const auto& resolution = rows.metadata.resolution) {
    set(TIFFTAG_XRESOLUTION, resolution->x);
    set(TIFFTAG_YRESOLUTION, resolution->y);
    set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  }
}

/// The file is made in memory, since libtiff seeks and the output may be a pipe.
inline void write_tiff(OutputFile& file, const Rows& rows) {
  std::string bytes;
  const TiffFile tiff(bytes, std::int64_t{rows.row_bytes()} * rows.size.height > 4'000'000'000);
  write_tiff_tags(tiff, rows);
  Buffer<std::uint8_t> row(rows.row_bytes());
  for (int y = 0; y < rows.size.height; ++y) {
    rows.read(y, row.data());
    tiff.check(TIFFWriteScanline(tiff.get(), row.data(), static_cast<std::uint32_t>(y), 0) > 0);
  }
  tiff.check(TIFFFlush(tiff.get()) != 0);
  file.write(bytes);
}

}  // namespace strokecut::detail
