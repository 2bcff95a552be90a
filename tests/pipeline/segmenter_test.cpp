#include "strokecut/segmenter.hpp"

#include <limits>

#include "support/catch.hpp"
#include "support/scenes.hpp"
#include "support/warmth.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("A method written outside the library plugs into Segmenter") {
  const Shape object = disc({50, 40}, 20);
  Segmenter<Warmth> segmenter(scene({100, 80}, object));
  Seeds seeds(segmenter.image().size());
  seeds.set_region(Rect{20, 10, 60, 60});
  const Result result = segmenter.run(seeds);
  CHECK(overlap(result.labels, object) == 1);
  CHECK(segmenter.prepared().size() == segmenter.grid().size);
  CHECK(result.probability(foreground)(50, 40) == 1);
}

TEST_CASE("A correction changes only the patch that it touches") {
  const Shape left = disc({25, 40}, 15);
  const Shape right = disc({75, 40}, 15);
  Segmenter<Warmth> segmenter(
      scene({100, 80}, [&](int x, int y) { return left(x, y) || right(x, y); }));
  Seeds seeds(segmenter.image().size());
  seeds.add_stroke(foreground, {{25, 40}}, 2);
  const Result result = segmenter.refine(seeds, Result::from_mask(LabelMap(seeds.size())));
  CHECK(overlap(result.labels, left) == 1);
  CHECK(result.changed == Rect{10, 25, 31, 31});
}

TEST_CASE("A method's malformed answer is an error, not a wild read") {
  struct Careless : Warmth {
    static Estimate run(const Prepared&, const Prompt& prompt, const Options&, const Context&) {
      return {prompt.seeds};
    }
  };
  Segmenter<Careless> segmenter(scene({20, 20}, disc({10, 10}, 5)));
  Seeds seeds(segmenter.image().size());
  seeds.set_region(Rect{2, 2, 16, 16});
  CHECK(mentions(error_of([&] { segmenter.run(seeds); }), "unknown label"));
}

TEST_CASE("A margin that is not a number is an error") {
  Seeds seeds({20, 20});
  seeds.set_region(Rect{2, 2, 16, 16});
  Segmenter<Warmth> segmenter(scene(seeds.size(), disc({10, 10}, 5)),
                              {{.margin = std::numeric_limits<double>::quiet_NaN()}});
  CHECK(mentions(error_of([&] { segmenter.run(seeds); }), "scale.margin"));
}

TEST_CASE("Taking part of a prompt back starts again from what is left") {
  const Shape object = disc({50, 40}, 20);
  Segmenter<Warmth> segmenter(scene({100, 80}, object));
  Seeds seeds(segmenter.image().size());
  seeds.set_region(Rect{20, 10, 30, 60});
  seeds.add_stroke(background, {{40, 40}}, 4);
  Result result = segmenter.run(seeds);
  seeds.erase({{40, 40}}, 6);
  result = segmenter.refine(seeds, result);
  CHECK(result.labels(40, 40) == foreground);
  seeds.set_region(Rect{20, 10, 60, 60});
  CHECK(overlap(segmenter.refine(seeds, result).labels, object) == 1);
}

}  // namespace
}  // namespace strokecut::test
