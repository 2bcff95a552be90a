// The pixels are coded by libwebp's simple encoder, and the container is made by hand.

#include <webp/encode.h>

#include "io/pictures.hpp"

namespace strokecut::test {
namespace {

std::string simple_webp(const Image& rgba, bool lossless) {
  const auto* pixels = rgba.row<std::uint8_t>(0);
  const auto [width, height] = rgba.size();
  std::uint8_t* bytes = nullptr;
  const std::size_t length = lossless
                                 ? WebPEncodeLosslessRGBA(pixels, width, height, 4 * width, &bytes)
                                 : WebPEncodeRGBA(pixels, width, height, 4 * width, 100, &bytes);
  std::string file(bytes, bytes + length);
  WebPFree(bytes);
  return file;
}

std::string riff_chunk(const std::string& name, const std::string& data) {
  return name + little_endian(count_of(data), 4) + data + std::string(data.size() % 2, '\0');
}

std::string canvas_of(Size size) {
  return little_endian(size.width - 1, 3) + little_endian(size.height - 1, 3);
}

std::string extended_webp(Size size, int flags, const std::string& chunks) {
  return riff_chunk(
      "RIFF", "WEBP" + riff_chunk("VP8X", little_endian(flags, 4) + canvas_of(size)) + chunks);
}

TEST_CASE("lossless and lossy WebP give their colours and transparency") {
  const int opaque_from = GENERATE(0, 20);
  const SampleAt veiled = [&](int x, int y, int channel) {
    return channel == 3 && x < opaque_from ? 100 : ramp(x, y, channel);
  };
  const Image image = image_of<std::uint8_t>(ramp_size, layout::rgba, veiled);
  CHECK(farthest(decoded(simple_webp(image, true)), ramp_size, 255, veiled) < 0.01F);
  const std::string lossy = simple_webp(image, false);
  CHECK(farthest(decoded(lossy), ramp_size, 255, veiled) < 10);
  check_refused_if_cut(lossy);
  const Scratch folder;
  CHECK(mentions(error_of([&] { load_labels(folder.write("a", lossy)); }), "lossy"));
}

TEST_CASE("a WebP is turned upright and has its profile, and an animation is refused") {
  constexpr int has_profile = 32;
  constexpr int has_exif = 8;
  constexpr int is_animated = 2;
  const TurnedRamp turned(6);
  const std::string pixels =
      simple_webp(image_of<std::uint8_t>(turned.size, layout::rgba, turned.samples), true)
          .substr(12);
  const std::string signature = GENERATE(std::string(), std::string("Exif\0\0", 6));
  const Image image = decoded(extended_webp(turned.size, has_profile | has_exif,
                                            riff_chunk("ICCP", icc_profile("RGB ")) + pixels +
                                                riff_chunk("EXIF", signature + exif_block(6))));
  CHECK(farthest(image, ramp_size, 255, ramp) < 0.01F);
  CHECK(image.metadata() == Metadata{icc_profile("RGB ")});

  const std::string frame = riff_chunk(
      "ANMF", little_endian(0, 6) + canvas_of(turned.size) + little_endian(9, 4) + pixels);
  const std::string frames = riff_chunk("ANIM", little_endian(0, 6)) + frame + frame;
  CHECK(mentions(decoding_error(extended_webp(turned.size, is_animated, frames)), "stack"));
}

TEST_CASE("a WebP is written by its name, without loss") {
  const Scratch folder;
  check_ramp_survives(folder, "a.webp", 0.01F);
  CHECK(folder.read("a.webp").starts_with("RIFF"));
  const auto ids = [](Label id) {
    return LabelMap::from_ids(ramp_size, [=](int x, int y) { return x > y ? id : background; });
  };
  save_mask(folder / "a.webp", ids(7));
  CHECK(load_labels(folder / "a.webp") == ids(7));
  CHECK(mentions(error_of([&] { save_mask(folder / "a.webp", ids(256)); }), "above 255"));
  CHECK(mentions(error_of([&] { save_mask(folder / "a.webp", LabelMap({20'000, 1})); }), "16383"));
}

}  // namespace
}  // namespace strokecut::test
