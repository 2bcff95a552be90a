#include "strokecut/methods/nc_cut.hpp"

#include "strokecut/methods/grab_cut.hpp"
#include "support/methods.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::nc_cut {

constexpr Size size = {120, 90};
constexpr Rect box = {20, 8, 80, 74};
const Shape object = disc({60, 45}, 28);

template <Method M>
LabelMap mask(const Image& image, const typename M::Options& options) {
  return Segmenter<M>(image, options).run(boxed(size, box)).labels;
}

TEMPLATE_TEST_CASE("The papers' options cut an object out, and correct it", "", NcCut, GrabCut) {
  const Shape speck = disc({29, 17}, 7);
  const Shape both = [&](int x, int y) { return object(x, y) || speck(x, y); };
  Segmenter<TestType> segmenter(scene(size, both), TestType::Options::paper());
  Seeds seeds = boxed(size, box);
  const Result first = segmenter.run(seeds);
  CHECK(overlap(first.labels, both) > 0.99);
  CHECK(first.summary.converged);
  seeds.add_stroke(background, {{29, 17}}, 5);
  CHECK(overlap(segmenter.refine(seeds, first).labels, object) > 0.99);
}

TEST_CASE("At gamma 1, an enclosed patch of background stays without pruning and goes with it") {
  const Shape hole = disc({60, 45}, 9);
  const Shape ring = [&](int x, int y) { return object(x, y) && !hole(x, y); };
  NcCut::Options options;
  options.scale.polish = false;  // It would take the patch for a gap.
  options.indeterminacy = false;
  options.on_forest = [](const BackgroundForest& state) { CHECK(state.gamma == 1); };
  CHECK(overlap(mask<NcCut>(scene(size, ring), options), ring) > 0.99);
  options.pruning = false;
  CHECK(overlap(mask<NcCut>(scene(size, ring), options), object) > 0.99);
}

TEMPLATE_TEST_CASE("Of two like things in a box, a background stroke rejects one", "", NcCut,
                   GrabCut) {
  const Shape left = disc({32, 45}, 18);
  const Shape right = disc({88, 45}, 18);
  Segmenter<TestType> segmenter(
      scene(size, [&](int x, int y) { return left(x, y) || right(x, y); }));
  Seeds seeds = boxed(size, {8, 20, 104, 50});
  seeds.add_stroke(background, {{84, 45}, {92, 45}}, 1);
  CHECK(overlap(segmenter.run(seeds).labels, left) > 0.95);
  seeds = boxed(size, {8, 20, 104, 50});
  seeds.add_click(foreground, {32, 45});
  seeds.add_stroke(background, {{76, 43}, {76, 47}}, 1);  // By its rim.
  CHECK(overlap(segmenter.run(seeds).labels, left) > 0.95);
}

TEST_CASE("A busy surround lowers the trust in a smooth path only if trust is not local") {
  const Shape small = disc({60, 45}, 12);
  const Image image = paint(
      size,
      [&](int x, int y) {
        const int glow = larger(0, 60 - (square(x - 60) + square(y - 45)) / 22);
        const int stripe = (x < 14 || x > 105) && y % 4 < 2 ? 100 : 0;
        return small(x, y)
                   ? orange
                   : Rgb{slate[0] + stripe, slate[1] + glow / 2 + stripe, slate[2] + stripe};
      },
      2);
  NcCut::Options options;
  options.continuity_weight = 0;
  options.leak_limit = forest_link_weight;
  CHECK(overlap(mask<NcCut>(image, options), small) > 0.95);
  options.local_trust = false;
  CHECK(overlap(mask<NcCut>(image, options), small) < 0.5);
}

TEST_CASE("Each iteration reports its forest, and that changes nothing") {
  const Image image = scene(size, object);
  std::vector<BackgroundForest> forests;
  NcCut::Options options;
  options.on_forest = [&](const BackgroundForest& state) { forests.push_back(state); };
  Segmenter<NcCut> segmenter(image, options);
  const Result result = segmenter.run(boxed(size, box));
  CHECK(result.labels == mask<NcCut>(image, {}));
  REQUIRE(count_of(forests) == result.summary.iterations);
  CHECK(forests.back().iteration == result.summary.iterations - 1);
  const auto& regions = segmenter.prepared().image.superpixels.labels;
  CHECK(at(forests.back().forest, regions(0, 0)).strength.truth == 1);
  CHECK(at(forests.back().forest, regions(60, 45)).strength.truth < 0.5);
}

TEST_CASE("The forest removes a glow that only colour would take for the object") {
  const Shape small = disc({60, 45}, 12);
  const Image image = paint(
      size,
      [&](int x, int y) {
        const int glow = larger(0, 60 - (square(x - 60) + square(y - 45)) / 22);
        return small(x, y) ? orange : Rgb{slate[0], slate[1] + glow / 2, slate[2]};
      },
      2);
  CHECK(overlap(mask<NcCut>(image, {}), small) > 0.95);
  CHECK(overlap(mask<GrabCut>(image, {}), small) < 0.5);
}

TEST_CASE("With no trust in the forest, NcCut is GrabCut") {
  const Image image = scene(size, object, 120);
  NcCut::Options options;
  options.indeterminacy_deviation = 1e-6;
  options.continuity_weight = 0;
  CHECK(mask<NcCut>(image, options) == mask<GrabCut>(image, {}));
}

TEST_CASE("The first graph is the one that the first iteration cuts") {
  Random random(8);
  Canvas canvas{Grid::of(Rect::of(size)), ColourPlanes(size)};
  Prompt prompt;
  prompt.seeds = BytePlane(size);
  prompt.seeds.paste(BytePlane(box.size(), unmarked), Rect::of(box.size()), box.corner());
  prompt.region = box;
  for (Plane<float>& channel : canvas.rgb.channels) {
    for (int i = 0; i < channel.area(); ++i) {
      channel[i] = (object(i % size.width, i / size.width) ? 0.6F : 0) + 0.4F * random.uniform();
    }
  }
  auto options = NcCut::Options::paper();
  options.iterations = 1;
  auto prepared = NcCut::prepare(canvas, options);
  const CutGraph graph = NcCut::first_graph(prepared, prompt, options);
  CHECK(GridCut().solve(graph.weights, graph.unary, graph.fixed) ==
        NcCut::run(prepared, prompt, options).labels);
}

TEST_CASE("A box round a faint object never comes back empty") {
  CutOptions options;
  options.smoothness = 1e5F;
  options.edge_sensitivity = 0;
  CHECK(overlap(mask<GrabCut>(scene(size, object), options), object) > 0.7);
}

TEST_CASE("A cut's option out of range is named") {
  NcCut::Options options;
  options.iterations = 0;
  CHECK(mentions(error_of([&] { mask<NcCut>(scene(size, object), options); }), "iterations"));
  options = {};
  options.link_weight = -2;
  CHECK(mentions(error_of([&] { mask<NcCut>(scene(size, object), options); }), "link_weight"));
}

}  // namespace strokecut::test::nc_cut
