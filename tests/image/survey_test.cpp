#include "strokecut/image/survey.hpp"

#include <limits>
#include <vector>

#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("One clear or broken pixel is found wherever it is, in rows of any length") {
  for (const int width : {1, 3, 4, 5, 9, 23}) {
    const Size size{width, 3};
    for (int x = 0; x < width; ++x) {
      CAPTURE(width, x);
      std::vector<float> samples(static_cast<std::size_t>(4 * size.area()), 1);
      const ImageView with_alpha(samples.data(), size, layout::bgra);
      float& fourth = at(samples, 4 * (width + x) + 3);
      for (const Context& context : every_context()) {
        fourth = 0;
        CHECK(transparent_pixels(with_alpha, context) == Spans{{1, x, x + 1, background}});
        fourth = std::numeric_limits<float>::quiet_NaN();
        CHECK(
            mentions(error_of([&] { check_finite(with_alpha, context); }), to_string(Point{x, 1})));
        CHECK_NOTHROW(check_finite(ImageView(samples.data(), size, layout::bgrx), context));
      }
    }
  }
}

}  // namespace
}  // namespace strokecut::test
