#include "strokecut/methods/diffusion.hpp"

#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {

TEST_CASE("The paper's diffusion settles a trimap's band at the edge, and takes corrections") {
  const Shape object = disc({50, 40}, 22);
  Segmenter<Diffusion> segmenter(scene({100, 80}, object), Diffusion::Options::paper());
  Seeds seeds(segmenter.image().size());
  seeds.add_stroke(background, {{50, 40}}, 100);
  seeds.erase({{53, 38}}, 29);
  seeds.add_stroke(foreground, {{53, 38}}, 16);
  const Result result = segmenter.run(seeds);
  CHECK(overlap(result.labels, object) == 1);
  CHECK(result.summary.converged);
  const Result corrected = segmenter.refine(seeds, Result::from_mask(LabelMap(seeds.size())));
  CHECK(overlap(corrected.labels, object) == 1);
}

TEST_CASE("Diffusion finds an unmarked twin of the object only if it need not be connected") {
  const Shape marked = disc({30, 40}, 15);
  const Shape twin = disc({70, 40}, 15);
  const Image image = scene({100, 80}, [&](int x, int y) { return marked(x, y) || twin(x, y); });
  Seeds seeds(image.size());
  seeds.add_stroke(foreground, {{25, 40}, {35, 40}}, 2);
  seeds.add_stroke(background, {{10, 8}, {90, 8}}, 2);
  CHECK(overlap(Segmenter<Diffusion>(image).run(seeds).labels, marked) == 1);
  CHECK(Segmenter<Diffusion>(image, {.connected = false}).run(seeds).labels(70, 40) == foreground);
}

}  // namespace strokecut::test
