#pragma once

#include <libexif/exif-data.h>

#include <cmath>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "strokecut/io/source/reader.hpp"

namespace strokecut::detail {

inline constexpr std::string_view exif_signature{"Exif\0\0", 6};

/// The orientation and the resolution in EXIF data.
class Exif {
 public:
  Exif() {
    if (!data_) {
      throw std::bad_alloc();
    }
  }

  /// From an EXIF block, with or without its signature, or from the start of a JPEG file.
  explicit Exif(std::string_view bytes) : Exif() {
    const bool is_bare = bytes.starts_with("II") || bytes.starts_with("MM");
    const std::string whole = std::string(is_bare ? exif_signature : "").append(bytes);
    // libexif would otherwise make up the tags that are missing, 72 pixels an inch among them.
    exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data_.get(), reinterpret_cast<const unsigned char*>(whole.data()),
                        static_cast<unsigned>(whole.size()));
  }

  /// A resolution that the header already has stays.
  void fill_in(Header& header) const {
    header.orientation = Orientation::from_tag(static_cast<int>(number(EXIF_TAG_ORIENTATION, 1)));
    if (!header.metadata.resolution) {
      header.metadata.resolution =
          resolution_of(number(EXIF_TAG_X_RESOLUTION, 0), number(EXIF_TAG_Y_RESOLUTION, 0),
                        static_cast<int>(number(EXIF_TAG_RESOLUTION_UNIT, per_inch)));
    }
  }

  /// A block, without the signature, that holds the resolution.
  static std::string block_of(Resolution resolution) {
    const Exif exif;
    exif_content_fix(exif.data_->ifd[EXIF_IFD_0]);  // This adds the tags, with inches as the unit.
    for (const auto& [tag, density] :
         {std::pair{EXIF_TAG_X_RESOLUTION, resolution.x}, {EXIF_TAG_Y_RESOLUTION, resolution.y}}) {
      if (const ExifEntry* entry = exif.entry(tag); entry != nullptr && entry->size >= 8) {
        exif_set_rational(entry->data, exif.byte_order(),
                          {static_cast<ExifLong>(std::llround(100 * density)), 100});
      }
    }
    unsigned char* bytes = nullptr;
    unsigned size = 0;
    exif_data_save_data(exif.data_.get(), &bytes, &size);
    const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
    if (size < exif_signature.size()) {
      throw std::bad_alloc();
    }
    return {bytes + exif_signature.size(), bytes + size};
  }

 private:
  [[nodiscard]] ExifByteOrder byte_order() const { return exif_data_get_byte_order(data_.get()); }
  [[nodiscard]] const ExifEntry* entry(ExifTag tag) const {
    return exif_content_get_entry(data_->ifd[EXIF_IFD_0], tag);
  }

  [[nodiscard]] double number(ExifTag tag, double otherwise) const {
    const ExifEntry* found = entry(tag);
    if (found == nullptr || found->size < exif_format_get_size(found->format)) {
      return otherwise;
    }
    if (found->format == EXIF_FORMAT_RATIONAL) {
      const ExifRational ratio = exif_get_rational(found->data, byte_order());
      return smaller(ratio.numerator / larger<double>(ratio.denominator, 1), 1e9);
    }
    if (found->format == EXIF_FORMAT_LONG) {
      return smaller<double>(exif_get_long(found->data, byte_order()), 1e9);
    }
    return found->format == EXIF_FORMAT_SHORT ? exif_get_short(found->data, byte_order())
                                              : otherwise;
  }

  std::unique_ptr<ExifData, decltype(&exif_data_unref)> data_{exif_data_new(), exif_data_unref};
};

}  // namespace strokecut::detail
