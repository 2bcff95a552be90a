#include "strokecut/segmenter.hpp"

#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

/// A user's own method: whatever is redder than it is blue is the object.
struct Warmth {
  struct Options {
    Scale scale;
  };
  using Prepared = ColourPlanes;

  static Prepared prepare(Canvas canvas, const Options&, const Context&) {
    return std::move(canvas.rgb);
  }

  static Estimate run(const Prepared& rgb, const Prompt& prompt, const Options&, const Context&) {
    Estimate estimate{prompt.seeds};
    for (std::ptrdiff_t i = 0; i < estimate.labels.area(); ++i) {
      if (estimate.labels[i] == unmarked) {
        estimate.labels[i] = rgb[i][0] > rgb[i][2] ? 1 : 0;
      }
    }
    return estimate;
  }
};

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

}  // namespace
}  // namespace strokecut::test
