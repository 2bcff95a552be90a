#include "strokecut/image/blur.hpp"
#include "strokecut/image/resize.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

template <std::size_t Side>
void check_blur(const Plane<float>& plane, const std::array<double, Side>& weights) {
  const Plane<float> smooth = blurred<Side>(plane);
  constexpr int side = Side;
  for (int i = 0; i < plane.area(); ++i) {
    double sum = 0;
    for (int k = 0; k < side * side; ++k) {
      sum += at(weights, k % side) * at(weights, k / side) *
             plane(std::clamp(i % plane.width() + k % side - side / 2, 0, plane.width() - 1),
                   std::clamp(i / plane.width() + k / side - side / 2, 0, plane.height() - 1));
    }
    REQUIRE(std::abs(smooth[i] - sum) < 1e-6);
  }
  for (const Context& context : every_context()) {
    CHECK(blurred<Side>(plane, context) == smooth);
  }
}

TEST_CASE("The blur is a convolution with binomial weights") {
  Random random(5);
  const Plane<float> plane = random_plane(GENERATE(Size{1, 1}, Size{2, 9}, Size{37, 6}), random);
  check_blur(plane, std::array{0.25, 0.5, 0.25});
  check_blur(plane, std::array{0.0625, 0.25, 0.375, 0.25, 0.0625});
}

TEST_CASE("Resizing keeps a ramp, and holds it level beyond the outer centres") {
  const auto ramp = [](double x, double y) {
    return 3 * std::clamp(x, 0.0, 7.0) - std::clamp(y, 0.0, 4.0);
  };
  Plane<float> plane({8, 5});
  for (int y = 0; y < 5; ++y) {
    for (int x = 0; x < 8; ++x) {
      plane(x, y) = static_cast<float>(ramp(x, y));
    }
  }
  const Size size = GENERATE(Size{8, 5}, Size{21, 17}, Size{3, 2});
  const Plane<float> other = resized(plane, size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      REQUIRE(std::abs(other(x, y) - ramp((x + 0.5) * 8 / size.width - 0.5,
                                          (y + 0.5) * 5 / size.height - 0.5)) < 1e-5);
    }
  }
}

}  // namespace
}  // namespace strokecut::test
