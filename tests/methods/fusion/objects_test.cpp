// Plain scenes, generated at random, in which it is clear which object is meant.

#include <cmath>
#include <vector>

#include "support/methods.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::objects {

constexpr NamedMethod fusion_method{"fusion"};

Rgb any_colour(Random& random) { return {random.below(256), random.below(256), random.below(256)}; }

/// A colour that nobody would take for any of the others.
Rgb unlike(const std::vector<Rgb>& others, Random& random) {
  for (;;) {
    const Rgb colour = any_colour(random);
    if (std::all_of(others.begin(), others.end(), [&](Rgb other) {
          return std::hypot(colour[0] - other[0], colour[1] - other[1], colour[2] - other[2]) > 120;
        })) {
      return colour;
    }
  }
}

Image two_coloured(Size size, const Shape& shape, Random& random) {
  const Rgb ground = any_colour(random);
  const Rgb ink = unlike({ground}, random);
  return paint(
      size, [&](int x, int y) { return shape(x, y) ? ink : ground; }, 4);
}

Seeds clicked(Size size, Point pixel) {
  Seeds seeds(size);
  seeds.add_click(foreground, pixel);
  return seeds;
}

TEST_CASE("A click finds a thing of any size, and the same in a narrower frame") {
  constexpr Size size = {900, 700};
  Random random(1);
  for (const int radius : {4, 8, 20, 60, 150}) {
    CAPTURE(radius);
    const Point centre{350 + random.below(200), 300 + random.below(100)};
    const Shape thing = disc(centre, radius);
    const Image image = two_coloured(size, thing, random);
    const Point click = centre + Point{random.below(radius) / 2, 0};
    CHECK(overlap(fusion_method.mask(image, clicked(size, click)), thing) > 0.9);

    const Rect frame = Rect{centre.x, centre.y, 1, 1}.grown(smaller(5 * radius, 290));
    const LabelMap closer =
        fusion_method.mask(Image(image.crop(frame)), clicked(frame.size(), click - frame.corner()));
    CHECK(overlap(closer, disc(centre - frame.corner(), radius)) > 0.9);
  }
}

TEST_CASE("A stroke along a crack gives the crack") {
  constexpr Size size = {900, 600};
  Random random(2);
  for (const int radius : {1, 2, 4}) {
    CAPTURE(radius);
    const double swing = 20 + random.below(100);
    const double wavelength = 60 + random.below(100);
    std::vector<Point> path;
    for (int x = 80; x < 820; x += 20) {
      path.push_back({x, static_cast<int>(300 + swing * std::sin(x / wavelength))});
    }
    Seeds drawn(size);
    drawn.add_stroke(foreground, path, radius + 0.5);
    LabelMap truth(size);
    strokecut::paint(drawn.marked(), truth);
    const Shape crack = [&](int x, int y) { return truth(x, y) == foreground; };
    Seeds seeds(size);
    seeds.add_stroke(foreground, path, 0.5);
    CHECK(overlap(fusion_method.mask(two_coloured(size, crack, random), seeds), crack) > 0.7);
  }
}

TEST_CASE("A product on white keeps its parts of other colours") {
  constexpr Size size = {260, 320};
  constexpr Rgb white = {255, 255, 255};
  Random random(3);
  for (int trial = 0; trial < 8; ++trial) {
    CAPTURE(trial);
    const Rect body{70, 110, 90 + random.below(40), 130 + random.below(50)};
    const Rect cap{100, 60, 30 + random.below(20), 50};
    const Rect label{body.x, 160, body.width, 30 + random.below(30)};
    const Rgb glass = unlike({white}, random);
    const Rgb lid = trial % 2 == 0 ? Rgb{25, 25, 25} : unlike({white, glass}, random);
    const Rgb print = unlike({white, glass}, random);
    const Image image = paint(size, [&](int x, int y) {
      const Rgb within = label.contains({x, y}) ? print : glass;
      return cap.contains({x, y}) ? lid : (body.contains({x, y}) ? within : white);
    });
    const LabelMap mask =
        fusion_method.mask(image, boxed(size, hull(body, cap).grown(3 + random.below(30))));
    CHECK(overlap(mask, [&](int x, int y) {
            return body.contains({x, y}) || cap.contains({x, y});
          }) > 0.98);
  }
}

TEST_CASE("A click takes a far piece out of a mask from elsewhere") {
  constexpr Size size = {400, 160};
  Random random(5);
  for (int trial = 0; trial < 4; ++trial) {
    CAPTURE(trial);
    const Shape kept = disc({70, 80}, 20 + random.below(40));
    const Shape stray = disc({330, 80}, 15 + random.below(30));
    const Shape both = [&](int x, int y) { return kept(x, y) || stray(x, y); };
    const auto id_at = [&](int x, int y) { return both(x, y) ? foreground : background; };
    Seeds seeds(size);
    seeds.add_click(background, {330, 80});
    AnySegmenter cutter = fusion_method.on(two_coloured(size, both, random));
    const Result start = Result::from_mask(LabelMap::from_ids(size, id_at));
    CHECK(overlap(cutter.refine(seeds, start).labels, kept) > 0.98);
  }
}

TEST_CASE("A click mends a sliver along the outline, and leaves the far side as it is") {
  constexpr Size size = {400, 360};
  const Shape thing = disc({200, 180}, 120);
  for (const int shift : {-9, 9}) {  // The mask stops short on the right, or spills over there.
    CAPTURE(shift);
    const Shape bulge = disc({200 + shift, 180}, 120);
    const LabelMap given = LabelMap::from_ids(size, [&](int x, int y) {
      const bool is_mended = x > 200 && std::abs(y - 180) < 25;
      return (is_mended ? bulge(x, y) : thing(x - 3, y)) ? foreground : background;
    });
    Seeds seeds(size);
    seeds.add_click(shift < 0 ? foreground : background, {320 + shift / 2, 180});
    const Result result =
        Segmenter<Fusion>(scene(size, thing)).refine(seeds, Result::from_mask(given));
    for (const int y : {165, 195}) {
      CHECK((result.labels(320 + shift / 2, y) == foreground) == (shift < 0));
    }
    CHECK(result.changed.x > 200);
  }
}

TEST_CASE("A true background click, or noise of one level, leaves the mask as good") {
  constexpr Size size = {240, 200};
  Random random(4);
  for (int trial = 0; trial < 6; ++trial) {
    CAPTURE(trial);
    const int radius = 15 + random.below(55);
    const Shape head = disc({120 + radius, 100 - radius / 2}, radius / 2);
    const Shape body = disc({120, 100}, radius);
    const Shape figure = [&](int x, int y) { return head(x, y) || body(x, y); };
    const Rgb ground = any_colour(random);
    const Rgb coat = unlike({ground}, random);
    const Rgb face = unlike({ground, coat}, random);
    const auto picture = [&](int noise) {
      return paint(
          size, [&](int x, int y) { return head(x, y) ? face : (body(x, y) ? coat : ground); },
          noise);
    };
    Seeds seeds =
        boxed(size, Rect{120 - radius, 100 - radius, 5 * radius / 2, 2 * radius}.grown(6));
    const double plain = overlap(fusion_method.mask(picture(8), seeds), figure);
    CHECK(plain > 0.95);
    CHECK_THAT(overlap(fusion_method.mask(picture(9), seeds), figure), WithinAbs(plain, 0.02));
    seeds.add_click(background, {120 + radius, 100 + radius - 2});
    CHECK(overlap(fusion_method.mask(picture(8), seeds), figure) > plain - 0.02);
  }
}

}  // namespace strokecut::test::objects
