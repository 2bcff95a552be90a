#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/image/survey.hpp"
#include "strokecut/output/display.hpp"
#include "strokecut/output/matte_solver.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {

struct MatteOptions {
  /// The labels that make up the object; none means all but the background.
  std::vector<Label> labels = {};
  /// Pixels on each side of the boundary that may be soft, rounded up to 3, 7, 15 or 31. More suits
  /// blur and fur, and is slower and less exact on sharp edges. By default 3, and 7 above 8
  /// megapixels, where lenses spread an edge over more pixels.
  std::optional<int> band = {};
};

namespace detail {

/// The rectangle round the pixels of `part` that differ from the one above or to the left.
inline Rect bounds_of_boundary(const BytePlane& indices, Rect part) {
  Rect bounds;
  for (int y = part.y; y < part.bottom(); ++y) {
    const std::uint8_t* row = indices.row(y);
    const std::uint8_t* above = indices.row(larger(y - 1, part.y));
    if (end_of_stretch(row, part.x, part.right()) == part.right() &&
        std::memcmp(row + part.x, above + part.x, static_cast<std::size_t>(part.width)) == 0) {
      continue;
    }
    for (int x = part.x; x < part.right(); ++x) {
      if (row[x] != above[x] || row[x] != row[larger(x - 1, part.x)]) {
        bounds = hull(bounds, {x, y, 1, 1});
      }
    }
  }
  return bounds;
}

/// Writes the hard mask, then solves the tiles that the boundary crosses. With 1 channel the output
/// is α; with 4 it is RGBA.
template <Sample T, int channels>
class MatteWriter {
 public:
  MatteWriter(const ImageView& image, const LabelMap& labels, const MatteOptions& options)
      : image_(image),
        indices_(labels.indices()),
        white_(display_white(image)),
        samples_(image.size().area() * channels) {
    const int band = options.band.value_or(image.size().area() > 8'000'000 ? 7 : 3);
    if (band < 1 || band > 31) {
      throw Error("the matte's band must be from 1 to 31 pixels, not " + std::to_string(band));
    }
    level_ = larger(2, static_cast<int>(std::bit_width(static_cast<unsigned>(band))));
    const std::vector<Label>& wanted = options.labels;
    for (int index = 0; index < count_of(labels.ids()); ++index) {
      const Label id = at(labels.ids(), index);
      at(in_object_, index) =
          wanted.empty() ? id != background : std::count(wanted.begin(), wanted.end(), id) > 0;
    }
  }

  Image write(const Context& context) && {
    const Size size = image_.size();
    const int side = larger(128, 3 * MatteSolver::apron(level_));
    context.for_ranges(size.height, side, [&](int top, int bottom) {
      for (int y = top; y < bottom; ++y) {
        write_hard_row(y);
      }
      const int reach = 1 << level_;
      std::optional<MatteSolver> solver;
      for (int left = 0; left < size.width; left += side) {
        const Rect tile = Rect::from_edges(left, top, smaller(left + side, size.width), bottom);
        const Rect boundary =
            bounds_of_boundary(indices_, intersection(tile.grown(reach), Rect::of(size)));
        const Rect part = boundary.empty() ? Rect{} : intersection(boundary.grown(reach), tile);
        if (part.empty()) {
          continue;
        }
        if (!solver) {
          solver.emplace(level_, square(side + 2 * MatteSolver::apron(level_)), context.lanes);
        }
        context.poll();
        write_soft(part, *solver);
      }
    });
    return Image(std::move(samples_), size, channels == 1 ? layout::grey : layout::rgba);
  }

 private:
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

  void write_hard_row(int y) {
    for (const Run run : runs_of(indices_.row(y), 0, indices_.width())) {
      if (!in_object_[run.value]) {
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

  void load(Rect window, MatteSolver& solver) const {
    solver.reset(window.size());
    const Rect visible = intersection(window, Rect::of(image_.size()));
    const float gain = 1 / white_;
    for (int y = visible.y; y < visible.bottom(); ++y) {
      for (int x = visible.x; x < visible.right(); ++x) {
        const auto pixel = image_.rgba(x, y);
        if (pixel[3] > 0) {
          solver.set(Point{x, y} - window.corner(),
                     {pixel[0] * gain, pixel[1] * gain, pixel[2] * gain}, smaller(pixel[3], 1.0F),
                     in_object_[indices_(x, y)]);
        }
      }
    }
  }

  void write_soft(Rect part, MatteSolver& solver) {
    const Rect window = part.grown(MatteSolver::apron(level_));
    load(window, solver);
    solver.solve();
    for (int y = part.y; y < part.bottom(); ++y) {
      for (int x = part.x; x < part.right(); ++x) {
        const Point local = Point{x, y} - window.corner();
        const float alpha = solver.alpha_at(local);
        if (alpha == static_cast<float>(in_object_[indices_(x, y)])) {
          continue;
        }
        const Colour own = channels == 4 ? solver.object_colour_at(local) : Colour{};
        write_pixel(
            x, y,
            {own[0] * white_, own[1] * white_, own[2] * white_, alpha * image_.rgba(x, y)[3]});
      }
    }
  }

  const ImageView& image_;
  const BytePlane& indices_;
  float white_;
  int level_ = 0;
  std::array<bool, 256> in_object_ = {};
  Buffer<T> samples_;
};

template <int channels>
Image write_matte(const ImageView& image, const LabelMap& labels, const MatteOptions& options,
                  const Context& context) {
  check_same_size("the mask is", labels.size(), "the image is", image.size());
  check_finite(image);
  return image.visit(
      [&]<class T>(T) { return MatteWriter<T, channels>(image, labels, options).write(context); });
}

}  // namespace detail

/// How much of each pixel the object covers: the mask, made soft along its boundary as the colours
/// suggest, times the image's own alpha. A grey image of the image's sample type.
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
