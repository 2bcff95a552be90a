#include "common/suite.hpp"

#include "common/simulated_user.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

app::Case case_with_truth(const LabelMap& truth, bool own_ids = false) {
  return {"", scene(truth.size(), disc({}, 1)), Seeds(truth.size()), truth, own_ids};
}

LabelMap row_of(const std::vector<Label>& ids) {
  return LabelMap::from_ids({count_of(ids), 1}, [&](int x, int) { return at(ids, x); });
}

TEST_CASE("scores leave out mixed pixels, and the error counts only unmarked ones") {
  app::Case scored = case_with_truth(row_of({255, 0, 0, 128, 255, 255, 255, 0}));
  scored.seeds.set_region(Rect{1, 0, 6, 1});
  scored.seeds.add_stroke(foreground, {{5, 0}}, 0);
  const app::Scores scores = app::score(scored, row_of({0, 0, 255, 255, 255, 255, 0, 0}));
  CHECK_THAT(scores.iou, WithinAbs(2.0 / 5, 1e-12));
  CHECK_THAT(scores.miou, WithinAbs((2.0 / 5 + 2.0 / 5) / 2, 1e-12));
  CHECK_THAT(scores.error, WithinAbs(100 * 2.0 / 5, 1e-12));
  CHECK(scored.hard_truth() == row_of({255, 0, 0, 0, 255, 255, 255, 0}));
}

TEST_CASE("with own ids, 128 is an id like any other") {
  const app::Case scored = case_with_truth(row_of({1, 1, 128, 128}), true);
  CHECK_THAT(app::score(scored, row_of({1, 1, 1, 128})).dice,
             WithinAbs((4.0 / 5 + 2.0 / 3) / 2, 1e-12));
  CHECK(scored.hard_truth() == scored.truth);
}

TEST_CASE("the simulated user clicks in the middle of the thickest mistake") {
  const Size size{120, 60};
  const auto labels_of = [&](const Shape& shape, Label inside = foreground) {
    return LabelMap::from_ids(size,
                              [&](int x, int y) { return shape(x, y) ? inside : background; });
  };
  const Shape missed = disc({30, 25}, 9);
  const Shape long_strip = [](int, int y) { return y >= 50; };
  const app::Case scored = case_with_truth(labels_of(missed));

  auto click = app::next_click(scored, labels_of(long_strip));
  REQUIRE(click);
  CHECK(click->at == Point{30, 25});
  CHECK(click->label == foreground);

  click = app::next_click(scored, labels_of(disc({80, 30}, 12)));
  REQUIRE(click);
  CHECK(click->at == Point{80, 30});
  CHECK(click->label == background);

  CHECK(!app::next_click(scored, scored.truth));
  CHECK(!app::next_click(case_with_truth(labels_of(missed, app::mixed)), LabelMap(size)));
}

}  // namespace
}  // namespace strokecut::test
