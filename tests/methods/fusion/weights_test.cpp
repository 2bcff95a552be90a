#include "strokecut/methods/fusion/weights.hpp"

#include <sstream>
#include <string>
#include <vector>

#include "strokecut/methods/fusion.hpp"
#include "strokecut/methods/fusion/model.hpp"
#include "strokecut/methods/fusion/weights_layout.hpp"
#include "support/methods.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::weights {

using fitted::Weights;

/// The numbers are 0.5, 1.5 and so on.
Weights read(const std::string& head, int count) {
  std::stringstream text;
  text << head;
  for (int i = 0; i < count; ++i) {
    text << "\r\n" << i << ".5";
  }
  return Weights::read(text);
}

TEST_CASE("Weights of version 1 get zeros for the inputs that came later") {
  constexpr int count = detail::fusion::version_1_count;
  const Weights old = read("strokecut-fusion 1", count);
  CHECK(count_of(old.numbers()) == count);
  const detail::fusion::Model& model = old.model();
  CHECK_FALSE(model.object_network);
  CHECK(*model.pixel_out.bias() == count - 0.5F);
  namespace feature = detail::fusion::prompt_feature;
  CHECK(model.node_prompt.weights[feature::object_trust][47] == 0);
  CHECK(model.node_prompt.weights[feature::own][0] == model.node_image.bias()[47] + 1);
  CHECK(model.pixel_first.weights[detail::fusion::pixel_feature::object_logit][23] == 0);
  CHECK(model.pixel_first.weights[detail::fusion::pixel_feature::logit][0] ==
        *model.head_out.bias() + 1);
}

TEST_CASE("The built-in weights' numbers make the same model again") {
  STATIC_REQUIRE(Weights::count <= 600'000);
  const std::span<const float> numbers = Weights().numbers();
  REQUIRE(count_of(numbers) == Weights::count);
  const Image image = scene({200, 160}, disc({100, 80}, 60), 70);
  const Seeds seeds = boxed(image.size(), {25, 10, 150, 140});
  const Weights copy(std::vector(numbers.begin(), numbers.end()));
  const Result again = Segmenter<Fusion>(image, {.weights = copy}).run(seeds);
  const Result built_in = Segmenter<Fusion>(image).run(seeds);
  CHECK(again.probability(foreground) == built_in.probability(foreground));
  CHECK(again.predicted_iou == built_in.predicted_iou);
}

TEST_CASE("Bad weights are refused") {
  CHECK(mentions(error_of([] { read("strokecut-fusion 1", 12); }), "not 12"));
  CHECK(mentions(error_of([] { read("strokecut-fusion 2", 39'178); }), "not 39178"));
  CHECK(mentions(error_of([] { read("strokecut-fusion 3", 12); }), "strokecut-fusion 2"));
  CHECK(mentions(error_of([] { Weights(std::vector(Weights::count, 128.0F)); }), "whole numbers"));
}

}  // namespace strokecut::test::weights
