#include "strokecut/pipeline/boundary_refiner.hpp"

#include <cmath>
#include <cstdlib>

#include "strokecut/pipeline/full_size.hpp"
#include "strokecut/segmenter.hpp"
#include "support/catch.hpp"
#include "support/promises.hpp"
#include "support/scenes.hpp"
#include "support/warmth.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("Enlarging gives each fine pixel the label under its centre") {
  Random random(2);
  for (int trial = 0; trial < 50; ++trial) {
    const Rect window{5, 3, 20 + random.below(60), 20 + random.below(60)};
    const Grid coarse = Grid::with_cells(window, 10 + random.below(100));
    const Grid fine = Grid::with_cells(window, 200 + random.below(4000));
    BytePlane labels(coarse.size);
    std::generate(labels.begin(), labels.end(), [&] { return random.below(3); });
    const Rect area = Rect::of(fine.size).grown(-random.below(3));
    BytePlane out(area.size());
    detail::enlarge({coarse, {}, labels}, {fine, area, out});
    BytePlane expected(area.size());
    for (int y = 0; y < area.height; ++y) {
      for (int x = 0; x < area.width; ++x) {
        expected(x, y) = labels(coarse.column_at(fine.centre_x(area.x + x)),
                                coarse.row_at(fine.centre_y(area.y + y)));
      }
    }
    REQUIRE(out == expected);
  }
}

TEST_CASE("The band is the pixels near another label") {
  BytePlane labels({45, 30});
  const Rect block{0, 10, 20, 9};
  labels.paste(BytePlane(block.size(), 7), Rect::of(block.size()), block.corner());
  for (const Context& context : every_context()) {
    const detail::Band band = detail::band_round_boundaries({}, labels, 2, context.lanes);
    for (int i = 0; i < labels.area(); ++i) {
      const Point p{i % 45, i / 45};
      REQUIRE(band.high(p) == (block.grown(2).contains(p) ? 7 : 0));
      REQUIRE(band.low(p) == (Rect{0, 12, 18, 5}.contains(p) ? 7 : 0));
    }
  }
}

TEST_CASE("A coarse boundary ends on the image's own edge, also after a correction") {
  const Shape left = disc({200, 230}, 150);
  const Shape right = disc({520, 200}, 110);
  const Shape both = [&](int x, int y) { return left(x, y) || right(x, y); };
  const std::ptrdiff_t working_pixels = GENERATE(700, 5000, 100'000);
  Segmenter<Warmth> segmenter(scene({700, 450}, both), {{.working_pixels = working_pixels}});
  Seeds seeds(segmenter.image().size());
  seeds.set_region(Rect{20, 30, 660, 400});
  CHECK(overlap(segmenter.run(seeds).labels, both) > 0.9995);

  seeds.add_stroke(foreground, {{520, 200}}, 1);
  const Result result = segmenter.refine(seeds, Result::from_mask(LabelMap(seeds.size())));
  CHECK(overlap(result.labels, right) > 0.9995);
}

TEST_CASE("Corrections keep their promises at any shape and any number of steps to full size") {
  Random random(8);
  for (int trial = 0; trial < 60; ++trial) {
    const Size size{1 + random.below(300), 1 + random.below(200)};
    const auto point = [&] { return Point{random.below(size.width), random.below(size.height)}; };
    const Shape blot = disc(point(), 5 + random.below(90));
    const std::ptrdiff_t working_pixels = 1 + random.below(1 << (2 + trial % 10));
    CAPTURE(trial, size.width, size.height, working_pixels);
    Segmenter<Warmth> segmenter(scene(size, blot, 60), {{.working_pixels = working_pixels}});
    Seeds seeds(size);
    Result result = Result::from_mask(LabelMap(size));
    for (const Label label : {foreground, background, foreground}) {
      seeds.add_stroke(label, {point()}, random.below(9));
      const Result next = segmenter.refine(seeds, result);
      REQUIRE(broken_promises(seeds, result.labels, next) == 0);
      result = next;
    }
  }
}

TEST_CASE("Transparency among ids without a background leaves every other pixel one of them") {
  constexpr Size size = {40, 30};
  Random random(6);
  Buffer<std::uint8_t> samples(4 * size.area());
  for (int i = 0; i < samples.size(); ++i) {
    samples[i] = static_cast<std::uint8_t>(i % 4 == 3 ? 255 * (random.below(8) / 5) : 90);
  }
  Segmenter<Warmth> segmenter(Image(std::move(samples), size, layout::rgba));
  Seeds seeds(size);
  seeds.add_stroke(3, {{5, 5}}, 1);
  seeds.add_stroke(7, {{30, 20}}, 1);
  const LabelMap labels = segmenter.run(seeds).labels;
  REQUIRE(*std::max_element(labels.indices().begin(), labels.indices().end()) <
          labels.ids().size());
  for (const Span& span : without(spans_of(labels), transparent_pixels(segmenter.image()))) {
    REQUIRE(span.label != background);
  }
}

TEST_CASE("Even a single working pixel can be refined") {
  Segmenter<Warmth> segmenter(scene({4, 4}, disc({2, 2}, 9)), {{.working_pixels = 1}});
  Seeds seeds(segmenter.image().size());
  seeds.set_region(Rect{0, 0, 4, 4});
  CHECK(overlap(segmenter.run(seeds).labels, disc({2, 2}, 9)) == 1);
}

TEST_CASE("A wire that no working pixel shows is followed, but not across a background stroke") {
  const Shape ball = disc({200, 300}, 120);
  const Shape wire = [](int x, int y) {
    return x > 300 && x < 850 && std::abs(2 * y - (500 + x / 3)) < 2 + x / 3 % 2;
  };
  const Shape both = [&](int x, int y) { return ball(x, y) || wire(x, y); };
  Segmenter<Warmth> segmenter(scene({900, 600}, both), {{.working_pixels = 4000}});
  Seeds seeds(segmenter.image().size());
  seeds.set_region(Rect{40, 100, 840, 400});
  CHECK(overlap(segmenter.run(seeds).labels, both) > 0.999);

  seeds.add_stroke(background, {{600, 200}, {600, 450}}, 1);
  CHECK(overlap(segmenter.run(seeds).labels, [&](int x, int y) { return both(x, y) && x < 599; }) >
        0.999);
}

/// The answer of a method that sees only `coarse`.
detail::Solution solution_of(const Image& image, const Shape& coarse, float doubt = 0) {
  detail::Solution solution{Grid::with_cells(Rect::of(image.size()), 10'000)};
  const Grid& grid = solution.grid;
  solution.estimate = {BytePlane(grid.size), {Plane<float>(grid.size), Plane<float>(grid.size)}};
  for (int i = 0; i < grid.size.area(); ++i) {
    const bool inside =
        coarse(grid.centre_x(i % grid.size.width), grid.centre_y(i / grid.size.width));
    solution.estimate.labels[i] = inside ? 1 : 0;
    solution.estimate.probabilities[0][i] = inside ? doubt : 1 - doubt;
    solution.estimate.probabilities[1][i] = inside ? 1 - doubt : doubt;
  }
  return solution;
}

LabelMap drawn(const Image& image, const Seeds& seeds, const Shape& coarse) {
  const detail::Constraints constraints(seeds, {});
  LabelMap labels(BytePlane(image.size()), constraints.ids);
  detail::draw_at_full_size({image, {}, {}, {}, {}}, solution_of(image, coarse), constraints, true,
                            labels.indices());
  return labels;
}

Seeds box_within(Size size, int margin) {
  Seeds seeds(size);
  seeds.set_region(Rect::of(size).grown(-margin));
  return seeds;
}

TEST_CASE("The gaps between spokes are cut out at any size, unless they are white or marked") {
  const int scale = GENERATE(1, 3);
  const Size size{300 * scale, 300 * scale};
  const Point hub{150 * scale, 150 * scale};
  const Shape filled = disc(hub, 120 * scale);
  const Shape inside_tyre = disc(hub, 100 * scale);
  const Shape wheel = [&](int x, int y) {
    return filled(x, y) && (!inside_tyre(x, y) || x / (2 * scale) % 15 == 0);
  };
  Seeds seeds = box_within(size, 10);
  CHECK(overlap(drawn(scene(size, wheel), seeds, filled), wheel) > 0.99);

  const Image on_white = paint(size, [&](int x, int y) {
    return wheel(x, y) ? orange : Rgb{255, 255, 255};
  });
  CHECK(overlap(drawn(on_white, seeds, filled), filled) > 0.99);

  seeds.add_click(foreground, hub + Point{15 * scale, 0});
  CHECK(drawn(scene(size, wheel), seeds, filled)(hub.x + 15 * scale, hub.y + 50 * scale) ==
        foreground);
}

TEST_CASE("A handle of another colour is followed, but not a cable that runs out of the region") {
  const Size size{600, 400};
  const Shape pan = disc({150, 200}, 100);
  const int end = GENERATE(520, 600);
  const Shape rod = [&](int x, int y) {
    return x > 150 && x < end && std::abs(y - 230 + x / 5) < 2;
  };
  const Image image = paint(
      size,
      [&](int x, int y) {
        return pan(x, y) ? orange : (rod(x, y) ? Rgb{230, 230, 230} : slate);
      },
      4);
  const Shape expected = [&](int x, int y) { return pan(x, y) || (end < 600 && rod(x, y)); };
  CHECK(overlap(drawn(image, box_within(size, 20), pan), expected) > 0.995);
}

TEST_CASE("Lumps are smoothed where the contrast is weak, and kept where it is strong") {
  const Size size{800, 800};
  const Shape smooth = disc({400, 400}, 300);
  const Shape lumpy = [](int x, int y) {
    return std::hypot(x - 400, y - 400) < 300 + 12 * std::sin(60 * std::atan2(y - 400, x - 400));
  };
  const auto smoothed = [&](const Image& image, float doubt) {
    const BytePlane labels = detail::smoothed_labels(image, solution_of(image, lumpy, doubt), {});
    return LabelMap::from_ids(
        size, [&](int x, int y) { return labels(x / 8, y / 8) == 1 ? foreground : background; });
  };
  const Image faint = paint(
      size, [](int, int) { return slate; }, 6);
  const LabelMap sure = smoothed(faint, 0);
  CHECK(overlap(sure, smooth) < 0.96);
  CHECK(overlap(smoothed(faint, 0.3F), smooth) > 0.97);
  CHECK(smoothed(scene(size, lumpy), 0.3F) == sure);
}

}  // namespace
}  // namespace strokecut::test
