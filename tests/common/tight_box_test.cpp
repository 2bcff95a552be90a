#include "common/tight_box.hpp"

#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("a box that hugs its object gives the object, however small") {
  const int radius = GENERATE(3, 8, 45);
  const Point centre = GENERATE(Point{70, 60}, Point{2, 60});
  const Shape object = disc(centre, radius);
  const Rect box = Rect{centre.x, centre.y, 1, 1}.grown(radius);
  const LabelMap mask = app::mask_in_tight_box({}, scene({150, 120}, object), box);
  CAPTURE(radius, centre.x);
  CHECK(overlap(mask, object) > 0.9);
  CHECK(hull(bounds_of(spans_of(mask, background)), box) == box);
}

TEST_CASE("a tight box never comes back empty") {
  const Image flat = paint({40, 30}, [](int, int) { return slate; });
  for (const Rect box : {Rect{5, 5, 1, 1}, Rect{0, 7, 40, 1}, Rect{0, 0, 40, 30}}) {
    CHECK(!spans_of(app::mask_in_tight_box({}, flat, box), background).empty());
  }
}

}  // namespace
}  // namespace strokecut::test
