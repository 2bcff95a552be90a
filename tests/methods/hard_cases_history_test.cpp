// A result depends on the call's arguments alone: not on threads, widths or earlier calls.

#include <algorithm>
#include <future>
#include <vector>

#include "support/methods.hpp"
#include "support/promises.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::history {

/// Blobs of several colours under heavy noise, so that many pixels are in doubt.
Image mottled(Size size) {
  const Shape object = disc({size.width / 2, size.height / 2}, size.height / 3);
  return paint(
      size,
      [&](int x, int y) {
        const int blotch = 37 * (5 * x / size.width + 3 * (4 * y / size.height)) % 70;
        return object(x, y) ? Rgb{170, 90 + blotch, 70} : Rgb{70 + blotch, 100, 120};
      },
      45);
}

Seeds centre_box(Size size) {
  return boxed(size, {size.width / 6, size.height / 10, 2 * size.width / 3, 4 * size.height / 5});
}

Seeds with_correction(Seeds seeds) {
  const auto [width, height] = seeds.size();
  seeds.add_stroke(background, {{width / 2, height / 3}, {width / 2 + 9, height / 3}}, 2);
  return seeds;
}

bool same_bits(const Result& a, const Result& b) {
  return a.labels == b.labels && a.changed == b.changed &&
         a.probability(foreground) == b.probability(foreground);
}

STROKECUT_METHOD_CASE(equal_bits, "Every vector width and thread count gives the same bits") {
  constexpr Size size = {421, 307};  // Large enough to be shrunk, and split among threads.
  const Image image = mottled(size);
  const Seeds seeds = centre_box(size);
  AnySegmenter reference = method.on(image);
  const Result first = reference.run(seeds);
  const Result corrected = reference.refine(with_correction(seeds), first);
  for (const Context& context : every_context()) {
    CAPTURE(static_cast<int>(context.lanes));
    AnySegmenter cutter = method.on(image, context);
    CHECK(same_bits(cutter.run(seeds), first));
    CHECK(same_bits(cutter.refine(with_correction(seeds), first), corrected));
  }
}

STROKECUT_METHOD_CASE(two_threads, "Two segmenters on two threads give what each gives alone") {
  constexpr Size size = {120, 90};
  const Image image = mottled(size);
  const auto cut = [&](const Seeds& seeds) { return method.on(image).run(seeds); };
  const Seeds first = centre_box(size);
  const Seeds second = with_correction(first);
  auto elsewhere = std::async(std::launch::async, cut, first);
  const Result here = cut(second);
  CHECK(same_bits(elsewhere.get(), cut(first)));
  CHECK(same_bits(here, cut(second)));
}

STROKECUT_METHOD_CASE(cancelling, "A run that is cancelled at any point leaves no trace") {
  constexpr Size size = {120, 90};
  const Image image = mottled(size);
  const Seeds seeds = centre_box(size);
  std::vector<double> reports;
  const Result expected = method.on(image).run(seeds, [&](double done) {
    reports.push_back(done);
    return true;
  });
  REQUIRE(std::is_sorted(reports.begin(), reports.end()));
  REQUIRE(reports.back() == 1);
  for (int eighth = 0; eighth < 8; ++eighth) {
    AnySegmenter cutter = method.on(image);
    int allowed = (count_of(reports) - 1) * eighth / 8;
    CHECK_THROWS_AS(cutter.run(seeds, [&](double) { return allowed-- > 0; }), Cancelled);
    CHECK(same_bits(cutter.run(seeds), expected));
  }
}

/// Adds a stroke, erases, or draws a new box.
void edit_at_random(Seeds& seeds, const NamedMethod& method, Random& random) {
  const Size size = seeds.size();
  const auto point = [&] { return Point{random.below(size.width), random.below(size.height)}; };
  const Point from = point();
  const Point to = from + Point{random.below(21) - 10, random.below(21) - 10};
  const int kind = random.below(8);
  if (kind == 0) {
    seeds.set_region(hull(Rect{from.x, from.y, 1, 1}, {size.width / 3, size.height / 3, 30, 20}));
  } else if (kind == 1) {
    seeds.erase({from, point()}, 8);
  } else {
    const Label object = kind == 2 && method.takes_many_labels() ? 9 : foreground;
    seeds.add_stroke(kind < 5 ? object : background, {from, to}, random.below(4));
  }
}

STROKECUT_METHOD_CASE(random_sessions, "In random sessions seeds hold, and history plays no part") {
  for (const Size size : {Size{96, 72}, Size{61, 83}, Size{380, 290}}) {
    const Image image = mottled(size);
    AnySegmenter used = method.on(image);
    Random random(static_cast<std::uint64_t>(size.width));
    Seeds seeds = centre_box(size);
    Result result = used.run(seeds);
    for (int step = 0; step < (size.width < 100 ? 16 : 5); ++step) {
      CAPTURE(size.width, step);
      edit_at_random(seeds, method, random);
      const bool anew = random.below(5) == 0;
      const Result previous = random.below(5) == 0 ? Result::from_mask(result.labels) : result;
      const auto call = [&](auto&& cutter) {
        return anew ? cutter.run(seeds) : cutter.refine(seeds, previous);
      };
      result = call(used);
      CHECK(broken_promises(seeds, previous.labels, result) == 0);
      CHECK(same_bits(result, call(method.on(image))));
    }
  }
}

STROKECUT_METHOD_CASE(cancelled_refine,
                      "A cancelled or failed refine leaves a moved-in result as it was") {
  constexpr Size frame = {160, 120};
  AnySegmenter cutter = method.on(scene(frame, disc({80, 60}, 30), 40));
  Seeds seeds = boxed(frame, {40, 20, 80, 80});
  const Result first = cutter.run(seeds);
  seeds.add_stroke(background, {{70, 40}, {90, 40}}, 2);
  int polls = 0;
  const Result expected = cutter.refine(seeds, first, [&](double) { return ++polls > 0; });
  REQUIRE_FALSE(expected.labels == first.labels);

  Result result = first;
  const auto interrupted = [&](const Progress& progress) {
    result = cutter.refine(seeds, std::move(result), progress);
  };
  for (int allowed : {0, polls / 2, polls - 2}) {
    CHECK_THROWS_AS(interrupted([&](double) { return allowed-- > 0; }), Cancelled);
    REQUIRE(same_bits(result, first));
  }
  // The last report comes when all the work is done.
  CHECK_THROWS_AS(interrupted([](double done) { return done < 1 ? true : throw Error("late"); }),
                  Error);
  REQUIRE(same_bits(result, first));
  interrupted({});
  CHECK(same_bits(result, expected));
}

}  // namespace strokecut::test::history
