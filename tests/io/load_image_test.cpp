#include "io/pictures.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("every kind of grey or colour PNG gives its samples") {
  const PngKind::ColourType type =
      GENERATE(PngKind::grey, PngKind::grey_alpha, PngKind::rgb, PngKind::rgba);
  const PngKind kind{type, GENERATE(1, 2, 4, 8, 16), GENERATE(false, true)};
  if (type != PngKind::grey && kind.bits < 8) {
    return;
  }
  const int white = (1 << kind.bits) - 1;
  const auto stored = [&](int x, int y, int c) { return (x * 7919 + y * 1301 + c * 613) & white; };
  const auto expected = [&](int x, int y, int channel) {
    if (channel == 3) {
      return kind.channels() % 2 == 0 ? stored(x, y, kind.channels() - 1) : white;
    }
    return stored(x, y, kind.channels() < 3 ? 0 : channel);
  };
  CAPTURE(type, kind.bits, kind.interlaced);
  CHECK(farthest(decoded(png_file({13, 9}, kind, stored)), {13, 9}, white, expected) < 0.01F);
}

TEST_CASE("a palette PNG gives its colours and transparency") {
  const std::string chunks =
      png_chunk("PLTE", "\x0A\x14\x1E\x28\x32\x3C") + png_chunk("tRNS", big_endian(70, 1));
  const PngKind kind{PngKind::palette, GENERATE(1, 2, 4, 8), GENERATE(false, true), chunks};
  const auto index = [](int x, int y, int) { return (x + y / 2) % 2; };
  const auto expected = [&](int x, int y, int channel) {
    constexpr std::array colours = {10, 20, 30, 70, 40, 50, 60, 255};
    return at(colours, 4 * index(x, y, 0) + channel);
  };
  CHECK(farthest(decoded(png_file({13, 9}, kind, index)), {13, 9}, 255, expected) < 0.01F);
}

TEST_CASE("BMP and TGA give their colours") {
  for (const Size size : {ramp_size, Size{1, 1}}) {
    CHECK(farthest(decoded(bmp_file(size, false, ramp)), size, 255, ramp) < 0.01F);
    CHECK(farthest(decoded(bmp_file(size, true, ramp)), size, 255, ramp) < 0.01F);
    CHECK(farthest(decoded(tga_file(size, ramp)), size, 255, ramp) < 0.01F);
  }
}

TEST_CASE("all six kinds of PNM give their samples") {
  const auto check = [](const std::string& file, int white, const std::vector<int>& rgb) {
    CAPTURE(file);
    CHECK(farthest(decoded(file), {2, 1}, white, [&](int x, int, int channel) {
            return channel == 3 ? white : at(rgb, 3 * x + channel);
          }) < 0.1F);
  };
  check("P1\n2 1\n10", 1, {0, 0, 0, 1, 1, 1});
  check("P2\r\n# made by hand\r\n2 1\r\n15\r\n3 15\r\n", 15, {3, 3, 3, 15, 15, 15});
  check("P3 2 1 255 1 2 3 4 5 6", 255, {1, 2, 3, 4, 5, 6});
  check("P4\n2 1\n\x40", 1, {1, 1, 1, 0, 0, 0});
  check("P5\n2 1\n65535\n\x01\x02\xF0\x04", 65535, {258, 258, 258, 61444, 61444, 61444});
  check("P5\n2 1\n1023\n\x01\x02\x03\xFF", 1023, {258, 258, 258, 1023, 1023, 1023});
  check("P6\n2 1\n255\n\n #\x04\x05\x06", 255, {10, 32, 35, 4, 5, 6});
}

TEST_CASE("EXIF orientation turns the picture upright") {
  const int tag = GENERATE(1, 2, 3, 4, 5, 6, 7, 8);
  const auto [size, stored] = TurnedRamp(tag);
  const std::string exif = exif_block(tag, GENERATE(false, true));
  CAPTURE(tag);

  const Scratch folder;
  const auto jpeg = folder.write("a.jpg", jpeg_file(size, {JCS_RGB, 98, false, exif}, stored));
  CHECK(farthest(load_image(jpeg), ramp_size, 255, ramp) < 8);
  CHECK(load_image_size(jpeg) == ramp_size);
  const std::string png = png_file(size, {PngKind::rgb, 8, false, png_chunk("eXIf", exif)}, stored);
  CHECK(farthest(decoded(png), ramp_size, 255, ramp) < 0.01F);
}

TEST_CASE("a file's name does not matter") {
  const Scratch folder;
  const std::string name = GENERATE("café au lait.png", "PHOTO.JPG", "really-a-png.jpg", "bare");
  CHECK(load_image(folder.write(name, png_file(ramp_size, {}, ramp))).size() == ramp_size);
}

TEST_CASE("what is not an image is refused with its name and the cause") {
  const Scratch folder;
  const auto error_for = [](const std::filesystem::path& path) {
    std::string text = error_of([&] { load_image(path); });
    CHECK(mentions(text, path.string()));
    return text;
  };
  CHECK(mentions(error_for(folder / "absent.png"), "No such file"));
  CHECK(mentions(error_for(folder.path()), "folder"));
  CHECK(mentions(error_for(folder.write("empty.png", "")), "empty"));
  for (const char* start : {"RIFF....WAVE", "#?RADIANCE\n", "id,image\n"}) {
    CHECK(mentions(error_for(folder.write("other", start + std::string(200, '\1'))),
                   "JPEG, PNG, TIFF, WebP, GIF, BMP, TGA or PNM"));
  }
}

TEST_CASE("a well-known format that is not read is named") {
  const auto box = [](const std::string& contents) {
    return big_endian(4 + count_of(contents), 4) + contents + std::string(200, '\1');
  };
  const std::string version(4, '\0');
  CHECK(mentions(decoding_error(box("ftypheic" + version + "mif1heic")), "format is HEIC"));
  CHECK(mentions(decoding_error(box("ftypmif1" + version + "mif1avif")), "format is AVIF"));
  CHECK(mentions(decoding_error(box("JXL \r\n\x87\n")), "format is JPEG XL"));
  CHECK(mentions(decoding_error("\xFF\x0A" + std::string(9, '\1')), "format is JPEG XL"));
}

TEST_CASE("a file that is cut short anywhere is refused") {
  const Size size{8, 7};
  for (const std::string& whole : {png_file(size, {}, ramp), bmp_file(size, false, ramp),
                                   tga_file(size, ramp), "P6 8 7 255 " + std::string(168, 'x')}) {
    check_refused_if_cut(whole);
  }
}

/// Three rows of five pixels. Index i has the colour (i, 2i, 3i).
std::string run_length_bmp(int bits, const std::vector<int>& codes) {
  std::string file = bmp_header({5, 3});
  file.replace(10, 4, little_endian(54 + 4 * 16, 4));
  file.replace(28, 6, little_endian(bits, 2) + little_endian(bits == 8 ? 1 : 2, 4));
  file.replace(38, 8, little_endian(10'000, 4) + little_endian(5'000, 4));
  for (int i = 0; i < 16; ++i) {
    file += little_endian(0x010203L * i, 4);
  }
  return file + packed(codes, 8);
}

TEST_CASE("a run-length BMP gives its colours") {
  // From the bottom: a run and three literal pixels; a jump; a run that spills into the padding.
  const std::string file =
      GENERATE(run_length_bmp(8, {2, 7, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 1, 1, 6, 9, 0, 1}),
               run_length_bmp(4, {2, 0x77, 0, 3, 0x12, 0x30, 0, 0, 0, 2, 1, 1, 6, 0x99, 0, 1}));
  const std::array indices = {0, 9, 9, 9, 9, 0, 0, 0, 0, 0, 7, 7, 1, 2, 3};
  CHECK(farthest(decoded(file), {5, 3}, 255, [&](int x, int y, int channel) {
          return channel == 3 ? 255 : at(indices, 5 * y + x) * (channel + 1);
        }) < 0.01F);
  CHECK(decoded(file).metadata().resolution == Resolution{254, 127});
  check_refused_if_cut(file);
}

TEST_CASE("a GIF gives its colours and transparency, and an animation is refused") {
  const Size size{6, 5};
  const std::string sides = little_endian(size.width, 2) + little_endian(size.height, 2);
  std::string start = "GIF89a" + sides + packed({0x86, 0, 0}, 8);
  for (int i = 0; i < 128; ++i) {
    start += packed({i, 2 * i, 255 - i}, 8);
  }
  // Index 3 is transparent. With 128 colours, each of the first codes is a byte: clear, 0 to 29,
  // end.
  std::string frame = packed({'!', 0xF9, 4, 1, 0, 0, 3, 0, ',', 0, 0, 0, 0}, 8) + sides +
                      packed({0, 7, 32, 128}, 8);
  for (char i = 0; i < 30; ++i) {
    frame += i;
  }
  frame += packed({129, 0}, 8);
  CHECK(farthest(decoded(start + frame + ";"), size, 255, [&](int x, int y, int channel) {
          const int i = size.width * y + x;
          const std::array rgba = {i, 2 * i, 255 - i, 255};
          return i == 3 ? 0 : at(rgba, channel);
        }) < 0.01F);
  check_refused_if_cut(start + frame + ";", 1);
  CHECK(mentions(decoding_error(start + frame + frame + ";"), "stack"));
}

TEST_CASE("a PNG's profile and resolution are read, and turned with it") {
  const std::string profile = icc_profile("RGB ");
  const std::string chunks =
      png_chunk("iCCP", std::string("name\0\0", 6) + deflated(profile)) +
      png_chunk("pHYs", big_endian(10'000, 4) + big_endian(5'000, 4) + "\1") +
      png_chunk("eXIf", exif_block(6));
  const Image image = decoded(png_file(ramp_size, {PngKind::rgb, 8, false, chunks}, ramp));
  CHECK(image.metadata() == Metadata{profile, Resolution{127, 254}});
  CHECK(decoded(png_file(ramp_size, {}, ramp)).metadata() == Metadata{});
}

TEST_CASE("a header that claims too much is refused before decoding") {
  const auto error_for = [](Size size) {
    std::string jpeg = jpeg_file({8, 8}, {JCS_GRAYSCALE}, ramp);
    jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4,
                 big_endian(size.height, 2) + big_endian(size.width, 2));
    std::vector<std::string> errors;
    for (const std::string& file :
         {png_header(size, {}) + big_endian(99, 4) + "IDAT", jpeg, bmp_header(size),
          tga_header(size),
          "P6 " + std::to_string(size.width) + " " + std::to_string(size.height) + " 255 "}) {
      errors.push_back(error_of([&] { decoded(file); }));
    }
    return errors;
  };
  for (const std::string& error : error_for({60'000, 50'000})) {
    CAPTURE(error);
    CHECK(mentions(error, "60000x50000, past the limit"));
  }
  for (const std::string& error : error_for({20'000, 10'000})) {
    CHECK(mentions(error, "cut short"));
  }
}

}  // namespace
}  // namespace strokecut::test
