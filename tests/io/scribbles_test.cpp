#include <algorithm>
#include <cmath>
#include <span>

#include "strokecut/io.hpp"
#include "support/catch.hpp"
#include "support/encoders.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

constexpr Size sheet{160, 120};
constexpr Rgb red = {237, 28, 36};
constexpr Rgb green = {34, 177, 76};
constexpr Rgb blue = {0, 0, 255};
constexpr Rgb yellow = {255, 242, 0};

/// A straight stroke that is solid within 3 pixels of `spine` and fades over `softness` more.
struct Daub {
  Rect spine;
  Rgb colour;
  double softness = 5;

  [[nodiscard]] double coverage(int x, int y) const {
    const double distance = std::hypot(x - std::clamp(x, spine.x, spine.right() - 1),
                                       y - std::clamp(y, spine.y, spine.bottom() - 1));
    return std::clamp(1 - (distance - 3) / softness, 0.0, 1.0);
  }
};

/// Lays the daubs over `ground`, which is RGB, or over nothing.
Image daubed(const std::vector<Daub>& daubs, const Image* ground, double opacity = 1) {
  Buffer<std::uint8_t> samples(sheet.area() * 4);
  for (int i = 0; i < sheet.area(); ++i) {
    const Point p{i % sheet.width, i / sheet.width};
    for (int channel = 0; channel < 3; ++channel) {
      double alpha = ground != nullptr ? 1 : 0;
      double level = ground != nullptr ? ground->row<std::uint8_t>(p.y)[3 * p.x + channel] : 0;
      for (const Daub& daub : daubs) {
        const double coverage = daub.coverage(p.x, p.y);
        level += coverage * (at(daub.colour, channel) - level);
        alpha += coverage * (1 - alpha);
      }
      samples[4 * i + channel] = static_cast<std::uint8_t>(std::lrint(level / larger(alpha, 1e-9)));
      samples[4 * i + 3] = static_cast<std::uint8_t>(std::lrint(255 * alpha * opacity));
    }
  }
  return Image(std::move(samples), sheet, layout::rgba);
}

/// Each daub has its own brush, most of its spine is marked, and no mark is far from its daub.
void check_marks(const Scribbles& found, const std::vector<Daub>& daubs,
                 const std::vector<Label>& labels) {
  CHECK(found.brushes.size() == daubs.size());
  for (std::size_t i = 0; i < daubs.size(); ++i) {
    int marked = 0;
    for_each_span(found.marks, daubs[i].spine, [&](const Span& span) {
      marked += span.label == labels[i] ? span.end - span.begin : 0;
    });
    CHECK(4 * marked >= 3 * daubs[i].spine.size().area());
  }
  for (const Span& span : found.marks) {
    for (const int x : {span.begin, span.end - 1}) {
      double coverage = 0;
      for (std::size_t i = 0; i < daubs.size(); ++i) {
        coverage = larger(coverage, labels[i] == span.label ? daubs[i].coverage(x, span.y) : 0);
      }
      REQUIRE(coverage > 0.3);
    }
  }
}

Image photo_with(int noise) {
  return paint(
      sheet,
      [](int x, int y) {
        return x < 90 ? Rgb{200, 190, 170} : Rgb{40 + y, 50, 60};
      },
      noise);
}

TEST_CASE("soft strokes give one label for each brush, and none for blends") {
  const Image photo = photo_with(GENERATE(0, 10));
  const double softness = GENERATE(1.0, 5.0, 14.0);
  const std::vector<Daub> daubs = {{{10, 30, 140, 1}, red, softness},
                                   {{10, 95, 60, 1}, green, softness},
                                   {{120, 5, 1, 110}, blue, softness}};
  const std::vector<Label> labels = {foreground, background, background};
  CAPTURE(softness);
  SECTION("on a layer") {
    check_marks(find_scribbles(daubed(daubs, nullptr, GENERATE(1.0, 0.4)), photo), daubs, labels);
  }
  SECTION("on the photo") {
    check_marks(find_scribbles(daubed(daubs, &photo), photo), daubs, labels);
  }
  SECTION("on the photo, saved as JPEG") {
    const std::string file = jpeg_file(sheet, {JCS_RGB, 85}, samples_of(daubed(daubs, &photo)));
    const Scribbles found = find_scribbles(load_image(std::as_bytes(std::span(file))), photo);
    std::vector<Daub> blurred = daubs;
    for (Daub& daub : blurred) {
      daub.softness += 2;
    }
    check_marks(found, blurred, labels);
  }
  SECTION("on white paper") {
    const Image paper = paint(sheet, [](int, int) { return Rgb{255, 255, 255}; });
    check_marks(find_scribbles(daubed(daubs, &paper), photo), daubs, labels);
  }
}

TEST_CASE("the smear round a vivid edge in a JPEG copy is no brush") {
  const Image photo = scene(sheet, disc({100, 60}, 40), GENERATE(0, 6));
  const std::vector<Daub> daubs = {{{90, 60, 20, 1}, red, 3}, {{10, 10, 40, 1}, green, 3}};
  const std::string file =
      jpeg_file(sheet, {JCS_RGB, GENERATE(75, 90)}, samples_of(daubed(daubs, &photo)));
  check_marks(find_scribbles(load_image(std::as_bytes(std::span(file))), photo), daubs,
              {foreground, background});
}

TEST_CASE("a short stroke beside one of another colour is a brush of its own") {
  const Image photo = photo_with(4);
  const std::vector<Daub> daubs = {{{10, 30, 140, 1}, green, 1}, {{40, 37, 20, 1}, red, 1}};
  const std::string file = jpeg_file(sheet, {JCS_RGB, 85}, samples_of(daubed(daubs, &photo)));
  CHECK(find_scribbles(load_image(std::as_bytes(std::span(file))), photo).brushes.size() == 2);
}

TEST_CASE("see-through paint on a copy gives the brushes' own colours") {
  const Image photo = photo_with(20);
  const std::vector<Daub> daubs = {{{10, 30, 140, 1}, red, 1}, {{10, 95, 140, 1}, blue, 1}};
  const SampleAt opaque = samples_of(daubed(daubs, &photo));
  const SampleAt plain = samples_of(photo);
  const Image copy = paint(sheet, [&](int x, int y) {
    const auto half = [&](int channel) {
      return (opaque(x, y, channel) + plain(x, y, channel)) / 2;
    };
    return Rgb{half(0), half(1), half(2)};
  });
  check_marks(find_scribbles(copy, photo), daubs, {foreground, background});
}

TEST_CASE("with other colours each is a label, a single dab included") {
  const Image photo = photo_with(4);
  const std::vector<Daub> daubs = {{{10, 20, 140, 1}, blue},
                                   {{10, 50, 140, 1}, red},
                                   {{10, 80, 140, 1}, {120, 0, 0}},
                                   {{50, 105, 1, 1}, yellow}};
  const Scribbles found =
      find_scribbles(daubed(daubs, GENERATE(false, true) ? &photo : nullptr), photo);
  check_marks(found, daubs, {4, 1, 2, 3});
  CHECK(to_hex(found.brushes[3].colour) == "#0000ff");
}

TEST_CASE("the object's and the background's colour can be named") {
  const Image photo = photo_with(4);
  const std::vector<Daub> daubs = {
      {{10, 20, 140, 1}, red}, {{10, 50, 140, 1}, yellow}, {{10, 80, 140, 1}, blue}};
  const Image layer = daubed(daubs, nullptr);
  const BrushColour pure_red = {255, 0, 0};
  const BrushColour pure_blue = {0, 0, 255};
  check_marks(find_scribbles(layer, photo, {pure_blue}), daubs, {0, 0, 255});
  check_marks(find_scribbles(layer, photo, {{}, pure_red}), daubs, {0, 255, 255});
  check_marks(find_scribbles(layer, photo, {pure_blue, pure_red}), daubs, {0, 1, 255});
  CHECK(mentions(error_of([&] {
                   find_scribbles(layer, photo, {BrushColour{0, 255, 255}});
                 }),
                 "#00ffff; the colours are #ed1c24 #fff200 #0000ff"));
}

TEST_CASE("a picture without scribbles is refused") {
  const Image photo = photo_with(4);
  const auto error_for = [&](const Image& image) {
    return error_of([&] { find_scribbles(image, photo); });
  };
  CHECK(mentions(error_for(photo), "no stroke"));
  CHECK(mentions(error_for(daubed({}, nullptr)), "no stroke"));
  CHECK(mentions(error_for(scene(sheet, disc({80, 60}, 50))), "a copy of the image"));
  CHECK(mentions(error_for(scene({8, 9}, disc({}, 3))), "8x9 but the image is 160x120"));
}

}  // namespace
}  // namespace strokecut::test
