#include "common/tight_box.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "strokecut/image/resize.hpp"

namespace strokecut::app {
namespace {

double mean_side(Rect box) { return std::sqrt(static_cast<double>(box.size().area())); }

/// Bilinear, with alpha premultiplied so that hidden colours stay hidden.
Image magnified(const ImageView& image, int factor) {
  const Size from = image.size();
  const Size to{from.width * factor, from.height * factor};
  Buffer<float> samples(4 * to.area());
  for (int channel = 0; channel < 4; ++channel) {
    Plane<float> plane(from);
    for (int i = 0; i < from.area(); ++i) {
      const std::array<float, 4> rgba = image.rgba(i % from.width, i / from.width);
      plane[i] = (channel == 3 ? 1 : at(rgba, channel)) * rgba[3];
    }
    const Plane<float> larger_plane = resized(plane, to);
    for (int i = 0; i < to.area(); ++i) {
      samples[4 * i + channel] = larger_plane[i];
    }
  }
  return Image(std::move(samples), to, layout::rgba_premultiplied);
}

/// Loosens the box a little. If the mask then falls far short of the box, which it should span, a
/// click in the middle is added.
LabelMap mask_for_loosened(AnySegmenter segmenter, Size size, Rect box, Point middle) {
  Seeds seeds(size);
  seeds.set_region(box.grown(static_cast<int>(std::ceil(0.02 * mean_side(box)))));
  LabelMap mask = segmenter.run(seeds).labels;
  if (2 * bounds_of(spans_of(mask, background)).size().area() < box.size().area()) {
    seeds.add_stroke(foreground, {middle}, smaller(box.width, box.height) / 40.0);
    mask = segmenter.run(seeds).labels;
  }
  return mask;
}

}  // namespace

LabelMap mask_in_tight_box(const MethodChoice& method, const Image& image, Rect box,
                           const Executor& executor) {
  Seeds clipping(image.size());
  clipping.set_region(box);
  box = clipping.region()->box;

  constexpr double enough_side = 80;
  // The factor is odd, so that each pixel's centre is the centre of a magnified one.
  const int factor = static_cast<int>(enough_side / mean_side(box)) | 1;
  const Rect window = factor == 1 ? Rect::of(image.size())
                                  : intersection(box.grown(static_cast<int>(mean_side(box))),
                                                 Rect::of(image.size()));
  const Image picture = factor == 1 ? image : magnified(image.crop(window), factor);
  const Rect inner = box.relative_to(window.corner());
  const Rect scaled{inner.x * factor, inner.y * factor, inner.width * factor,
                    inner.height * factor};
  const auto centre_of = [&](int x, int y) {
    return scaled.corner() + Point{x * factor + factor / 2, y * factor + factor / 2};
  };
  const LabelMap found =
      mask_for_loosened(make_segmenter(method, picture, executor), picture.size(), scaled,
                        centre_of(box.width / 2, box.height / 2));

  LabelMap mask(image.size());
  const std::uint8_t object = mask.add_id(foreground);
  for (int y = 0; y < box.height; ++y) {
    for (int x = 0; x < box.width; ++x) {
      if (const Point centre = centre_of(x, y); found(centre.x, centre.y) == foreground) {
        mask.indices()(box.x + x, box.y + y) = object;
      }
    }
  }
  return mask;
}

}  // namespace strokecut::app
