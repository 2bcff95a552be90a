#include <cfloat>
#include <cstdint>
#include <filesystem>

#include "strokecut/io.hpp"
#include "strokecut/metrics/overlap.hpp"
#include "support/methods.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::no_data {

/// A grey image whose levels span `span` from `floor`, with `fill` in `strip`.
template <Sample T>
Image narrowed(const Image& image, float floor, float span, Rect strip = {}, T fill = 0) {
  Plane<T> samples(image.size());
  for (int y = 0; y < samples.height(); ++y) {
    for (int x = 0; x < samples.width(); ++x) {
      samples(x, y) =
          strip.contains({x, y}) ? fill : static_cast<T>(floor + span * image.rgba(x, y)[0]);
    }
  }
  return Image(ImageView(samples.view()));
}

STROKECUT_METHOD_CASE(strips,
                      "A no-data or saturated strip leaves the mask of narrow-range data alone") {
  const Image photo = load_image(std::filesystem::path(STROKECUT_TEST_PHOTOS) / "coin.jpg");
  const Seeds seeds = boxed(photo.size(), {80, 24, 62, 61});
  const LabelMap clean = method.mask(narrowed<std::uint16_t>(photo, 30000, 1000), seeds);
  const auto agreement = [&](const Image& image) {
    return iou(Overlap(method.mask(image, seeds), clean));
  };
  for (const Rect strip : {Rect{0, 0, 78, 175}, Rect{0, 87, 224, 1}}) {
    CAPTURE(strip.height);
    CHECK(agreement(narrowed<std::uint16_t>(photo, 30000, 1000, strip, 0)) > 0.97);
    CHECK(agreement(narrowed<std::uint16_t>(photo, 30000, 1000, strip, 65535)) > 0.97);
    CHECK(agreement(narrowed<float>(photo, 280, 20, strip, -9999)) > 0.97);
    CHECK(agreement(narrowed<float>(photo, 280, 20, strip, -FLT_MAX)) > 0.97);
  }
}

STROKECUT_METHOD_CASE(saturated, "An object that is itself saturated is still found") {
  constexpr Size size = {120, 90};
  constexpr Rect object = {40, 30, 40, 30};
  const Image noise = paint(
      size,
      [](int, int) {
        return Rgb{128, 128, 128};
      },
      127);
  const Image image = narrowed<std::uint16_t>(noise, 1000, 100, object, 65535);
  const Shape shape = [&](int x, int y) { return object.contains({x, y}); };
  CHECK(overlap(method.mask(image, boxed(size, object.grown(9))), shape) > 0.97);
  Seeds click(size);
  click.add_stroke(foreground, {{60, 45}}, 2);
  CHECK(overlap(method.mask(image, click), shape) > 0.97);
}

}  // namespace strokecut::test::no_data
