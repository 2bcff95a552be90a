#include "strokecut/io/load_labels.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "strokecut/io/source/decoder.hpp"
#include "strokecut/io/source/flat_colours.hpp"
#include "strokecut/io/source/stored_pixels.hpp"

namespace strokecut {
namespace detail {

inline constexpr const char* try_scribbles =
    ": if these are painted strokes, read them with --scribbles or load_scribbles";

inline Label trimap_label(const StoredPixel& pixel) {
  const int grey = pixel.luma();
  if (pixel.transparent() || (grey >= 85 && grey <= 170)) {
    return trimap_unknown;
  }
  return grey < 85 ? background : foreground;
}

/// A decoded mask or trimap, with what decides how it is read.
class MaskPicture {
 public:
  MaskPicture(Decoder& decoder, Purpose purpose)
      : image_(as_levels(decoder.decode(purpose), purpose)) {
    for_each_stretch(image_, [&](Rect, const StoredPixel& pixel) {
      has_transparency_ |= pixel.transparent();
      if (!pixel.transparent()) {
        has_colour_ |= !pixel.is_grey();
        darkest_ = smaller(darkest_, pixel.brightest());
        brightest_ = larger(brightest_, pixel.brightest());
      }
    });
    if (!decoder.is_lossy() && !has_transparency_) {
      flat_ = FlatColours::of(image_);
    }
    if (const auto index = flat_ ? flat_->void_colour() : std::nullopt) {
      void_ = at(flat_->colours(), *index);
    }
  }

  /// Whether its greys are shades from background to object, and not ids, classes or a cut-out's.
  [[nodiscard]] bool has_shades() const {
    return !has_transparency_ && !has_colour_ && !void_ && brightest_ > 170;
  }

  [[nodiscard]] LabelMap as_trimap() const {
    if (has_colour_) {
      throw Error(std::string("a trimap must be grey, but it has colours") + try_scribbles);
    }
    LabelMap trimap = as_shades();
    const bool has_unknown = trimap.index_of(trimap_unknown).has_value();
    const bool is_dark = brightest_ > 0 && brightest_ < 85;
    const bool has_few_levels =
        flat_ && flat_->colours().size() > 2 && flat_->colours().size() <= 8;
    if (void_ || (!has_unknown && (is_dark || has_few_levels))) {
      throw Error(its_values() +
                  " look like ids, but a trimap has 0 for the background, 128 for what is to be "
                  "decided and 255 for the object");
    }
    return trimap;
  }

  [[nodiscard]] LabelMap as_shades() const { return labels_from_pixels(image_, trimap_label); }

  [[nodiscard]] LabelMap as_mask(Label void_id) const {
    const bool has_ids = brightest_ < 128;
    const bool has_classes =
        void_ || (has_colour_ && darkest_ == 0 && flat_ && !flat_->is_shaded());
    if (has_ids && !has_transparency_ && darkest_ > 0 && darkest_ < brightest_) {
      throw Error(its_values() + " look like ids, but none is 0 for the background");
    }
    const int threshold = has_ids || has_classes ? 0 : brightest_ / 2;
    return labels_from_pixels(image_, [&](const StoredPixel& pixel) {
      if (pixel == void_) {
        return void_id;
      }
      const bool is_object =
          has_transparency_ ? !pixel.transparent() : pixel.brightest() > threshold;
      return is_object ? foreground : background;
    });
  }

  /// In a truth, OpenCV's ids 0 to 3 would pass for three objects.
  void check_one_id() const {
    if (!has_colour_ && !void_ && brightest_ < 128 && flat_ && flat_->colours().size() > 2) {
      throw Error(its_values() + " look like several ids: mark the object with 255");
    }
  }

 private:
  [[nodiscard]] std::string its_values() const {
    if (!flat_ || flat_->colours().size() > 8) {
      return "its values, from " + std::to_string(darkest_) + " to " + std::to_string(brightest_) +
             ",";
    }
    std::set<int> levels;
    for (const StoredPixel& colour : flat_->colours()) {
      levels.insert(colour.brightest());
    }
    std::string text = "its values";
    for (const int level : levels) {
      text += (level == darkest_ ? " " : ", ") + std::to_string(level);
    }
    return text;
  }

  Image image_;
  bool has_transparency_ = false;
  bool has_colour_ = false;
  int darkest_ = 65'535;
  int brightest_ = 0;
  std::optional<FlatColours> flat_;
  std::optional<StoredPixel> void_;
};

}  // namespace detail

LabelMap load_labels(const std::filesystem::path& path, Label transparent) {
  using detail::Purpose;
  return detail::with_decoder(path, [&](detail::Decoder& decoder) {
    require(!decoder.is_lossy(),
            "JPEG and lossy WebP do not keep label ids exact: save them as PNG");
    const Image image = detail::as_levels(decoder.decode(Purpose::ids), Purpose::ids);
    const auto id_of = [&](const detail::StoredPixel& pixel) {
      require(pixel.transparent() || (pixel.red == pixel.green && pixel.red == pixel.blue),
              "label ids must be greys or palette indices, not colours");
      return pixel.transparent() ? transparent : static_cast<Label>(pixel.red);
    };
    LabelMap labels = [&] {
      try {
        return detail::labels_from_pixels(image, id_of);
      } catch (const Error& error) {  // Colours, or too many greys.
        throw Error(error.what() + std::string(detail::try_scribbles));
      }
    }();
    if (detail::is_shaded(labels.indices(), {labels.ids().begin(), labels.ids().end()})) {
      throw Error("its " + std::to_string(labels.ids().size()) +
                  " greys are blends at soft edges, not label ids" + detail::try_scribbles);
    }
    return labels;
  });
}

LabelMap load_trimap(const std::filesystem::path& path) {
  return detail::with_decoder(path, [](detail::Decoder& decoder) {
    return detail::MaskPicture(decoder, detail::Purpose::picture).as_trimap();
  });
}

LabelMap load_mask(const std::filesystem::path& path) {
  return detail::with_decoder(path, [](detail::Decoder& decoder) {
    return detail::MaskPicture(decoder, detail::Purpose::mask).as_mask(background);
  });
}

LabelMap load_truth(const std::filesystem::path& path) {
  return detail::with_decoder(path, [](detail::Decoder& decoder) {
    const detail::MaskPicture picture(decoder, detail::Purpose::mask);
    picture.check_one_id();
    return picture.has_shades() ? picture.as_shades() : picture.as_mask(trimap_unknown);
  });
}

Scribbles load_scribbles(const std::filesystem::path& path, const ImageView& photo,
                         const ScribbleOptions& options) {
  return detail::with_decoder(path, [&](detail::Decoder& decoder) {
    return find_scribbles(decoder.decode(), photo, options);
  });
}

}  // namespace strokecut
