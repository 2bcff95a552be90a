#include "strokecut/image/lab.hpp"
#include "strokecut/image/read_colours.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("A working pixel's colour is the mean of its pixels") {
  const Image image = paint(
      {53, 41},
      [](int, int) {
        return Rgb{128, 128, 128};
      },
      127);
  const Grid grid = Grid::with_cells({3, 2, 47, 37}, GENERATE(150, 700, 5000));
  const Rect all = Rect::of(grid.size);
  const ValueRange range{0.2F, 0.7F};
  const ColourPlanes shrunk = read_colours(image, grid, all, range);
  ColourPlanes expected(grid.size);
  for (int y = grid.window.y; y < grid.window.bottom(); ++y) {
    for (int x = grid.window.x; x < grid.window.right(); ++x) {
      const Point place{grid.column_at(x), grid.row_at(y)};
      const auto area = static_cast<float>(grid.pixels_of({place.x, place.y, 1, 1}).size().area());
      for (std::size_t c = 0; c < 3; ++c) {
        expected.channels[c](place) += (image.rgba(x, y)[c] - 0.2F) / 0.5F / area;
      }
    }
  }
  for (std::ptrdiff_t i = 0; i < grid.size.area(); ++i) {
    REQUIRE(squared_distance(shrunk[i], expected[i]) < 1e-10F);
  }
  for (const Context& context : every_context()) {
    CHECK(read_colours(image, grid, all, range, context).channels == shrunk.channels);
  }
}

TEST_CASE("A view may run from the bottom row up") {
  const std::array<std::uint16_t, 6> samples = {0, 0, 0, 65535, 0, 0};
  const Image image(ImageView(&samples[3], {1, 2}, layout::bgr, -6));
  CHECK(image.rgba(0, 0) == std::array{0.0F, 0.0F, 1.0F, 1.0F});
  CHECK(image.rgba(0, 1) == std::array{0.0F, 0.0F, 0.0F, 1.0F});
  CHECK(mentions(error_of([&] {
                   return ImageView(samples.data(), {2, 1}, layout::bgr, 6);
                 }),
                 "stride of 6"));
}

TEST_CASE("The robust range ignores a few hot pixels") {
  const Image image = paint({200, 200}, [](int x, int y) {
    const int level = x == 7 && y < 40 ? 255 : 51 + 51 * (x % 2);
    return Rgb{level, level, level};
  });
  CHECK(robust_range(image, Rect::of(image.size())) == ValueRange{0.2F, 0.4F});
}

TEST_CASE("The robust range leaves out fill that reaches the border, but not a saturated object") {
  Plane<std::uint16_t> samples({90, 60});
  for (int i = 0; i < samples.area(); ++i) {
    samples[i] = static_cast<std::uint16_t>(30000 + 100 * (i % 7));
  }
  const auto range = [&] {
    return robust_range(ImageView(samples.view()), Rect::of(samples.size()));
  };
  const ValueRange clean = range();
  CHECK_FALSE(clean.clips());
  const Plane<std::uint16_t> saturated({90, 60}, 65535);
  samples.paste(saturated, {0, 0, 20, 20}, {30, 20});
  CHECK(range() == ValueRange{clean.low, 1});

  samples.paste(Plane<std::uint16_t>({90, 9}), {0, 0, 90, 9}, {});
  samples.paste(saturated, {0, 0, 1, 60}, {70, 0});
  const ValueRange filled = range();
  CHECK(ValueRange{filled.low, filled.high} == clean);
  const ColourPlanes read =
      read_colours(ImageView(samples.view()), Rect::of(samples.size()), filled);
  CHECK_THAT(read(5, 5)[0], WithinAbs(-0.5, 1e-4));
  CHECK_THAT(read(70, 30)[0], WithinAbs(1.5, 1e-4));
}

TEST_CASE("The sRGB primaries have their published Lab values") {
  const std::array<Rgb, 5> colours = {{{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 255}, {}}};
  const std::array<Colour, 5> expected = {{{0.5324F, 0.8009F, 0.6720F},
                                           {0.8773F, -0.8618F, 0.8318F},
                                           {0.3230F, 0.7919F, -1.0786F},
                                           {1, 0, 0},
                                           {0, 0, 0}}};
  const Image image = paint({5, 1}, [&](int x, int) { return at(colours, x); });
  const ColourPlanes rgb = read_colours(image, Rect::of(image.size()));
  const ColourPlanes lab = to_lab(rgb);
  for (int i = 0; i < 5; ++i) {
    CHECK(squared_distance(lab[i], at(expected, i)) < square(3e-4F));
  }
  for (const Context& context : every_context()) {
    CHECK(to_lab(rgb, context).channels == lab.channels);
  }
}

}  // namespace
}  // namespace strokecut::test
