#include "strokecut/output/finish.hpp"

#include <algorithm>
#include <array>

#include "support/catch.hpp"

namespace strokecut::test {
namespace {

/// 5×4 and transparent, but for an opaque pixel at (0, 1) and a faint one at (2, 2).
template <Sample T>
Image two_pixels() {
  const auto share = [](float value) { return static_cast<T>(value * full_scale<T>); };
  Buffer<T> samples(80);
  std::ranges::copy(std::array{share(1), share(0), share(0), share(1)}, &samples[20]);
  std::ranges::copy(std::array{share(0), share(1), share(0), share(0.2F)}, &samples[48]);
  return Image(std::move(samples), {5, 4}, layout::rgba).with_metadata({"", Resolution{300, 300}});
}

TEMPLATE_TEST_CASE("a crop has the same margin on every side", "", std::uint8_t, float) {
  const Image cut = two_pixels<TestType>();
  CHECK(visible_bounds(cut) == Rect{0, 1, 3, 2});
  const Image cropped = crop_to_object(cut, 2);
  CHECK(cropped.size() == Size{7, 6});
  CHECK(visible_bounds(cropped) == Rect{2, 2, 3, 2});
  CHECK(cropped.rgba(2, 2) == cut.rgba(0, 1));
  CHECK(cropped.rgba(4, 3) == cut.rgba(2, 2));
  CHECK(cropped.metadata() == cut.metadata());
}

TEST_CASE("a matte is cropped too, and what cannot be is refused") {
  BytePlane matte({6, 6});
  const ImageView view(matte.view());
  CHECK(mentions(error_of([&] { crop_to_object(view); }), "empty"));
  matte(4, 1) = 1;
  CHECK(crop_to_object(view).size() == Size{1, 1});
  CHECK(mentions(error_of([&] { crop_to_object(view, -3); }), "-3"));
  CHECK(mentions(error_of([&] { crop_to_object(view, 1'000'000); }), "limit"));
  const ImageView opaque(matte.data(), {2, 2}, layout::rgb);
  CHECK(mentions(error_of([&] { crop_to_object(opaque); }), "no alpha"));
}

TEMPLATE_TEST_CASE("a background shows as far as the cut-out lets it", "", std::uint8_t,
                   std::uint16_t, float) {
  const Image cut = two_pixels<TestType>();
  const Image shown = on_background(cut, {0, 0, 255});
  CHECK(shown.layout() == layout::rgb);
  CHECK(shown.sample_type() == cut.sample_type());
  CHECK(shown.metadata() == cut.metadata());
  CHECK(shown.rgba(0, 0) == std::array{0.0F, 0.0F, 1.0F, 1.0F});
  CHECK(shown.rgba(0, 1) == std::array{1.0F, 0.0F, 0.0F, 1.0F});
  CHECK_THAT(shown.rgba(2, 2)[1], WithinAbs(0.2, 0.002));
  CHECK_THAT(shown.rgba(2, 2)[2], WithinAbs(0.8, 0.002));
}

TEST_CASE("colours are read as users write them") {
  for (const char* text : {"#f80", "#FF8800", "ff8800", "255,136,0", " RGB(255, 136, 0)"}) {
    CHECK(parse_colour(text) == Rgb8{255, 136, 0});
  }
  CHECK(parse_colour("White") == Rgb8{255, 255, 255});
  for (const char* text : {"", "255", "whit", "#ff88", "#ff880g", "256,0,0", "-1,0,0", "1,2",
                           "1,2,3,4", "1,,3", "0.5,0.5,0.5", "rgb(1,2,3"}) {
    CHECK(mentions(error_of([&] { parse_colour(text); }), '"' + std::string(text) + '"'));
  }
}

}  // namespace
}  // namespace strokecut::test
