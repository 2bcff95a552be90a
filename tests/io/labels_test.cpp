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

TEST_CASE("a saved mask is a grey PNG of the ids, in 8 bits or 16") {
  const Scratch folder;
  for (const int highest : {255, 256}) {
    const LabelMap labels = ring_labels({7, 0, highest});
    save_mask(folder / "mask.png", labels);
    CHECK(load_labels(folder / "mask.png") == labels);
    CHECK(folder.read("mask.png")
              .starts_with(png_header(label_size, {PngKind::grey, highest > 255 ? 16 : 8})));
  }
}

TEST_CASE("an object's mask is saved in two bits, wherever its edges fall within a byte") {
  const Scratch folder;
  const Size size{GENERATE(1, 3, 4, 9, 16, 41), 40};
  Random random(2);
  const LabelMap labels = LabelMap::from_ids(size, [&](int, int y) {
    return random.below(size.height - 1) < y ? foreground : background;
  });
  save_mask(folder / "mask.png", labels);
  CHECK(load_labels(folder / "mask.png") == labels);
  CHECK(folder.read("mask.png").starts_with(png_header(size, {PngKind::grey, 2})));
}

TEST_CASE("an image of any layout and sample type is saved with its colours") {
  const Scratch folder;
  const auto round_trip = [&](const ImageView& image) {
    save_image(folder / "image.png", image);
    const Image loaded = load_image(folder / "image.png");
    REQUIRE(loaded.size() == image.size());
    for (std::size_t channel = 0; channel < 4; ++channel) {
      CHECK_THAT(loaded.rgba(0, 1)[channel], WithinAbs(image.rgba(0, 1)[channel], 1e-4));
    }
  };
  const std::array<std::uint8_t, 8> bytes = {1, 2, 3, 4, 10, 20, 30, 85};
  const std::array<std::uint16_t, 8> words = {1, 2, 3, 4, 1000, 2000, 3000, 40000};
  const std::array floats = {0.0F, 0.0F, 0.0F, 0.0F, 0.1F, 0.2F, 0.3F, 0.5F};
  for (const Layout layout : {layout::grey, layout::grey_alpha, layout::rgb, layout::bgrx,
                              layout::rgba, layout::bgra_premultiplied}) {
    round_trip(ImageView(bytes.data(), {1, 2}, layout, 4));
    round_trip(ImageView(words.data(), {1, 2}, layout, 8));
    round_trip(ImageView(floats.data(), {1, 2}, layout, 16));
  }
}

}  // namespace
}  // namespace strokecut::test
