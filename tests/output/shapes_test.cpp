#include "strokecut/output/outline.hpp"
#include "strokecut/output/overlay.hpp"
#include "strokecut/output/run_lengths.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

/// Label 7 with the given chance, and otherwise 0 or 300.
LabelMap speckles(Size size, float chance, Random& random) {
  return LabelMap::from_ids(size, [&](int, int) {
    return static_cast<Label>(random.uniform() < chance ? 7 : 300 * random.below(2));
  });
}

/// How often the ring goes clockwise round the pixel's centre.
int turns_round(const Polygon& ring, int x, int y) {
  int turns = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Point a = ring[i];
    const Point b = ring[(i + 1) % ring.size()];
    if ((a.y <= y) != (b.y <= y) &&
        a.x + (y + 0.5 - a.y) * (b.x - a.x) / (b.y - a.y) > x + 0.5001) {
      turns += b.y > a.y ? 1 : -1;
    }
  }
  return turns;
}

TEST_CASE("outlines enclose exactly the label's pixels, each in one piece") {
  Random random(3);
  const Size size = GENERATE(Size{1, 1}, Size{9, 1}, Size{31, 24});
  const LabelMap labels = speckles(size, GENERATE(0.0F, 0.3F, 0.5F, 0.8F, 1.0F), random);
  Plane<int> covered(size);
  int wrong = 0;
  for (const Outline& piece : outlines(labels, 7)) {
    const Polygon joined = with_slits(piece);
    for (int i = 0; i < size.area(); ++i) {
      const Point p{i % size.width, i / size.width};
      int turns = turns_round(piece.outer, p.x, p.y);
      for (const Polygon& hole : piece.holes) {
        turns += turns_round(hole, p.x, p.y);
      }
      wrong += static_cast<int>(turns < 0 || turns != turns_round(joined, p.x, p.y));
      covered(p) += turns;
    }
  }
  for (int i = 0; i < size.area(); ++i) {
    wrong += static_cast<int>(covered[i] != (labels(i % size.width, i / size.width) == 7 ? 1 : 0));
  }
  CHECK(wrong == 0);
}

TEST_CASE("an island in a ring's hole is a piece of its own") {
  const LabelMap labels = LabelMap::from_ids({7, 7}, [](int x, int y) {
    const int ring = larger(std::abs(x - 3), std::abs(y - 3));
    return ring % 2 == 0 ? foreground : background;
  });
  const std::vector<Outline> pieces = outlines(labels);
  REQUIRE(pieces.size() == 2);
  CHECK(pieces[0].outer == Polygon{{1, 1}, {6, 1}, {6, 6}, {1, 6}});
  CHECK(pieces[0].holes == std::vector<Polygon>{{{2, 2}, {2, 5}, {5, 5}, {5, 2}}});
  CHECK(pieces[1].holes.empty());
  CHECK(outlines(labels, foreground, 10)[1].outer == pieces[1].outer);
}

TEST_CASE("a simplified outline has few corners and stays within its tolerance") {
  const LabelMap labels = LabelMap::from_ids({200, 200}, [](int x, int y) {
    return disc({100, 100}, 80)(x, y) ? foreground : background;
  });
  const double tolerance = GENERATE(1.0, 4.0);
  const Polygon exact = outlines(labels).at(0).outer;
  const Polygon simple = outlines(labels, foreground, tolerance).at(0).outer;
  CHECK(simple.size() * 4 < exact.size());
  double farthest = 0;
  for (const Point corner : exact) {
    double nearest = 1e9;
    for (std::size_t i = 0; i < simple.size(); ++i) {
      const Point step = simple[(i + 1) % simple.size()] - simple[i];
      const Point from = corner - simple[i];
      // The disc is convex, so the distance to a side's line is no more than that to the side.
      nearest = smaller(nearest,
                        std::abs(step.x * from.y - step.y * from.x) / std::hypot(step.x, step.y));
    }
    farthest = larger(farthest, nearest);
  }
  CHECK(farthest <= tolerance + 1e-9);
  CHECK(mentions(error_of([&] { outlines(labels, foreground, -2); }), "-2"));
}

TEST_CASE("run lengths are those of a walk down the columns") {
  Random random(4);
  const Size size = GENERATE(Size{1, 1}, Size{1, 9}, Size{70, 1}, Size{75, 13});
  const LabelMap labels = speckles(size, GENERATE(0.0F, 0.01F, 0.5F, 1.0F), random);
  RunLengths expected{size, {0}, 0, {}};
  for (int x = 0; x < size.width; ++x) {
    for (int y = 0; y < size.height; ++y) {
      const bool set = labels(x, y) == 7;
      if (set != (expected.counts.size() % 2 == 0)) {
        expected.counts.push_back(0);
      }
      ++expected.counts.back();
      expected.area += static_cast<int>(set);
      expected.box = hull(expected.box, set ? Rect{x, y, 1, 1} : Rect{});
    }
  }
  const RunLengths runs = run_lengths(labels, 7);
  CHECK(runs.counts == expected.counts);
  CHECK(runs.area == expected.area);
  CHECK(runs.box == expected.box);
}

TEST_CASE("run lengths are compressed as pycocotools does") {
  const RunLengths runs{{}, {0, 15, 16, 1000, 3, 2, 70000, 31, 1}, 0, {}};
  CHECK(runs.compressed() == R"(0?`0in0CjPO][T2m0adkM)");
}

TEST_CASE("the overlay veils the background, and outlines the object") {
  const Shape shape = disc({20, 20}, 10);
  const Image image = scene({40, 40}, shape, 0);
  const Image picture = overlay(image, LabelMap::from_ids({40, 40}, [&](int x, int y) {
                                  return shape(x, y) ? foreground : background;
                                }));
  const auto colour_at = [&](int x, int y) {
    const std::uint8_t* pixel = picture.row<std::uint8_t>(y) + std::ptrdiff_t{3} * x;
    return Rgb8{pixel[0], pixel[1], pixel[2]};
  };
  CHECK(colour_at(9, 20) == Rgb8{30, 49, 87});
  CHECK(colour_at(10, 20) == label_colour(foreground));
  CHECK(colour_at(20, 30) == label_colour(foreground));
  CHECK(colour_at(20, 20) == Rgb8{225, 130, 40});
  CHECK(mentions(error_of([&] { overlay(image, LabelMap({3, 4})); }), "3x4"));
}

TEST_CASE("12 bits stored in 16 are not shown black") {
  const std::array<std::uint16_t, 3> samples = {0, 2048, 4095};
  const Image shown = display_rgb(ImageView(samples.data(), {3, 1}, layout::grey));
  CHECK(shown.row<std::uint8_t>(0)[3] == 128);
  CHECK(shown.row<std::uint8_t>(0)[8] == 255);
}

}  // namespace
}  // namespace strokecut::test
