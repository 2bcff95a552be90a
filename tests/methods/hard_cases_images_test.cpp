// Images on which segmenters tend to crash or mislead.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "support/methods.hpp"
#include "support/promises.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::images {

constexpr Size size = {100, 80};
constexpr Rect box = {20, 10, 60, 60};
const Shape object = disc({50, 40}, 22);

/// The 8-bit RGB `source` in another layout and type, with each level times `gain`, and opaque.
template <Sample T>
Buffer<T> samples_as(const Image& source, Layout layout, float gain) {
  const auto [width, height] = source.size();
  Buffer<T> samples(source.size().area() * layout.channels, static_cast<T>(full_scale<T>));
  for (int y = 0; y < height; ++y) {
    for (int i = 0; i < 3 * width; ++i) {
      samples[(y * width + i / 3) * layout.channels + at(layout.rgb, i % 3)] =
          static_cast<T>(gain * static_cast<float>(source.row<std::uint8_t>(y)[i]));
    }
  }
  return samples;
}

template <Sample T>
Image converted(const Image& source, Layout layout, float gain = 1) {
  return Image(samples_as<T>(source, layout, gain), source.size(), layout);
}

/// Noise and soft shading leave many pixels in doubt, so that small changes show.
Image doubtful_scene() {
  return paint(
      size,
      [](int x, int y) {
        return object(x, y) ? Rgb{110 + x, 120, 70} : Rgb{90, 110, 80 + y};
      },
      30);
}

Shape object_of(LabelMap mask) {
  return [mask = std::move(mask)](int x, int y) { return mask(x, y) == foreground; };
}

STROKECUT_METHOD_CASE(featureless,
                      "Flat, striped, checkered and noisy images give proper results") {
  Seeds strokes(size);
  strokes.add_stroke(foreground, {{50, 40}}, 3);
  strokes.add_stroke(background, {{5, 5}, {95, 5}}, 1);
  for (const Image& image :
       {paint(size, [](int, int) { return Rgb{}; }), paint(size, [](int, int) { return orange; }),
        scene(
            size, [](int x, int) { return x % 2 == 0; }, 0),
        scene(
            size, [](int x, int y) { return (x + y) % 2 == 0; }, 0),
        paint(
            size,
            [](int, int) {
              return Rgb{128, 128, 128};
            },
            127)}) {
    AnySegmenter cutter = method.on(image);
    CHECK(improper_pixels(cutter.run(boxed(size, box))) == 0);
    const Result result = cutter.run(strokes);
    CHECK(improper_pixels(result) == 0);
    CHECK(result.labels(50, 40) == foreground);
    CHECK(result.labels(50, 5) == background);
  }
}

STROKECUT_METHOD_CASE(clip_art, "Clip-art is cut exactly along its edge, whether shrunk or not") {
  for (const int zoom : {1, 7}) {
    const Size large = {size.width * zoom, size.height * zoom};
    const Shape shape = [=, round = disc({44 * zoom, 36 * zoom}, 17 * zoom)](int x, int y) {
      return round(x, y) || Rect{44 * zoom, 36 * zoom, 28 * zoom, 25 * zoom}.contains({x, y});
    };
    const Seeds seeds = boxed(large, {20 * zoom, 10 * zoom, 60 * zoom, 60 * zoom});
    CAPTURE(zoom);
    CHECK(overlap(method.mask(scene(large, shape, 0), seeds), shape) == 1);
  }
}

STROKECUT_METHOD_CASE(tiny_images, "Images of a pixel, a row, a column or a few pixels work") {
  for (const Size tiny : {Size{1, 1}, Size{1, 64}, Size{64, 1}, Size{2, 2}, Size{8, 8}}) {
    CAPTURE(tiny.width, tiny.height);
    const Shape half = [=](int x, int y) { return 2 * (y * tiny.width + x) < tiny.area(); };
    AnySegmenter cutter = method.on(scene(tiny, half));
    CHECK(improper_pixels(cutter.run(boxed(tiny, Rect::of(tiny)))) == 0);
    Seeds seeds(tiny);
    seeds.add_stroke(background, {{tiny.width - 1, tiny.height - 1}}, 0);
    seeds.add_stroke(foreground, {{0, 0}}, 0);
    CHECK(overlap(cutter.run(seeds).labels, half) == 1);
    CHECK(cutter.refine(seeds, Result::from_mask(LabelMap(tiny))).labels(0, 0) == foreground);
  }
}

STROKECUT_METHOD_CASE(grey_images, "Grey gives the mask of the same grey as RGB") {
  const Image grey = converted<std::uint8_t>(scene(size, object, 30), layout::grey);
  const Image rgb = paint(size, [&](int x, int y) {
    const int level = grey.row<std::uint8_t>(y)[x];
    return Rgb{level, level, level};
  });
  const LabelMap mask = method.mask(grey, boxed(size, box));
  CHECK(mask == method.mask(rgb, boxed(size, box)));
  CHECK(overlap(mask, object) > 0.9);
}

STROKECUT_METHOD_CASE(layouts, "Every layout and row order gives the same mask") {
  const Image image = doubtful_scene();
  const Seeds seeds = boxed(size, box);
  const LabelMap expected = method.mask(image, seeds);
  for (const Layout layout : {layout::bgr, layout::rgbx, layout::bgrx, layout::rgba, layout::bgra,
                              layout::rgba_premultiplied, layout::bgra_premultiplied}) {
    CHECK(method.mask(converted<std::uint8_t>(image, layout), seeds) == expected);
  }
  const auto upside_down = [](const ImageView& view) {
    return Image(
        ImageView(view.row<std::uint8_t>(size.height - 1), size, layout::rgb, -3 * size.width));
  };
  CHECK(method.mask(upside_down(upside_down(image)), seeds) == expected);
}

STROKECUT_METHOD_CASE(depths, "Every sample type and range gives the same mask, but for rounding") {
  const Image image = doubtful_scene();
  const Seeds seeds = boxed(size, box);
  const Shape expected = object_of(method.mask(image, seeds));
  for (const Image& other : {converted<std::uint16_t>(image, layout::rgb, 257),
                             converted<std::uint16_t>(image, layout::bgra, 16),
                             converted<float>(image, layout::rgb, 1.0F / 255),
                             converted<float>(image, layout::rgba, 1)}) {
    CHECK(overlap(method.mask(other, seeds), expected) > 0.99);
  }
}

STROKECUT_METHOD_CASE(not_finite, "NaN or infinity is an error that gives the pixel") {
  using Limits = std::numeric_limits<float>;
  for (const float bad : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
    Buffer<float> samples = samples_as<float>(scene(size, object), layout::rgb, 1);
    samples[(17 * size.width + 43) * 3 + 1] = bad;
    const Image image(std::move(samples), size, layout::rgb);
    CHECK(mentions(error_of([&] { return method.mask(image, boxed(size, box)); }), "43,17"));
  }
}

STROKECUT_METHOD_CASE(transparency,
                      "Transparent pixels are background unless seeded, whatever they hide") {
  const Shape gap = [](int x, int y) { return x > 58 && y > 30; };
  const auto hiding = [&](int junk) {
    Buffer<std::uint8_t> samples = samples_as<std::uint8_t>(scene(size, object), layout::rgba, 1);
    Random random(3);
    for (int i = 0; i < samples.size(); ++i) {
      if (gap(i / 4 % size.width, i / 4 / size.width)) {
        samples[i] = static_cast<std::uint8_t>(i % 4 == 3 ? 0 : random.below(junk));
      }
    }
    return Image(std::move(samples), size, layout::rgba);
  };
  Seeds seeds = boxed(size, box);
  const Result result = method.on(hiding(256)).run(seeds);
  CHECK(overlap(result.labels, [&](int x, int y) { return object(x, y) && !gap(x, y); }) > 0.95);
  CHECK(overlap(result.labels, gap) == 0);
  CHECK(result.probability(foreground) == method.on(hiding(1)).run(seeds).probability(foreground));
  seeds.add_stroke(foreground, {{66, 45}}, 0);
  const LabelMap seeded = method.mask(hiding(256), seeds);
  CHECK(seeded(66, 45) == foreground);
  CHECK(seeded(67, 45) == background);
}

STROKECUT_METHOD_CASE(rings, "A ring's hole stays a hole") {
  const Shape ring = [hole = disc({50, 40}, 11)](int x, int y) {
    return object(x, y) && !hole(x, y);
  };
  AnySegmenter cutter = method.on(scene(size, ring));
  CHECK(overlap(cutter.run(boxed(size, box)).labels, ring) > 0.95);
  Seeds strokes(size);
  strokes.add_stroke(foreground, {{36, 32}, {34, 40}, {36, 48}}, 2);
  strokes.add_stroke(background, {{8, 70}, {8, 8}, {90, 8}}, 2);
  CHECK(overlap(cutter.run(strokes).labels, ring) > 0.95);
}

STROKECUT_METHOD_CASE(wires, "A wire two pixels wide on a large photo stays") {
  constexpr Size large = {1600, 1200};
  const Shape body = disc({550, 600}, 300);
  const auto wire_top = [](int x) { return 500 + x / 8; };
  const auto shape = [&](int x, int y) {
    return (x > 550 && x < 1350 && y >= wire_top(x) && y < wire_top(x) + 2) || body(x, y);
  };
  const LabelMap mask = method.mask(scene(large, shape), boxed(large, {180, 220, 1240, 760}));
  int kept = 0;
  int beside = 0;
  for (int x = 850; x < 1350; ++x) {
    for (int y = wire_top(x) - 4; y < wire_top(x) + 6; ++y) {
      (shape(x, y) ? kept : beside) += static_cast<int>(mask(x, y) == foreground);
    }
  }
  CHECK(kept > 900);  // Of 1,000.
  CHECK(beside < 200);
  CHECK(mask(550, 600) == foreground);
}

STROKECUT_METHOD_CASE(probabilities,
                      "Probabilities are in 0..1, sum to 1 and agree with the labels") {
  constexpr Size shrunk = {480, 400};
  AnySegmenter cutter = method.on(scene(shrunk, disc({240, 200}, 110), 70));
  Seeds seeds = boxed(shrunk, {100, 60, 280, 280});
  const Result first = cutter.run(seeds);
  CHECK(improper_pixels(first) == 0);
  seeds.add_stroke(background, {{200, 130}, {280, 130}}, 4);
  CHECK(improper_pixels(cutter.refine(seeds, first)) == 0);
  if (method.takes_many_labels()) {
    seeds.add_stroke(9, {{200, 260}, {280, 260}}, 4);
    CHECK(improper_pixels(cutter.run(seeds)) == 0);
    CHECK(improper_pixels(cutter.refine(seeds, first)) == 0);
  }
}

STROKECUT_METHOD_CASE(lasting_doubt, "A correction keeps the probabilities of what it leaves") {
  const Shape speck = disc({86, 68}, 6);
  AnySegmenter cutter = method.on(scene(
      size, [&](int x, int y) { return object(x, y) || speck(x, y); }, 70));
  Seeds seeds = boxed(size, {20, 10, 76, 68});
  const Result first = cutter.run(seeds);
  seeds.add_stroke(first.labels(86, 68) == foreground ? background : foreground, {{86, 68}}, 1);
  const Result second = cutter.refine(seeds, first);
  constexpr Rect far = {20, 10, 40, 40};
  REQUIRE(second.changed.contains({86, 68}));
  REQUIRE(intersection(second.changed, far).empty());
  const Plane<float> before = first.probability(foreground, far);
  CHECK(std::any_of(before.begin(), before.end(), [](float p) { return p > 0 && p < 1; }));
  CHECK(second.probability(foreground, far) == before);
}

}  // namespace strokecut::test::images
