#include "io/pictures.hpp"
#include "strokecut/output/matte.hpp"
#include "strokecut/output/overlay.hpp"

namespace strokecut::test {
namespace {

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

TEST_CASE("a name that is no other image format's gets a PNG") {
  const Scratch folder;
  for (const char* name : {"a.png", "bare", "a.b"}) {
    check_ramp_survives(folder, name, 0.01F);
    CHECK(folder.read(name).starts_with(png_header(ramp_size, {})));
  }
  CHECK(mentions(error_of([&] { save_mask(folder / "a.bmp", LabelMap(ramp_size)); }), ".png"));
}

TEST_CASE("floats beyond 0 to 1 are scaled to fit, not clipped") {
  const Scratch folder;
  const std::array levels = {-100.0F, 0.0F, 150.0F, 300.0F};
  const ImageView signed_data(levels.data(), {4, 1}, layout::grey);
  save_image(folder / "a.png", signed_data);
  for (const Image& image : {load_image(folder / "a.png"), display_rgb(signed_data)}) {
    for (int x = 0; x < 4; ++x) {
      CHECK_THAT(image.rgba(x, 0)[0], WithinAbs((at(levels, x) + 100) / 400, 0.003));
    }
  }
}

TEST_CASE("a cut-out and an overlay keep the profile that fits them, and the resolution") {
  const Scratch folder;
  const LabelMap mask =
      LabelMap::from_ids(ramp_size, [](int x, int) { return x < 20 ? foreground : background; });
  const auto saved = [&](const Image& image) {
    save_image(folder / "a.png", image);
    return load_image(folder / "a.png").metadata();
  };
  const auto photo = [](Layout layout, const std::string& space) {
    return image_of<std::uint8_t>(ramp_size, layout, ramp)
        .with_metadata({icc_profile(space), Resolution{254, 254}});
  };
  const Image colour = photo(layout::rgb, "RGB ");
  CHECK(saved(cut_out(colour, mask)) == colour.metadata());
  CHECK(saved(overlay(colour, mask)) == colour.metadata());
  CHECK(saved(Image(colour.crop({1, 1, 5, 5}))) == colour.metadata());
  const Image grey = photo(layout::grey, "GRAY");
  CHECK(saved(cut_out(grey, mask)) == grey.metadata());
  CHECK(saved(overlay(grey, mask)) == Metadata{"", Resolution{254, 254}});
  CHECK(saved(photo(layout::rgb, "CMYK")).profile.empty());
}

}  // namespace
}  // namespace strokecut::test
