#include <cmath>

#include "strokecut/io.hpp"
#include "support/catch.hpp"
#include "support/encoders.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

constexpr Size label_size{70, 50};

/// 0, 1 and 2 in rings from the outside in.
int ring(int x, int y) {
  return static_cast<int>(disc({35, 25}, 22)(x, y)) + static_cast<int>(disc({35, 25}, 10)(x, y));
}

SampleAt rings_of(const std::array<int, 3>& values) {
  return [values](int x, int y, int) { return at(values, ring(x, y)); };
}

LabelMap ring_labels(const std::array<int, 3>& ids) {
  return LabelMap::from_ids(label_size,
                            [&](int x, int y) { return static_cast<Label>(at(ids, ring(x, y))); });
}

TEST_CASE("label files give their ids") {
  const Scratch folder;
  const auto load = [&](const PngKind& kind, const SampleAt& samples) {
    return load_labels(folder.write("labels.png", png_file(label_size, kind, samples)), 9);
  };
  const std::string voc = png_chunk("PLTE", std::string("\0\0\0\x80\0\0\0\x80\0", 9));
  CHECK(load({PngKind::palette, GENERATE(2, 8), false, voc}, rings_of({0, 2, 1})) ==
        ring_labels({0, 2, 1}));
  CHECK(load({PngKind::grey, 16}, rings_of({1, 2, 3})) == ring_labels({1, 2, 3}));
  CHECK(load({PngKind::grey, 16}, rings_of({256, 257, 65535})) == ring_labels({256, 257, 65535}));
  CHECK(load({PngKind::rgb}, rings_of({3, 7, 200})) == ring_labels({3, 7, 200}));
  CHECK(load({PngKind::grey_alpha}, rings_of({5, 200, 255})) == ring_labels({9, 200, 255}));
  CHECK(load_labels(folder.write("small.pgm", "P2 2 1 3 1 3"))(1, 0) == 3);
}

TEST_CASE("label files that cannot hold ids are refused") {
  const Scratch folder;
  const auto error_for = [&](const std::string& file) {
    return error_of([&] { load_labels(folder.write("labels", file)); });
  };
  CHECK(mentions(error_for(jpeg_file(label_size, {}, rings_of({1, 2, 3}))), "JPEG"));
  CHECK(
      mentions(error_for(png_file(label_size, {}, [](int, int, int c) { return c; })), "colours"));
  CHECK(mentions(error_for(png_file({256, 1}, {PngKind::grey}, [](int x, int, int) { return x; })),
                 "more than 255"));
}

TEST_CASE("a trimap saved in any way is the same, but for its very edges") {
  const Scratch folder;
  const LabelMap clean = ring_labels({0, 128, 255});
  const auto load = [&](const std::string& file) { return load_trimap(folder.write("t", file)); };
  const std::string greys = png_chunk("PLTE", std::string("\xFF\xFF\xFF\0\0\0\x80\x80\x80", 9));
  CHECK(load(png_file(label_size, {PngKind::grey}, rings_of({84, 85, 171}))) == clean);
  CHECK(load(png_file(label_size, {PngKind::rgb}, rings_of({0, 170, 255}))) == clean);
  CHECK(load(png_file(label_size, {PngKind::grey, 16}, rings_of({0, 32768, 65535}))) == clean);
  CHECK(load(png_file(label_size, {PngKind::palette, 2, false, greys}, rings_of({1, 2, 0}))) ==
        clean);

  const LabelMap lossy = load(jpeg_file(label_size, {JCS_RGB, 70}, rings_of({0, 128, 255})));
  for (int y = 0; y < label_size.height; ++y) {
    for (int x = 0; x < label_size.width; ++x) {
      const bool at_edge = ring(x - 2, y) != ring(x + 2, y) || ring(x, y - 2) != ring(x, y + 2);
      REQUIRE((at_edge || lossy(x, y) == clean(x, y)));
    }
  }
}

TEST_CASE("masks from other programs give the object") {
  const Scratch folder;
  const auto load = [&](const PngKind& kind, const SampleAt& samples) {
    return load_mask(folder.write("mask.png", png_file(label_size, kind, samples)));
  };
  const LabelMap core = ring_labels({0, 0, 255});
  CHECK(load({PngKind::grey, 1}, rings_of({0, 0, 1})) == core);
  CHECK(load({PngKind::grey}, rings_of({0, 0, 1})) == core);
  CHECK(load({PngKind::grey}, rings_of({10, 100, 240})) == core);
  CHECK(load({PngKind::grey, 16}, rings_of({100, 30000, 65000})) == core);
  CHECK(load({PngKind::grey}, rings_of({0, 1, 3})) == ring_labels({0, 255, 255}));
  CHECK(load({PngKind::grey}, rings_of({0, 0, 0})) == ring_labels({0, 0, 0}));
  CHECK(load({PngKind::rgba}, [](int x, int y, int channel) {
          return (channel == 3) == (ring(x, y) == 2) ? 255 : 0;
        }) == core);
}

TEST_CASE("a trimap of small ids or of colours is refused, with its values") {
  const Scratch folder;
  const auto error_for = [&](const PngKind& kind, const SampleAt& samples) {
    return error_of([&] { load_trimap(folder.write("t", png_file(label_size, kind, samples))); });
  };
  const PngKind grey{PngKind::grey, GENERATE(8, 16)};
  CHECK(mentions(error_for(grey, rings_of({0, 3, 1})), "values 0, 1, 3 "));
  CHECK(mentions(error_for(grey, rings_of({2, 3, 1})), "values 1, 2, 3 "));
  CHECK(mentions(error_for(grey, rings_of({0, 0, 1})), "values 0, 1 "));
  CHECK(mentions(error_for(grey, rings_of({0, 255, 1})), "values 0, 1, 255 "));
  CHECK(mentions(error_for({}, [](int x, int y, int c) { return ring(x, y) == c ? 255 : 0; }),
                 "--scribbles"));
  CHECK(load_trimap(folder.write("t", png_file(label_size, grey, rings_of({0, 128, 255})))) ==
        ring_labels({0, 128, 255}));
}

TEST_CASE("a VOC mask gives the object and not its void border") {
  const Scratch folder;
  std::string colours(3 * 256, '\0');
  colours.replace(3 * 8, 1, "@").replace(3 * 255, 3, "\xE0\xE0\xC0");
  const PngKind palette{PngKind::palette, 8, false, png_chunk("PLTE", colours)};
  const SampleAt ids = rings_of({0, 255, 8});
  const SampleAt rgb = [&](int x, int y, int channel) {
    return static_cast<unsigned char>(at(colours, 3 * ids(x, y, 0) + channel));
  };
  for (const std::string& file :
       {png_file(label_size, palette, ids), png_file(label_size, {}, rgb),
        png_file(label_size, {PngKind::grey}, ids),
        png_file(label_size, {PngKind::grey}, rings_of({0, 220, 147}))}) {  // The colours' greys.
    const auto path = folder.write("voc.png", file);
    CHECK(load_mask(path) == ring_labels({0, 0, 255}));
    CHECK(load_truth(path) == ring_labels({0, 128, 255}));
    CHECK_THROWS_AS(load_trimap(path), Error);
  }
}

TEST_CASE("every class of a colour map is object, and ids without a background are refused") {
  const Scratch folder;
  const std::string colours = png_chunk("PLTE", std::string("\0\0\0\x40\0\0\xC0\x80\x80", 9));
  const auto classes = folder.write(
      "a.png", png_file(label_size, {PngKind::palette, 2, false, colours}, rings_of({0, 1, 2})));
  CHECK(load_mask(classes) == ring_labels({0, 255, 255}));
  CHECK(load_truth(classes) == ring_labels({0, 255, 255}));

  const auto greys = [&](const std::array<int, 3>& values) {
    return folder.write("b.png", png_file(label_size, {PngKind::grey}, rings_of(values)));
  };
  CHECK(load_truth(greys({0, 128, 255})) == ring_labels({0, 128, 255}));
  CHECK(load_truth(greys({0, 0, 1})) == ring_labels({0, 0, 255}));
  CHECK(load_mask(greys({0, 8, 255})) == ring_labels({0, 0, 255}));
  CHECK(mentions(error_of([&] { load_mask(greys({2, 3, 1})); }), "values 1, 2, 3 "));
  CHECK(mentions(error_of([&] { load_truth(greys({0, 2, 3})); }), "values 0, 2, 3 "));
}

TEST_CASE("anti-aliased labels are refused, and thin or tiny ones are not") {
  const Scratch folder;
  const auto file_of = [&](const SampleAt& samples) {
    return folder.write("labels.png", png_file(label_size, {PngKind::grey}, samples));
  };
  const double softness = GENERATE(1.0, 6.0);
  const int id = GENERATE(6, 200);
  const auto soft = file_of([&](int x, int y, int) {
    const double inside = (15 - std::hypot(x - 35.3, y - 24.6)) / softness;
    return static_cast<int>(std::lround(id * std::clamp(inside, 0.0, 1.0)));
  });
  CHECK(mentions(error_of([&] { load_labels(soft); }), "--scribbles"));

  const auto dots = [](int x, int y, int) { return x % 5 + y % 5 == 0 ? 1 + x / 5 + y * 3 : 0; };
  CHECK(load_labels(file_of(dots)).ids().size() == 141);
  CHECK(load_labels(file_of([](int x, int, int) { return x / 5; })).ids().size() == 14);
}

TEST_CASE("a saved mask is a grey PNG of the ids, in 8 bits or 16") {
  const Scratch folder;
  for (const auto& [lowest, highest] : {std::pair{0, 255}, {7, 255}, {7, 256}}) {
    const LabelMap labels = ring_labels({lowest, 0, highest});
    save_mask(folder / "mask.png", labels);
    CHECK(load_labels(folder / "mask.png") == labels);
    CHECK(folder.read("mask.png")
              .starts_with(png_header(label_size, {PngKind::grey, highest > 255 ? 16 : 8})));
  }
}

}  // namespace
}  // namespace strokecut::test
