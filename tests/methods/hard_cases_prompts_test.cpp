// Prompts on which segmenters tend to crash or mislead.

#include <algorithm>
#include <array>
#include <vector>

#include "support/methods.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::prompts {

constexpr Size size = {120, 90};
constexpr Rect box = {28, 13, 64, 64};
const Shape object = disc({60, 45}, 24);

Shape either(const Shape& a, const Shape& b) {
  return [=](int x, int y) { return a(x, y) || b(x, y); };
}

LabelMap mask_of(const Shape& shape) {
  return LabelMap::from_ids(size,
                            [&](int x, int y) { return shape(x, y) ? foreground : background; });
}

STROKECUT_METHOD_CASE(plain_regions, "A box or a polygon gives the object in it") {
  AnySegmenter cutter = method.on(scene(size, object));
  CHECK(overlap(cutter.run(boxed(size, box)).labels, object) > 0.97);
  Seeds seeds(size);
  seeds.set_region(Polygon{{60, 2}, {105, 45}, {60, 88}, {15, 45}});
  CHECK(overlap(cutter.run(seeds).labels, object) > 0.97);
}

TEST_CASE("Fusion finds something in a box that holds only parts of larger surfaces") {
  const Shape left_part = [](int x, int) { return x < 40; };
  AnySegmenter cutter = NamedMethod{"fusion"}.on(scene(size, left_part, 6));
  CHECK_FALSE(spans_of(cutter.run(boxed(size, {15, 20, 50, 45})).labels, background).empty());
}

STROKECUT_METHOD_CASE(whole_image, "In a box round the whole image the border is only a hint") {
  const Seeds seeds = boxed(size, Rect::of(size));
  CHECK(overlap(method.mask(scene(size, object), seeds), object) > 0.95);
  const Shape bust = [](int x, int y) { return object(x, y) || (y > 45 && x > 40 && x < 80); };
  const LabelMap mask = method.mask(scene(size, bust), seeds);
  CHECK(overlap(mask, bust) > 0.95);
  CHECK(mask(60, size.height - 1) == foreground);
}

STROKECUT_METHOD_CASE(clipped_boxes, "A box that is partly outside is clipped, never shifted") {
  const Shape near = disc({24, 24}, 17);
  const Shape beyond = disc({70, 62}, 12);  // A shifted box would hold it.
  AnySegmenter cutter = method.on(scene(size, either(near, beyond)));
  const LabelMap mask = cutter.run(boxed(size, {-40, -30, 90, 78})).labels;
  CHECK(mask == cutter.run(boxed(size, {0, 0, 50, 48})).labels);
  CHECK(mask(70, 62) == background);
  CHECK(cutter.run(boxed(size, {52, 44, 500, 500})).labels ==
        cutter.run(boxed(size, {52, 44, 68, 46})).labels);
  CHECK(overlap(method.mask(scene(size, near), boxed(size, {-40, -30, 90, 78})), near) > 0.95);
}

STROKECUT_METHOD_CASE(backwards, "A box dragged backwards is the box dragged forwards") {
  AnySegmenter cutter = method.on(scene(size, object));
  const LabelMap forwards = cutter.run(boxed(size, box)).labels;
  CHECK(cutter.run(boxed(size, {92, 77, -64, -64})).labels == forwards);
  CHECK(cutter.run(boxed(size, {28, 77, 64, -64})).labels == forwards);
}

TEST_CASE("An empty box, or one wholly outside, is an error that names it and the image's size") {
  for (const Rect bad : {Rect{10, 20, 0, 30}, Rect{130, 20, 40, 30}, Rect{-50, -50, 50, 50}}) {
    const std::string error = error_of([&] { boxed(size, bad); });
    CHECK(mentions(error, to_string(bad)));
    CHECK(mentions(error, "120x90"));
  }
}

STROKECUT_METHOD_CASE(strokes_and_box, "Strokes and a box both hold") {
  const Shape outside = disc({106, 14}, 9);
  Seeds seeds = boxed(size, box);
  seeds.add_stroke(foreground, {{50, 45}, {70, 45}}, 2);
  seeds.add_stroke(background, {{60, 28}}, 1);
  seeds.add_stroke(foreground, {{106, 14}}, 1);
  const LabelMap mask = method.mask(scene(size, either(object, outside)), seeds);
  CHECK(mask(60, 28) == background);
  CHECK(mask(106, 14) == foreground);
  CHECK(mask(106, 19) == background);
  CHECK(mask(60, 62) == foreground);
  CHECK(mask(31, 16) == background);
}

STROKECUT_METHOD_CASE(object_only, "One click or stroke on the object is enough") {
  AnySegmenter cutter = method.on(scene(size, object));
  for (const auto& points : {std::vector<Point>{{55, 40}}, {{50, 45}, {70, 50}}}) {
    Seeds seeds(size);
    seeds.add_stroke(foreground, points, 0);
    CHECK(overlap(cutter.run(seeds).labels, object) > 0.95);
  }
}

STROKECUT_METHOD_CASE(tight_boxes, "A box that hugs its object gives the object, however small") {
  for (const int radius : {3, 8, 40}) {
    for (const Point centre : {Point{60, 45}, Point{2, 45}}) {
      CAPTURE(radius, centre.x);
      Seeds seeds(size);
      seeds.set_tight_box(Rect{centre.x, centre.y, 1, 1}.grown(radius));
      const Shape round = disc(centre, radius);
      CHECK(overlap(method.mask(scene(size, round), seeds), round) > (radius > 3 ? 0.9 : 0.75));
    }
  }
}

STROKECUT_METHOD_CASE(never_empty, "A tight box never comes back empty") {
  AnySegmenter cutter = method.on(paint({40, 30}, [](int, int) { return slate; }));
  for (const Rect tight : {Rect{5, 5, 1, 1}, Rect{0, 7, 40, 1}, Rect{0, 0, 40, 30}}) {
    CAPTURE(to_string(tight));
    Seeds seeds({40, 30});
    seeds.set_tight_box(tight);
    CHECK_FALSE(spans_of(cutter.run(seeds).labels, background).empty());
  }
}

STROKECUT_METHOD_CASE(hints, "A hint snaps to its object, and binds no pixel") {
  const Shape other = disc({106, 76}, 10);
  AnySegmenter cutter = method.on(scene(size, either(object, other)));
  Seeds seeds(size);
  seeds.set_hint(mask_of(disc({56, 42}, 22)));
  const Result result = cutter.run(seeds);
  CHECK(overlap(result.labels, object) > 0.95);

  seeds.set_hint(mask_of(other));  // Another hint is another prompt.
  CHECK(overlap(cutter.refine(seeds, result).labels, other) > 0.9);
  seeds.add_click(7, {106, 76});
  CHECK(overlap(cutter.run(seeds).labels, other, 7) > 0.9);
  seeds.add_click(8, {60, 45});
  CHECK(mentions(error_of([&] { return cutter.run(seeds); }), "a hint shows one object"));
  CHECK(mentions(error_of([&] { seeds.set_hint(LabelMap({90, 120})); }), "90x120"));
}

STROKECUT_METHOD_CASE(predicted_iou, "A clear object has a higher predicted IoU than a faint one") {
  const Image faint = paint(
      size,
      [](int x, int y) {
        return object(x, y) ? Rgb{124, 120, 120} : Rgb{120, 120, 120};
      },
      60);
  const float low = method.on(faint).run(boxed(size, box)).predicted_iou;
  const float high = method.on(scene(size, object)).run(boxed(size, box)).predicted_iou;
  CHECK(low >= 0);
  CHECK(low < high - 0.05F);
  CHECK(high <= 1);
}

STROKECUT_METHOD_CASE(no_object,
                      "No prompt, or background alone, is an error that says what to add") {
  AnySegmenter cutter = method.on(scene(size, object));
  Seeds seeds(size);
  CHECK(mentions(error_of([&] { return cutter.run(seeds); }), "add a box"));
  seeds.add_stroke(background, {{5, 5}, {50, 5}}, 2);
  CHECK(mentions(error_of([&] { return cutter.run(seeds); }), "add a box"));
}

STROKECUT_METHOD_CASE(few_seeds, "There may be fewer seeds, or colours, than clusters") {
  Seeds seeds(size);
  seeds.add_stroke(foreground, {{60, 45}}, 0);
  seeds.add_stroke(background, {{10, 10}}, 0);
  CHECK(overlap(method.mask(scene(size, object), seeds), object) > 0.95);
  CHECK(overlap(method.mask(scene(size, object, 0), seeds), object) > 0.95);
}

STROKECUT_METHOD_CASE(all_seeded, "If every pixel is seeded, the seeds come back") {
  const LabelMap given = mask_of([](int x, int y) { return (x / 3 + y) % 2 == 0; });
  Seeds seeds(size);
  seeds.add_raster(given, std::nullopt);
  CHECK(method.mask(scene(size, object), seeds) == given);
}

STROKECUT_METHOD_CASE(two_ids, "Any two ids come back as they were given") {
  AnySegmenter cutter = method.on(scene(size, object));
  using Ids = std::array<Label, 2>;
  for (const auto [inside, outside] : {Ids{3, 7}, Ids{7, 3}, Ids{65535, 300}, Ids{1000, 0}}) {
    Seeds seeds(size);
    seeds.add_stroke(inside, {{50, 45}, {70, 45}}, 2);
    seeds.add_stroke(outside, {{10, 80}, {10, 10}, {110, 10}}, 2);
    const LabelMap mask = cutter.run(seeds).labels;
    CHECK(overlap(mask, object, inside) > 0.95);
    CHECK(overlap(mask, std::not_fn(object), outside) > 0.95);
  }
}

STROKECUT_METHOD_CASE(many_ids, "Many ids come back, or the error names a method that takes them") {
  constexpr std::array<Label, 4> ids = {200, 3, 40000, 7};
  constexpr std::array<Rgb, 4> colours = {orange, slate, Rgb{60, 170, 70}, Rgb{230, 225, 210}};
  AnySegmenter cutter = method.on(paint(
      size, [&](int x, int) { return at(colours, x / 30); }, 6));
  Seeds seeds(size);
  for (int band = 0; band < 4; ++band) {
    seeds.add_stroke(at(ids, band), {{30 * band + 12, 30}, {30 * band + 18, 60}}, 2);
  }
  if (!method.takes_many_labels()) {
    CHECK(mentions(error_of([&] { return cutter.run(seeds); }), "Diffusion"));
    return;
  }
  const LabelMap mask = cutter.run(seeds).labels;
  for (int band = 0; band < 4; ++band) {
    CHECK(overlap(
              mask, [=](int x, int) { return x / 30 == band; }, at(ids, band)) > 0.95);
  }
}

STROKECUT_METHOD_CASE(own_mask_corrected, "A stroke flips its whole patch, and nothing far away") {
  const Shape left = disc({32, 45}, 18);
  const Shape right = disc({88, 45}, 18);
  AnySegmenter cutter = method.on(scene(size, either(left, right)));
  Seeds seeds = boxed(size, {8, 20, 104, 50});
  const Result both = cutter.run(seeds);
  REQUIRE(overlap(both.labels, either(left, right)) > 0.95);
  seeds.add_stroke(background, {{84, 45}, {92, 45}}, 2);
  const Result corrected = cutter.refine(seeds, both);
  CHECK(overlap(corrected.labels, left) > 0.95);
  CHECK(corrected.changed.x > 60);
}

STROKECUT_METHOD_CASE(foreign_mask_corrected, "A click corrects a patch of a mask from elsewhere") {
  const Shape body = disc({40, 45}, 24);
  const Shape limb = [&](int x, int y) {
    return !body(x, y) && x > 40 && x < 105 && y > 33 && y < 57;
  };
  const auto corrected = [&](Rgb limb_colour, const Shape& before, Label label) {
    const Image image = paint(
        size,
        [&](int x, int y) { return body(x, y) ? orange : (limb(x, y) ? limb_colour : slate); }, 6);
    Seeds seeds(size);
    seeds.add_stroke(label, {{85, 45}}, 1);
    return method.on(image).refine(seeds, Result::from_mask(mask_of(before))).labels;
  };
  constexpr Rgb green = {60, 170, 70};
  CHECK(overlap(corrected(orange, body, foreground), either(body, limb)) > 0.95);
  CHECK(overlap(corrected(green, body, foreground), either(body, limb)) > 0.95);
  CHECK(overlap(corrected(slate, either(body, limb), background), body) > 0.95);
  CHECK(overlap(corrected(green, either(body, limb), background), body) > 0.95);
}

TEST_CASE("In the papers' methods, a click by the boundary leaves the like colours behind it") {
  const Shape bulged = either(object, disc({83, 45}, 5));
  for (const std::string_view name : {"diffusion", "nccut", "grabcut"}) {
    CAPTURE(name);
    Seeds seeds(size);
    seeds.add_stroke(background, {{86, 45}}, 2);
    AnySegmenter cutter = NamedMethod{name}.on(scene(size, bulged));
    CHECK(overlap(cutter.refine(seeds, Result::from_mask(mask_of(bulged))).labels, object) > 0.95);
  }
}

STROKECUT_METHOD_CASE(touching_cells,
                      "A click on one of several like cells that touch takes that cell") {
  constexpr std::array<Point, 3> centres = {{{42, 32}, {76, 32}, {59, 61}}};
  const auto within = [&](int radius, int x, int y) {
    return std::any_of(centres.begin(), centres.end(),
                       [&](Point centre) { return disc(centre, radius)(x, y); });
  };
  const Image image = paint(
      size,
      [&](int x, int y) {
        constexpr Rgb membrane = {120, 75, 60};
        return within(16, x, y) ? orange : (within(18, x, y) ? membrane : slate);
      },
      6);
  AnySegmenter cutter = method.on(image);
  for (const Point centre : centres) {
    Seeds seeds(size);
    seeds.add_stroke(foreground, {centre}, 2);
    // With or without its membrane.
    CHECK(overlap(cutter.run(seeds).labels, disc(centre, 17)) > 0.85);
  }
}

STROKECUT_METHOD_CASE(tiny_object, "A 24-pixel object in 25 megapixels is cut as on a crop") {
  constexpr Size huge = {6000, 4200};
  constexpr Rect crop = {3000, 2000, 96, 96};
  const Shape speck = disc({48, 48}, 12);
  const Image part = paint(
      crop.size(), [&](int x, int y) { return speck(x, y) ? Rgb{200} : Rgb{70}; }, 6);
  Buffer<std::uint8_t> samples(huge.area());  // Black, and free until it is touched.
  for (int y = 0; y < crop.height; ++y) {
    for (int x = 0; x < crop.width; ++x) {
      samples[(crop.y + y) * huge.width + crop.x + x] = part.row<std::uint8_t>(y)[3 * x];
    }
  }
  const Image image(std::move(samples), huge, layout::grey);
  constexpr Rect close = {32, 32, 33, 33};
  const Result result =
      method.on(image).run(boxed(huge, close.relative_to(Point{} - crop.corner())));
  const LabelMap cropped(result.labels.indices().crop(crop), result.labels.ids());
  CHECK(overlap(cropped, speck) > 0.95);
  CHECK(cropped == method.mask(Image(image.crop(crop)), boxed(crop.size(), close)));
  // The work follows the box, not the image.
  CHECK(result.provenance->grid.window.size().area() < 4 * crop.size().area());
}

STROKECUT_METHOD_CASE(undo, "Undoing a stroke gives the earlier mask exactly") {
  AnySegmenter cutter = method.on(scene(size, object, 60));
  const Seeds before = boxed(size, box);
  const Result first = cutter.run(before);
  Seeds after = before;
  after.add_stroke(background, {{45, 35}, {75, 35}}, 3);
  const Result second = cutter.refine(after, first);
  REQUIRE_FALSE(second.labels == first.labels);
  CHECK(cutter.refine(before, second).labels == first.labels);
  CHECK(cutter.run(before).labels == first.labels);
}

STROKECUT_METHOD_CASE(wrong_size, "Seeds or a mask of another size are an error with both sizes") {
  AnySegmenter cutter = method.on(scene(size, object));
  const LabelMap other({90, 120});
  for (const std::string& error :
       {error_of([&] { return cutter.run(boxed(other.size(), box)); }),
        error_of([&] { Seeds(size).add_raster(other, background); }),
        error_of([&] { return cutter.refine(boxed(size, box), Result::from_mask(other)); })}) {
    CHECK(mentions(error, "120x90"));
    CHECK(mentions(error, "90x120"));
  }
}

}  // namespace strokecut::test::prompts
