#include "strokecut/objects.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

constexpr Size dish_size = {150, 100};
constexpr int cell_radius = 12;

/// Two rows of cells, each of which touches the next.
std::vector<Point> cell_centres() {
  std::vector<Point> centres(10);
  for (int i = 0; i < count_of(centres); ++i) {
    at(centres, i) = {27 + 23 * (i % 5), 27 + 44 * (i / 5) + 5 * (i % 2)};
  }
  return centres;
}

Image dish() {
  return scene(dish_size, [centres = cell_centres()](int x, int y) {
    return std::any_of(centres.begin(), centres.end(), [&](Point centre) {
      return square(x - centre.x) + square(y - centre.y) <= square(cell_radius);
    });
  });
}

std::vector<Seeds> dots_on_cells() {
  std::vector<Seeds> prompts;
  for (const Point centre : cell_centres()) {
    prompts.emplace_back(dish_size).add_click(foreground, centre);
  }
  return prompts;
}

LabelMap whole_mask(const Object& object) {
  LabelMap mask(dish_size);
  strokecut::paint(object.spans(), mask);
  return mask;
}

Object filled_box(Rect bounds, std::uint8_t confidence) {
  return {bounds, LabelMap(BytePlane(bounds.size()), {foreground}),
          BytePlane(bounds.size(), confidence)};
}

TEST_CASE("Neighbours finds the boxes that a scan of them all does") {
  Random random(3);
  const auto any_box = [&](int most) {
    return Rect{random.below(300) - 20, random.below(200) - 20, random.below(most),
                random.below(most)};
  };
  const auto sorted = [](std::vector<Rect> boxes) {
    std::sort(boxes.begin(), boxes.end(), [](Rect a, Rect b) {
      return std::tie(a.x, a.y, a.width, a.height) < std::tie(b.x, b.y, b.width, b.height);
    });
    return boxes;
  };
  for (std::vector<Rect> boxes; boxes.size() < 150; boxes.push_back(any_box(40))) {
    const Rect part = any_box(150);
    std::vector<Rect> expected = boxes;
    std::erase_if(expected, [&](Rect box) { return intersection(box, part).empty(); });
    REQUIRE(sorted(Neighbours(boxes).touching(part)) == sorted(expected));
  }
  CHECK_THROWS_AS(Neighbours({{0, 0, INT32_MAX, 5}}), Error);
}

TEST_CASE("A dot on each of some touching cells gives each its own") {
  const std::vector<Object> objects = segment_objects(dish(), dots_on_cells());
  const Plane<std::uint16_t> ids = object_ids(objects, dish_size);
  const LabelMap settled = LabelMap::from_ids(dish_size, [&](int x, int y) { return ids(x, y); });
  const std::vector<Point> centres = cell_centres();
  REQUIRE(objects.size() == centres.size());
  for (int i = 0; i < count_of(objects); ++i) {
    CAPTURE(i);
    CHECK(overlap(settled, disc(at(centres, i), cell_radius), static_cast<Label>(i + 1)) > 0.8);
    CHECK(at(objects, i).bounds == bounds_of(at(objects, i).spans()));
  }
}

TEST_CASE("Objects are those of a segmenter with the same neighbours, on any number of threads") {
  std::vector<Seeds> prompts = dots_on_cells();
  prompts[0].set_region({10, 10, 34, 34});
  prompts[0].add_click(foreground, {140, 95});
  std::vector<Rect> boxes(prompts.size());
  std::transform(prompts.begin(), prompts.end(), boxes.begin(),
                 [](const Seeds& seeds) { return seeds.bounds(); });
  for (const char* method : {"fusion", "diffusion"}) {
    const auto objects =
        segment_objects(dish(), prompts, default_options(method), Executor::with_threads(3));
    AnySegmenter segmenter(method, dish(), Executor());
    for (const int i : {0, 3, 9}) {
      Seeds seeds = at(prompts, i);
      std::vector<Rect> others = boxes;
      others.erase(others.begin() + i);
      seeds.set_neighbours(Neighbours(others));
      const Result result = segmenter.run(seeds);
      CHECK(whole_mask(at(objects, i)) == result.labels);
      CHECK(at(objects, i).confidence == Object::of(result).confidence);
      CHECK(at(objects, i).predicted_iou == result.predicted_iou);
    }
  }
}

TEST_CASE("A bad prompt among many is named, and the rest can be cancelled") {
  std::vector<Seeds> prompts = dots_on_cells();
  const auto until_a_third = [](double done) { return done < 0.3; };
  CHECK_THROWS_AS(segment_objects(dish(), prompts, {}, Executor(), until_a_third), Cancelled);
  CHECK(segment_objects(dish(), {}).empty());
  prompts[1].add_click(7, {5, 5});
  CHECK(mentions(error_of([&] { segment_objects(dish(), prompts); }),
                 "object 2: its marks have several"));
  prompts[1].clear_marks();
  CHECK(mentions(error_of([&] { segment_objects(dish(), prompts); }),
                 "object 2: there is no prompt"));
}

TEST_CASE("A pixel of several objects goes to a mark, a much smaller object, or the surer") {
  std::vector<Object> objects = {filled_box({2, 2, 4, 4}, 130), filled_box({0, 0, 10, 10}, 250),
                                 filled_box({8, 0, 10, 9}, 200)};
  objects[1].confidence(5, 5) = objects[2].confidence(0, 8) = 255;
  const Plane<std::uint16_t> ids = object_ids(objects, {20, 10});
  CHECK(ids(3, 3) == 1);
  CHECK(ids(5, 5) == 2);
  CHECK(ids(9, 3) == 2);
  CHECK(ids(8, 8) == 3);
  CHECK(ids(19, 0) == 0);
  CHECK(mentions(error_of([&] { object_ids(objects, {12, 10}); }), "outside the image"));

  objects.assign(max_object_ids - 1, {});
  objects.push_back(filled_box({0, 0, 1, 1}, 200));
  CHECK(object_ids(objects, {1, 1})[0] == max_object_ids);
  objects.emplace_back();
  CHECK(mentions(error_of([&] { object_ids(objects, {1, 1}); }), "65535 objects, not 65536"));
}

}  // namespace
}  // namespace strokecut::test
