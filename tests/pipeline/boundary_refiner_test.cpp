#include "strokecut/pipeline/boundary_refiner.hpp"

#include <cstdlib>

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

}  // namespace
}  // namespace strokecut::test
