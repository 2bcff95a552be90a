#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "strokecut/core/buffer.hpp"
#include "strokecut/core/error.hpp"
#include "strokecut/core/geometry.hpp"
#include "strokecut/core/limits.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/image/metadata.hpp"

namespace strokecut {

/// Where a pixel's samples are, in memory order. Use the constants in `layout`.
struct Layout {
  int channels = 3;
  std::array<int, 3> rgb = {0, 1, 2};
  int alpha = -1;  ///< -1 if there is none.
  bool premultiplied = false;

  [[nodiscard]] constexpr bool has_alpha() const { return alpha >= 0; }
  friend bool operator==(const Layout&, const Layout&) = default;
};

namespace layout {
inline constexpr Layout grey{1, {0, 0, 0}};
inline constexpr Layout grey_alpha{2, {0, 0, 0}, 1};
inline constexpr Layout rgb{3, {0, 1, 2}};
inline constexpr Layout bgr{3, {2, 1, 0}};
inline constexpr Layout rgbx{4, {0, 1, 2}};  ///< The fourth sample is padding.
inline constexpr Layout bgrx{4, {2, 1, 0}};
inline constexpr Layout rgba{4, {0, 1, 2}, 3};
inline constexpr Layout bgra{4, {2, 1, 0}, 3};
inline constexpr Layout rgba_premultiplied{4, {0, 1, 2}, 3, true};
inline constexpr Layout bgra_premultiplied{4, {2, 1, 0}, 3, true};
}  // namespace layout

enum class SampleType { uint8, uint16, float32 };

template <class T>
concept Sample =
    std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t> || std::is_same_v<T, float>;

/// The sample that stands for white, and for opaque: 255, 65535 or 1.
template <Sample T>
inline constexpr float full_scale = sizeof(T) == 1 ? 255.0F : (sizeof(T) == 2 ? 65535.0F : 1.0F);

/// Somebody else's pixels, which must outlive the view.
class ImageView {
 public:
  /// `row_bytes` is the step from a row to the next, and may be negative; 0 means no gaps.
  template <Sample T>
  ImageView(const T* pixels, Size size, Layout layout, std::ptrdiff_t row_bytes = 0)
      : pixels_(pixels), size_(size), layout_(layout), row_bytes_(row_bytes) {
    check_image_size(size);
    require(pixels != nullptr, "the image's pixel pointer is null");
    const auto is_channel = [&](int index) { return index >= 0 && index < layout.channels; };
    require(layout.channels <= 4 && is_channel(layout.rgb[0]) && is_channel(layout.rgb[1]) &&
                is_channel(layout.rgb[2]) && layout.alpha < layout.channels,
            "the image's layout names a channel that it does not have");
    type_ = sizeof(T) == 1 ? SampleType::uint8
                           : (sizeof(T) == 2 ? SampleType::uint16 : SampleType::float32);
    constexpr auto sample_bytes = static_cast<std::ptrdiff_t>(sizeof(T));
    const std::ptrdiff_t packed = sample_bytes * size.width * layout.channels;
    if (row_bytes == 0) {
      row_bytes_ = packed;
    } else if (larger(row_bytes, -row_bytes) < packed || row_bytes % sample_bytes != 0) {
      throw Error("a row stride of " + std::to_string(row_bytes) + " bytes does not fit rows of " +
                  std::to_string(packed) + " bytes");
    }
  }

  /// A grey image.
  template <class T>
  requires Sample<std::remove_const_t<T>>
  explicit ImageView(PlaneView<T> plane)
      : ImageView(plane.row(0), plane.size(), strokecut::layout::grey,
                  plane.stride() * std::ptrdiff_t{sizeof(T)}) {}

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::ptrdiff_t row_bytes() const { return row_bytes_; }
  [[nodiscard]] Layout layout() const { return layout_; }
  [[nodiscard]] SampleType sample_type() const { return type_; }
  /// That of the Image whose pixels these are; otherwise empty.
  [[nodiscard]] const Metadata& metadata() const {
    static const Metadata none;
    return metadata_ != nullptr ? *metadata_ : none;
  }

  /// T must be the view's sample type.
  template <Sample T>
  [[nodiscard]] const T* row(int y) const {
    return static_cast<const T*>(pixels_) + y * (row_bytes_ / std::ptrdiff_t{sizeof(T)});
  }

  /// Calls `visitor` with a zero of the view's sample type.
  template <class Visitor>
  auto visit(const Visitor& visitor) const {  // NOLINT(modernize-use-nodiscard): often void
    if (type_ == SampleType::uint8) {
      return visitor(std::uint8_t{});
    }
    return type_ == SampleType::uint16 ? visitor(std::uint16_t{}) : visitor(float{});
  }

  /// Red, green, blue and straight alpha, as shares of full scale. Too slow for whole images: see
  /// read_colours().
  [[nodiscard]] std::array<float, 4> rgba(int x, int y) const {
    return visit([&]<class T>(T) {
      const T* pixel = row<T>(y) + std::ptrdiff_t{x} * layout_.channels;
      const auto share = [&](int index) {
        return static_cast<float>(pixel[index]) / full_scale<T>;
      };
      const float alpha = layout_.has_alpha() ? share(layout_.alpha) : 1.0F;
      const float gain = layout_.premultiplied && alpha > 0 ? 1 / smaller(alpha, 1.0F) : 1.0F;
      return std::array{share(layout_.rgb[0]) * gain, share(layout_.rgb[1]) * gain,
                        share(layout_.rgb[2]) * gain, alpha};
    });
  }

  /// A view of `part`, which must lie inside.
  [[nodiscard]] ImageView crop(Rect part) const {
    require(intersection(part, Rect::of(size_)) == part, "the crop reaches outside the image");
    ImageView view = visit([&]<class T>(T) {
      return ImageView(row<T>(part.y) + std::ptrdiff_t{part.x} * layout_.channels, part.size(),
                       layout_, row_bytes_);
    });
    view.metadata_ = metadata_;
    return view;
  }

 private:
  friend class Image;

  const void* pixels_;
  Size size_;
  Layout layout_;
  std::ptrdiff_t row_bytes_;
  SampleType type_ = SampleType::uint8;
  const Metadata* metadata_ = nullptr;
};

/// A view that keeps its pixels alive. They never change, so copies share them.
class Image : public ImageView {
 public:
  /// Copies the pixels.
  explicit Image(const ImageView& view) : Image(copy_of(view)) { keep(view.metadata()); }

  /// Takes over samples that lie row after row without gaps.
  template <Sample T>
  Image(Buffer<T> samples, Size size, Layout layout) : ImageView(samples.data(), size, layout) {
    require(samples.size() == size.area() * layout.channels, "the samples do not fill the image");
    owner_ = std::make_shared<Buffer<T>>(std::move(samples));
  }

  /// Shares pixels that `owner` keeps alive and that nobody writes to any more.
  Image(const ImageView& view, std::shared_ptr<const void> owner)
      : ImageView(view), owner_(std::move(owner)) {
    keep(view.metadata());
  }

  /// The same pixels, shared, with other metadata.
  [[nodiscard]] Image with_metadata(const Metadata& metadata) const {
    Image image = *this;
    image.keep(metadata);
    return image;
  }

 private:
  void keep(const Metadata& metadata) {
    kept_metadata_ = std::make_shared<const Metadata>(metadata);
    metadata_ = kept_metadata_.get();
  }

  static Image copy_of(const ImageView& view) {
    return view.visit([&]<class T>(T) {
      const std::ptrdiff_t row_length = std::ptrdiff_t{view.size().width} * view.layout().channels;
      Buffer<T> samples(row_length * view.size().height);
      for (int y = 0; y < view.size().height; ++y) {
        std::copy_n(view.row<T>(y), row_length, &samples[y * row_length]);
      }
      return Image(std::move(samples), view.size(), view.layout());
    });
  }

  std::shared_ptr<const void> owner_;
  std::shared_ptr<const Metadata> kept_metadata_;
};

}  // namespace strokecut
