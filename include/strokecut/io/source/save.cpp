#include "strokecut/io/save.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "strokecut/core/runs.hpp"
#include "strokecut/image/survey.hpp"
#include "strokecut/io/source/cannot_write.hpp"
#include "strokecut/io/source/codecs.hpp"
#include "strokecut/io/source/image_rows.hpp"

namespace strokecut {
namespace detail {

struct OutputFormat {
  const Codec& codec;
  Storage storage;
  int longest_side;
};

inline OutputFormat format_named(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  const auto is_among = [&](std::string_view list) {
    return !extension.empty() && list.find(extension + " ") != std::string_view::npos;
  };
  if (is_among(".jpg .jpeg .jpe .jfif ")) {
    return {jpeg_codec, {SampleType::uint8, true, false}, 65'500};
  }
  if (is_among(".tif .tiff ")) {
    return {tiff_codec, {SampleType::float32, true, true}, max_coordinate};
  }
  if (is_among(".webp ")) {
    return {webp_codec, {SampleType::uint8, false, true}, 16'383};
  }
  if (is_among(".bmp .tga .gif .pbm .pgm .ppm .pnm .heic .heif .avif .jxl .jp2 .exr .psd .pdf "
               ".svg .npy ")) {
    throw Error(cannot_write(path, "images are written as .png, .jpg, .tif or .webp"));
  }
  return {png_codec, {SampleType::uint16, true, true}, max_coordinate};
}

inline void write_rows(const std::filesystem::path& path, const OutputFormat& format,
                       const Rows& rows) {
  if (larger(rows.size.width, rows.size.height) > format.longest_side) {
    throw Error(cannot_write(path, std::string(format.codec.format) + " holds at most " +
                                       std::to_string(format.longest_side) +
                                       " pixels a side: name it .png"));
  }
  OutputFile file(path);
  format.codec.write(file, rows);
  file.commit();
}

template <Sample T>
void write_ids(const LabelMap& labels, int y, T* row) {
  for (const Run run : runs_of(labels.indices().row(y), 0, labels.size().width)) {
    std::fill(row + run.begin, row + run.end, static_cast<T>(labels.ids()[run.value]));
  }
}

}  // namespace detail

void check_format(const std::filesystem::path& path, ImageContent content) {
  const detail::Codec& codec = detail::format_named(path).codec;
  if (&codec == &detail::jpeg_codec && content != ImageContent::opaque) {
    const std::string cause = content == ImageContent::mask
                                  ? "JPEG is lossy, and would change a mask's values"
                                  : "JPEG has no transparency";
    throw Error(detail::cannot_write(path, cause + ": name it .png"));
  }
  if (codec.write == nullptr) {
    throw Error(detail::cannot_write(path, codec.is_missing()));
  }
}

void save_image(const std::filesystem::path& path, const ImageView& image) {
  check_finite(image);
  const detail::OutputFormat format = detail::format_named(path);
  const bool loses_alpha = !format.storage.has_alpha && detail::has_transparency(image);
  check_format(path, loses_alpha ? ImageContent::transparent : ImageContent::opaque);
  detail::write_rows(path, format, detail::rows_of(image, format.storage));
}

void save_mask(const std::filesystem::path& path, const LabelMap& labels) {
  check_image_size(labels.size());
  check_format(path, ImageContent::mask);
  const detail::OutputFormat format = detail::format_named(path);
  const bool is_deep = *std::max_element(labels.ids().begin(), labels.ids().end()) > 255;
  if (is_deep && format.storage.deepest == SampleType::uint8) {
    throw Error(detail::cannot_write(
        path, std::string(format.codec.format) + " holds no id above 255: name it .png"));
  }
  detail::Rows rows{labels.size(), 1, is_deep ? SampleType::uint16 : SampleType::uint8, true};
  rows.read = [&](int y, void* row) {
    is_deep ? detail::write_ids(labels, y, static_cast<std::uint16_t*>(row))
            : detail::write_ids(labels, y, static_cast<std::uint8_t*>(row));
  };
  detail::write_rows(path, format, rows);
}

}  // namespace strokecut
