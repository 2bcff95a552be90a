#include "strokecut/prompt/seeds.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

constexpr Size board = {40, 30};
constexpr int no_mark = -1;

Plane<int> painted(const Spans& spans) {
  Plane<int> plane(board, no_mark);
  for (const Span& span : spans) {
    std::fill_n(&plane(span.begin, span.y), span.end - span.begin, span.label);
  }
  return plane;
}

double distance_to_segment(Point p, Point a, Point b) {
  const Point along = b - a;
  const double projection = (p.x - a.x) * along.x + (p.y - a.y) * along.y;
  const double t = std::clamp(projection / larger(1, square(along.x) + square(along.y)), 0.0, 1.0);
  return std::hypot(a.x + t * along.x - p.x, a.y + t * along.y - p.y);
}

void paint_by_distance(Plane<int>& plane, Point a, Point b, double radius, int label) {
  for (int y = 0; y < board.height; ++y) {
    for (int x = 0; x < board.width; ++x) {
      plane(x, y) = distance_to_segment({x, y}, a, b) <= radius + 1e-9 ? label : plane(x, y);
    }
  }
}

TEST_CASE("Strokes and erasers leave what painting pixel by pixel does") {
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    Seeds seeds(board);
    Plane<int> expected(board, no_mark);
    for (int stroke = 0; stroke < trial; ++stroke) {
      const Point a{random.below(board.width), random.below(board.height)};
      const Point b = a + Point{random.below(41) - 20, random.below(5) * (random.below(9) - 4)};
      const double radius = 0.5 * (1 + random.below(10));
      const int label = random.below(4) - 1;
      if (label == no_mark) {
        seeds.erase({a, b}, radius);
      } else {
        seeds.add_stroke(static_cast<Label>(label), {a, b}, radius);
      }
      paint_by_distance(expected, a, b, radius, label);
    }
    REQUIRE(painted(seeds.marked()) == expected);
    REQUIRE(std::is_sorted(seeds.marked().begin(), seeds.marked().end()));
  }
}

TEST_CASE("A triangle holds its inside and its outline, whichever way it turns") {
  Random random(4);
  for (int trial = 0; trial < 100; ++trial) {
    Polygon corners(3);
    for (Point& corner : corners) {
      corner = {random.below(60) - 10, random.below(50) - 10};
    }
    Plane<int> expected(board, no_mark);
    Plane<int> turns(board);
    for (int i = 0; i < 3; ++i) {
      const Point a = at(corners, i);
      const Point b = at(corners, (i + 1) % 3);
      paint_by_distance(expected, a, b, 0.5, foreground);
      for (int p = 0; p < board.area(); ++p) {
        const int cross =
            (b.x - a.x) * (p / board.width - a.y) - (b.y - a.y) * (p % board.width - a.x);
        turns[p] += std::clamp(cross, -1, 1);
        expected[p] = std::abs(turns[p]) == 3 ? foreground : expected[p];
      }
    }
    REQUIRE(painted(detail::rasterise_polygon(corners, Rect::of(board), foreground)) == expected);
  }
}

TEST_CASE("A box is clipped without overflow") {
  Seeds seeds(board);
  seeds.set_region(Rect{10, 5, INT_MAX, INT_MIN});
  CHECK(seeds.region()->box == Rect{10, 0, 30, 5});
}

TEST_CASE("A bad mark is refused by name, and changes nothing") {
  Seeds seeds(board);
  CHECK(mentions(error_of([&] { seeds.add_stroke(1, {{90, 4}}, 2); }), "90,4"));
  CHECK(mentions(error_of([&] { seeds.add_stroke(1, {{4, 4}}, -1); }), "radius"));
  CHECK(mentions(error_of([&] { seeds.add_stroke(1, {{INT_MIN, 4}}, 1); }), "limit"));
  CHECK(mentions(error_of([&] { seeds.add(Spans{{3, 5, 9}, {3, 8, 12}}); }), "8,3"));
  CHECK(mentions(error_of([&] { seeds.set_region(Polygon{{1, 1}, {5, 5}}); }), "3 corners"));
  CHECK(seeds.empty());
  CHECK(seeds.marks().empty());
}

}  // namespace
}  // namespace strokecut::test
