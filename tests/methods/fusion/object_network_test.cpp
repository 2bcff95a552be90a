#include <cmath>
#include <numeric>

#include "methods/fusion/trainer_answers.hpp"
#include "strokecut/methods/fusion/look.hpp"
#include "strokecut/methods/fusion/model.hpp"
#include "strokecut/methods/fusion/weights.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::object_network {

namespace fusion = detail::fusion;

template <class T>
Plane<T> ones_in(Rect part) {
  Plane<T> plane(fusion::prompt_size);
  plane.paste(Plane<T>(part.size(), 1), Rect::of(part.size()), part.corner());
  return plane;
}

TEST_CASE("A look through a window gives what the trainer's network does") {
  // The window() of the trainer's reference.py.
  const Image image = paint({88, 96}, [round = disc({44, 50}, 28)](int x, int y) {
    const int in = round(x, y) ? 1 : 0;
    return Rgb{60 + 130 * in + x / 2, 90 + (x + 2 * y) % 13 * 4, 140 - 70 * in + y / 3};
  });
  const auto window = detail::Box::of(Rect::of(fusion::window_size));
  const fusion::WindowPrompt prompt{ones_in<float>({6, 5, 34, 38}),
                                    ones_in<float>({10, 15, 20, 20}),
                                    ones_in<float>({14, 12, 24, 24}),
                                    fusion::domes({{30, 60, 50, 30}, {20, 20, 1, 1}}, window),
                                    ones_in<std::uint8_t>({20, 25, 3, 1}),
                                    ones_in<std::uint8_t>({10, 8, 1, 1}),
                                    true};
  const detail::Constraints nothing(Seeds(image.size()), {});
  for (const Context& context : every_context()) {
    const fusion::WindowColours seen({image, nothing, ValueRange{}}, window, context);
    const fusion::Look found =
        fusion::look(*fitted::Weights().model().object_network, seen, prompt, context.lanes);
    const auto check = [](float value, int index) {  // The trainer does not round activations.
      const float expected = at(trainer_object_logits, index);
      CHECK_THAT(value, WithinAbs(expected, 0.15 + 0.01 * std::abs(expected)));
    };
    for (int i = 0; i < fusion::window_side; ++i) {
      check(found.logits(i, i), i);
    }
    check(found.iou_logit, fusion::window_side);
    for (int i = 0; i < fusion::size_class_count; ++i) {
      check(at(found.size_logits, i), fusion::window_side + 1 + i);
    }
  }
}

TEST_CASE("A window's coverage by spans adds up to their area") {
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const Rect rect{20 + random.below(20), 20 + random.below(20), 1 + random.below(60),
                    1 + random.below(60)};
    const detail::Box window = detail::Box::of(rect).scaled(1 + 2 * random.uniform());
    const Plane<float> shares =
        fusion::coverage(spans_of(rect, foreground), window, {100, 100}, 48);
    const double part = window.x.length() * window.y.length() / (48 * 48);
    const double area = std::accumulate(shares.begin(), shares.end(), 0.0) * part;
    CHECK_THAT(area / static_cast<double>(rect.size().area()), WithinAbs(1, 1e-4));
  }
}

}  // namespace strokecut::test::object_network
