#pragma once

// Soft mattes and cut-outs. The solver is in matting/.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/image/survey.hpp"
#include "strokecut/output/display.hpp"
#include "strokecut/output/matting/find_band.hpp"
#include "strokecut/output/matting/foreground.hpp"
#include "strokecut/output/matting/mask_trimap.hpp"
#include "strokecut/output/matting/solver.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/prompt/seeds.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {

struct MatteOptions {
  /// The labels that make up the object; none means all but the background.
  std::vector<Label> labels = {};
  /// Pixels on each side of the boundary that may be soft, from 1 to 31. By default the width is
  /// found from the picture, at each place along the boundary.
  std::optional<int> band = {};
  /// The pixels that these mark are wholly object or wholly background. If the marks are a trimap,
  /// and `band` is not given, all other pixels are solved.
  std::optional<Seeds> seeds = {};
};

namespace detail {

/// Strokes mark a small share of each side, and leave too much open for colours alone to decide. A
/// trimap marks much of the background, and of the object too unless that is a mesh or a veil.
inline bool is_trimap(const Spans& marked, const ObjectMask& mask) {
  std::ptrdiff_t object = 0;
  for (const Span& span : marked) {
    object += mask.includes(span.label) ? span.end - span.begin : 0;
  }
  const std::ptrdiff_t ground = area_of(marked) - object;
  const std::ptrdiff_t all_ground = mask.size().area() - mask.area();
  return ground > all_ground / 5 && object > mask.area() / (ground > all_ground / 2 ? 20 : 5);
}

/// The samples of a matte: α with 1 channel, and RGBA with 4.
template <Sample T, int channels>
class MatteWriter {
 public:
  explicit MatteWriter(const MattePicture& picture)
      : image_(picture.image), range_(picture.range), samples_(image_.size().area() * channels) {}

  /// Copies the pixels of row y that lean to the object.
  void write_hard_row(const Trimap& trimap, int y) {
    const BytePlane values = trimap.crop({0, y, trimap.size().width, 1});
    for (const Run run : runs_of(values.data(), 0, values.width())) {
      if (!Trimap::leans_to_object(run.value)) {
        continue;
      }
      if (image_.layout().has_alpha()) {
        for (int x = run.begin; x < run.end; ++x) {
          write_pixel(x, y, image_.rgba(x, y));
        }
      } else {
        copy_opaque({y, run.begin, run.end});
      }
    }
  }

  /// Replaces the unknown pixels in a part of a solved tile.
  void write_soft(Rect part, const MatteTile& tile, simd::Lanes lanes) {
    const ColourPlanes own = channels == 4 ? foreground_colours(tile, lanes) : ColourPlanes();
    tile.for_each_unknown(part, [&](Point p, int i) {
      std::array<float, 4> rgba = image_.rgba(p.x, p.y);
      if (channels == 4 && tile.alpha[i] < 1) {
        shift_colour(tile.colours[i], own[i], rgba);
      }
      rgba[3] *= tile.alpha[i];
      write_pixel(p.x, p.y, rgba);
    });
  }

  Image image() && {
    return Image(std::move(samples_), image_.size(), channels == 1 ? layout::grey : layout::rgba);
  }

 private:
  /// Moves a pixel by the difference of two of the tile's colours, but not out of the range.
  void shift_colour(const Colour& from, const Colour& to, std::array<float, 4>& rgba) const {
    const float gain = (range_.high - range_.low) / smaller(rgba[3], 1.0F);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      float& level = rgba[channel];
      level = std::clamp(level + (to[channel] - from[channel]) * gain, smaller(level, range_.low),
                         larger(level, range_.high));
    }
  }

  T* pixel_at(int x, int y) {
    return &samples_[(std::ptrdiff_t{y} * image_.size().width + x) * channels];
  }

  /// A transparent pixel is all zeros, so that nothing of the background is left in the file.
  void write_pixel(int x, int y, const std::array<float, 4>& rgba) {
    const bool shows = sample_of<T>(rgba[3]) > 0;
    T* out = pixel_at(x, y);
    for (int channel = 0; channel < channels; ++channel) {
      out[channel] = shows ? sample_of<T>(at(rgba, 4 - channels + channel)) : T{};
    }
  }

  void copy_opaque(const Span& span) {
    const Layout layout = image_.layout();
    const T* in = image_.row<T>(span.y) + std::ptrdiff_t{span.begin} * layout.channels;
    T* out = pixel_at(span.begin, span.y);
    for (int x = span.begin; x < span.end; ++x, in += layout.channels, out += channels) {
      if constexpr (channels == 4) {
        out[0] = in[layout.rgb[0]];
        out[1] = in[layout.rgb[1]];
        out[2] = in[layout.rgb[2]];
      }
      out[channels - 1] = static_cast<T>(full_scale<T>);
    }
  }

  const ImageView& image_;
  ValueRange range_;
  Buffer<T> samples_;
};

inline Trimap trimap_for(const MattePicture& picture, const ObjectMask& mask,
                         const MatteOptions& options, const Context& context) {
  const Spans none;
  const Spans& marked = options.seeds ? options.seeds->marked() : none;
  if (options.band || is_trimap(marked, mask)) {
    return trimap_of(mask, picture.grid, {options.band, nullptr, &marked}, context);
  }
  return find_band(picture, mask, marked, context);
}

template <int channels>
Image write_matte(const ImageView& image, const LabelMap& labels, const MatteOptions& options,
                  const Context& context) {
  const Size size = image.size();
  check_same_size("the mask is", labels.size(), "the image is", size);
  if (options.seeds) {
    check_same_size("the seeds are", options.seeds->size(), "the image is", size);
  }
  if (const int band = options.band.value_or(1); band < 1 || band > 31) {
    throw Error("the matte's band must be from 1 to 31 pixels, not " + std::to_string(band));
  }
  check_finite(image, context);
  const ValueRange shown = display_range(image);
  const MattePicture picture{image, {shown.low, shown.high}, Grid::of(Rect::of(size))};
  const ObjectMask mask(labels, options.labels);
  const Trimap trimap = trimap_for(picture, mask, options, context);
  return image.visit([&]<class T>(T) {
    MatteWriter<T, channels> writer(picture);
    context.for_ranges(size.height, 8 * rows_per_task(size.width), [&](int top, int bottom) {
      for (int y = top; y < bottom; ++y) {
        writer.write_hard_row(trimap, y);
      }
    });
    solve_tiles(
        picture, trimap, MatteScale::of(mask).effort, context,
        [&](Rect part, const MatteTile& tile) { writer.write_soft(part, tile, context.lanes); });
    return std::move(writer).image();
  });
}

}  // namespace detail

/// How much of each pixel the object covers: the mask, made soft where the colours show hair, blur
/// or gaps, times the image's own alpha. A grey image of the image's sample type.
inline Image alpha_matte(const ImageView& image, const LabelMap& labels,
                         const MatteOptions& options = {}, const Context& context = {}) {
  return detail::write_matte<1>(image, labels, options, context);
}

/// The object alone, as straight RGBA of the image's sample type, with alpha_matte() as its alpha.
/// Soft pixels are freed of the old background's colour, so no halo shows on a new one.
inline Image cut_out(const ImageView& image, const LabelMap& labels,
                     const MatteOptions& options = {}, const Context& context = {}) {
  return detail::write_matte<4>(image, labels, options, context).with_metadata(image.metadata());
}

}  // namespace strokecut
