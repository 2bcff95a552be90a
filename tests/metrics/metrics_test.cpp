#include <cmath>
#include <string>
#include <vector>

#include "strokecut/core/random.hpp"
#include "strokecut/metrics/boundary.hpp"
#include "strokecut/metrics/overlap.hpp"
#include "strokecut/metrics/partition.hpp"
#include "support/catch.hpp"

namespace strokecut::test {
namespace {

/// Each digit is a pixel's id.
LabelMap from_digits(const std::vector<std::string>& rows) {
  return LabelMap::from_ids({count_of(rows[0]), count_of(rows)}, [&](int x, int y) {
    return static_cast<Label>(at(at(rows, y), x) - '0');
  });
}

LabelMap random_rectangles(Size size, Random& random) {
  LabelMap labels(size);
  for (int count = 1 + random.below(6); count > 0; --count) {
    const Rect rect{1 + random.below(size.width - 1), random.below(size.height),
                    1 + random.below(30), 1 + random.below(12)};
    const std::uint8_t index = labels.add_id(static_cast<Label>(1 + random.below(3)));
    for_each_span(spans_of(rect, background), Rect::of(size), [&](const Span& span) {
      std::fill_n(&labels.indices()(span.begin, span.y), span.end - span.begin, index);
    });
  }
  return labels;
}

std::vector<Point> boundary_by_definition(const LabelMap& labels) {
  std::vector<Point> pixels;
  const Size size = labels.size();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if ((x + 1 < size.width && labels(x, y) != labels(x + 1, y)) ||
          (y + 1 < size.height && labels(x, y) != labels(x, y + 1))) {
        pixels.push_back({x, y});
      }
    }
  }
  return pixels;
}

double displacement_by_search(const LabelMap& from, const LabelMap& to) {
  const std::vector<Point> starts = boundary_by_definition(from);
  const std::vector<Point> ends = boundary_by_definition(to);
  double sum = 0;
  for (const Point start : starts) {
    double nearest = 1e9;
    for (const Point end : ends) {
      nearest = smaller(nearest, std::hypot(start.x - end.x, start.y - end.y));
    }
    sum += nearest;
  }
  return sum / count_of(starts);
}

bool is_on_inner_rim(const LabelMap& labels, Label label, Point p, int width) {
  bool meets_another = false;
  for (int y = p.y - width; y <= p.y + width; ++y) {
    for (int x = p.x - width; x <= p.x + width; ++x) {
      meets_another |= !Rect::of(labels.size()).contains({x, y}) || labels(x, y) != label;
    }
  }
  return meets_another && labels(p.x, p.y) == label;
}

TEST_CASE("boundary IoU agrees with its definition") {
  Random random(5);
  for (int trial = 0; trial < 60; ++trial) {
    const Size size{40, 20};
    const LabelMap a = random_rectangles(size, random);
    const LabelMap b = random_rectangles(size, random);
    const int width = 1 + trial % 4;
    double sum = 0;
    int labels = 0;
    for (Label label = 1; label <= 3; ++label) {
      double both = 0;
      double either = 0;
      for (int i = 0; i < size.area(); ++i) {
        const bool in_a = is_on_inner_rim(a, label, {i % 40, i / 40}, width);
        const bool in_b = is_on_inner_rim(b, label, {i % 40, i / 40}, width);
        both += static_cast<int>(in_a && in_b);
        either += static_cast<int>(in_a || in_b);
      }
      sum += both / larger(either, 1.0);
      labels += static_cast<int>(either > 0);
    }
    REQUIRE_THAT(boundary_iou(a, b, width), WithinAbs(sum / labels, 1e-12));
    REQUIRE(boundary_iou(a, b) == boundary_iou(a, b, 1));
  }
  const LabelMap empty({5, 5});
  CHECK(boundary_iou(empty, empty) == 1);
  CHECK(mentions(error_of([&] { boundary_iou(empty, empty, -2); }), "-2"));
}

TEST_CASE("the measures of a case worked by hand") {
  // Found 1 and true 1: 3 pixels; found 1 and true 0: 1; found 0 and true 1: 2; both 0: 2.
  const Overlap overlap(from_digits({"1100", "1100"}), from_digits({"1110", "0110"}));
  CHECK_THAT(iou(overlap, 1), WithinAbs(3.0 / 6, 1e-12));
  CHECK_THAT(mean_iou(overlap), WithinAbs((3.0 / 6 + 2.0 / 5) / 2, 1e-12));
  CHECK_THAT(dice(overlap, 1), WithinAbs(6.0 / 9, 1e-12));
  CHECK_THAT(mean_dice(overlap), WithinAbs((6.0 / 9 + 4.0 / 7) / 2, 1e-12));
  CHECK_THAT(error_rate(overlap), WithinAbs(3.0 / 8, 1e-12));
  // Of 28 pairs, both masks join 3 + 1 + 1, and both part 3 * 2 + 1 * 2.
  CHECK_THAT(rand_index(overlap), WithinAbs(13.0 / 28, 1e-12));
  // 2 H(A, B) - H(A) - H(B) = 2 * 1.905639 - 1 - 0.954434.
  CHECK_THAT(variation_of_information(overlap), WithinAbs(1.856844, 1e-6));
  // One way (3/4 + 3/4 + 1 + 1) / 8; the other (6/5 + 6/5 + 2/3 + 2/3) / 8.
  CHECK_THAT(global_consistency_error(overlap), WithinAbs(3.5 / 8, 1e-12));
}

TEST_CASE("partition measures do not depend on the ids") {
  const Overlap renamed(from_digits({"1122", "3322"}), from_digits({"7700", "5500"}));
  CHECK(rand_index(renamed) == 1);
  CHECK(variation_of_information(renamed) == 0);
  CHECK(error_rate(renamed) == 1);
  const Overlap finer(from_digits({"1122", "3322"}), from_digits({"1122", "1122"}));
  CHECK(global_consistency_error(finer) == 0);
  CHECK_THAT(variation_of_information(finer), WithinAbs(0.5, 1e-12));
}

TEST_CASE("the probabilistic Rand index is the mean over the truths") {
  const std::vector truths = {from_digits({"0011"}), from_digits({"0111"})};
  CHECK_THAT(probabilistic_rand_index(truths[0], truths), WithinAbs((1 + 3.0 / 6) / 2, 1e-12));
}

TEST_CASE("pixels can be left out of the count") {
  const LabelMap found = from_digits({"1100", "1100"});
  const LabelMap truth = from_digits({"1550", "1110"});
  CHECK(iou(Overlap(found, truth).ignoring(5), 1) == 0.75);
  CHECK(error_rate(Overlap(found, truth, spans_of(Rect{1, 1, 2, 9}, background))) == 0.5);
  CHECK(iou(Overlap(found, truth), 9) == 1);
}

TEST_CASE("masks of different sizes are refused") {
  const LabelMap wide = from_digits({"010"});
  const LabelMap narrow = from_digits({"01"});
  CHECK(mentions(error_of([&] { return Overlap(wide, narrow); }), "3x1 but the truth is 2x1"));
  CHECK(mentions(error_of([&] { return boundary_displacement_error(wide, narrow); }), "3x1"));
}

TEST_CASE("boundary displacement, worked by hand") {
  const LabelMap left = from_digits({"1000", "1000", "1000"});
  const LabelMap flat = from_digits({"0000", "0000", "0000"});
  CHECK(boundary_displacement_error(left, from_digits({"1110", "1110", "1110"})) == 2);
  CHECK(boundary_displacement_error(left, left) == 0);
  CHECK(boundary_displacement_error(flat, flat) == 0);
  CHECK(boundary_displacement_error(flat, left) == 5);
}

TEST_CASE("the nearest site is found above row 0 too, and only in reading order") {
  NearestSite nearest({{0, 3}, {8, 3}}, 9);
  CHECK(nearest.distance({3, -1}) == 5);
  CHECK(nearest.distance({8, 3}) == 0);
  CHECK(mentions(error_of([&] { nearest.distance({7, 3}); }), "reading order"));
  CHECK(mentions(error_of([&] { nearest.distance({9, 4}); }), "outside"));
  CHECK(mentions(error_of([] { return NearestSite({{0, 3}, {0, 2}}, 9); }), "reading order"));
}

TEST_CASE("boundary displacement equals a search over all pairs") {
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const Size size{2 + random.below(60), 1 + random.below(40)};
    const LabelMap a = random_rectangles(size, random);
    const LabelMap b = random_rectangles(size, random);
    REQUIRE_THAT(
        boundary_displacement_error(a, b),
        WithinAbs((displacement_by_search(a, b) + displacement_by_search(b, a)) / 2, 1e-9));
  }
}

}  // namespace
}  // namespace strokecut::test
