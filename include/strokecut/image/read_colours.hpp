#pragma once

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstddef>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/image/survey.hpp"
#include "strokecut/image/value_range.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/runtime/simd.hpp"

namespace strokecut {
namespace detail {

/// Adds `count` samples to `sums`.
template <Sample T>
void add_samples(const T* samples, int count, float* sums, simd::Lanes lanes) {
  simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
    int i = 0;
    for (; i + simd::pack_size <= count; i += simd::pack_size) {
      (simd::Floats<N>::load(sums + i) + simd::load_floats<N>(samples + i)).store(sums + i);
    }
    for (; i < count; ++i) {  // A user's rows have no slack to read into.
      sums[i] += static_cast<float>(samples[i]);
    }
  });
}

/// Adds `count` pixels to `sums` one by one: clipped, and as they look in front of a mid grey.
template <Sample T>
void add_pixels(const T* pixels, int count, Layout layout, const ValueRange& range, float* sums) {
  const float backdrop = (range.low + range.high) / 2 * full_scale<T>;
  const float floor = range.floor ? *range.floor * full_scale<T> : -FLT_MAX;
  const float ceiling = range.ceiling ? *range.ceiling * full_scale<T> : FLT_MAX;
  for (int i = 0; i < count * layout.channels; i += layout.channels) {
    const float alpha =
        layout.has_alpha()
            ? std::clamp(static_cast<float>(pixels[i + layout.alpha]) / full_scale<T>, 0.0F, 1.0F)
            : 1.0F;
    const float gain = layout.premultiplied && alpha > 0 ? 1.0F : alpha;
    const float cover = layout.premultiplied ? alpha : 1.0F;
    for (int channel = i; channel < i + layout.channels; ++channel) {
      const float sample =
          smaller(larger(static_cast<float>(pixels[channel]), floor * cover), ceiling * cover);
      sums[channel] += sample * gain + backdrop * (1 - alpha);
    }
  }
}

/// Averages the image over working pixels, a row of them at a time: first down, then across.
class AreaAverager {
 public:
  AreaAverager(const ImageView& image, const Grid& grid, Rect part, ValueRange range)
      : image_(image),
        grid_(grid),
        range_(range),
        pixels_(grid.pixels_of(part)),
        starts_(part.width + 1) {
    for (int x = 0; x <= part.width; ++x) {
      starts_[x] =
          (grid.is_full_size() ? x : grid.left(part.x + x) - pixels_.x) * image.layout().channels;
    }
  }

  [[nodiscard]] int row_length() const { return pixels_.width * image_.layout().channels; }

  void read(int row, Buffer<float>& sums, const std::array<float*, 3>& out,
            simd::Lanes lanes) const {
    // Four rows of a tall working pixel estimate its mean well enough, so most of a large image
    // is never read.
    constexpr int most_rows = 4;
    const int top = grid_.top(row);
    const int height = grid_.top(row + 1) - top;
    const int taken = smaller(height, most_rows);
    sums.fill(0);
    const float unit = image_.visit([&]<class T>(T) {
      for (int i = 0; i < taken; ++i) {
        add_row<T>(top + (2 * i + 1) * height / (2 * taken), sums.data(), lanes);
      }
      return full_scale<T>;
    });
    average(sums.data(), unit * static_cast<float>(taken), out);
  }

 private:
  template <Sample T>
  void add_row(int y, float* sums, simd::Lanes lanes) const {
    const Layout layout = image_.layout();
    const T* first = image_.row<T>(y) + std::ptrdiff_t{pixels_.x} * layout.channels;
    if (range_.clips() || (layout.has_alpha() && !is_opaque(first, pixels_.width, layout, lanes))) {
      add_pixels(first, pixels_.width, layout, range_, sums);
    } else {
      add_samples(first, row_length(), sums, lanes);
    }
  }

  void average(const float* sums, float unit, const std::array<float*, 3>& out) const {
    const int step = image_.layout().channels;
    const std::array<int, 3> order = image_.layout().rgb;
    const float span = range_.high - range_.low;
    const float offset = range_.low / span;
    // A working pixel is `narrow` pixels wide or one more. The extra pixel is weighted by 0 or 1,
    // since a branch on it would often be mispredicted.
    const int narrow = grid_.window.width / grid_.size.width;
    const std::array<float, 2> gains = {1 / (unit * span * static_cast<float>(narrow)),
                                        1 / (unit * span * static_cast<float>(narrow + 1))};
    const int last = narrow * step;
    const float* red = sums + order[0];
    const float* green = sums + order[1];
    const float* blue = sums + order[2];
    for (int x = 0; x + 1 < starts_.size(); ++x) {
      const int start = starts_[x];
      const bool wide = starts_[x + 1] - start > last;
      const auto extra = static_cast<float>(wide);
      Colour sum = {extra * red[start + last], extra * green[start + last],
                    extra * blue[start + last]};
      for (int i = start; i < start + last; i += step) {
        sum = {sum[0] + red[i], sum[1] + green[i], sum[2] + blue[i]};
      }
      const float gain = gains[wide ? 1 : 0];
      out[0][x] = sum[0] * gain - offset;
      out[1][x] = sum[1] * gain - offset;
      out[2][x] = sum[2] * gain - offset;
    }
  }

  const ImageView& image_;
  Grid grid_;
  ValueRange range_;
  Rect pixels_;
  Buffer<int> starts_;
};

}  // namespace detail

/// The mean RGB of a `part` of the grid, scaled so that `range` becomes 0..1. Grey fills all three
/// channels, and transparent pixels show a mid grey.
inline ColourPlanes read_colours(const ImageView& image, const Grid& grid, Rect part,
                                 ValueRange range = {}, const Context& context = {}) {
  require(intersection(grid.window, Rect::of(image.size())) == grid.window &&
              intersection(part, Rect::of(grid.size)) == part && !part.empty(),
          "the part to read reaches outside the image");
  require(range.high > range.low, "the value range is empty");
  const detail::AreaAverager reader(image, grid, part, range);
  ColourPlanes rgb(part.size());
  context.for_ranges(part.height, rows_per_task(reader.row_length() / 2), [&](int begin, int end) {
    Buffer<float> sums(reader.row_length());
    for (int y = begin; y < end; ++y) {
      reader.read(part.y + y, sums,
                  {rgb.channels[0].row(y), rgb.channels[1].row(y), rgb.channels[2].row(y)},
                  context.lanes);
    }
  });
  return rgb;
}

/// The pixels of `part`, at full size.
inline ColourPlanes read_colours(const ImageView& image, Rect part, ValueRange range = {},
                                 const Context& context = {}) {
  return read_colours(image, Grid::of(part), Rect::of(part.size()), range, context);
}

}  // namespace strokecut
