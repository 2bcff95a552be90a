#include <cmath>
#include <span>

#include "strokecut/io.hpp"
#include "support/catch.hpp"
#include "support/encoders.hpp"
#include "support/files.hpp"

namespace strokecut::test {
namespace {

Image decoded(const std::string& file) { return load_image(std::as_bytes(std::span(file))); }

/// Smooth, and different in each channel and direction. From 0 to 255 within 40x30.
int ramp(int x, int y, int channel) {
  const std::array levels = {20 + 4 * x, 30 + 6 * y, 220 - 2 * x - 3 * y, 255};
  return at(levels, channel);
}

/// The largest difference of any RGBA sample from `expected`, on a scale up to `white`.
float farthest(const Image& image, Size size, int white, const SampleAt& expected) {
  REQUIRE(image.size() == size);
  float distance = 0;
  for (int i = 0; i < 4 * size.area(); ++i) {
    const Point p{i / 4 % size.width, i / 4 / size.width};
    const std::array<float, 4> rgba = image.rgba(p.x, p.y);
    distance = larger(distance, std::abs(at(rgba, i % 4) * static_cast<float>(white) -
                                         static_cast<float>(expected(p.x, p.y, i % 4))));
  }
  return distance;
}

constexpr Size ramp_size{37, 29};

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

TEST_CASE("baseline, progressive, grey and CMYK JPEG give their colours") {
  const bool progressive = GENERATE(false, true);
  const auto load = [&](J_COLOR_SPACE space) {
    return decoded(jpeg_file(ramp_size, {space, 98, progressive}, ramp));
  };
  CHECK(farthest(load(JCS_RGB), ramp_size, 255, ramp) < 8);
  // Adobe's CMYK is stored inverted, so with no black ink it holds the same numbers as RGB.
  CHECK(farthest(load(JCS_CMYK), ramp_size, 255, ramp) < 3);
  CHECK(farthest(load(JCS_GRAYSCALE), ramp_size, 255,
                 [](int x, int y, int channel) { return ramp(x, y, channel / 3 * 3); }) < 3);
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
  // The standard names the visual sides at which the stored row 0 and column 0 lie.
  const std::vector<std::string> sides = {"top left", "top right", "bottom right", "bottom left",
                                          "left top", "right top", "right bottom", "left bottom"};
  const std::string& side = at(sides, tag - 1);
  const bool rows_upright = side.starts_with("left") || side.starts_with("right");
  const auto stored = [&](int column, int row, int channel) {
    const int x = rows_upright ? row : column;
    const int y = rows_upright ? column : row;
    return ramp(mentions(side, "right") ? ramp_size.width - 1 - x : x,
                mentions(side, "bottom") ? ramp_size.height - 1 - y : y, channel);
  };
  const Size size = rows_upright ? Size{ramp_size.height, ramp_size.width} : ramp_size;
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
  for (const char* start : {"GIF89a", "8BPS", "RIFF....WEBP", "#?RADIANCE\n", "id,image\n"}) {
    CHECK(mentions(error_for(folder.write("other", start + std::string(200, '\1'))),
                   "JPEG, PNG, BMP, TGA or PNM"));
  }
}

TEST_CASE("a file that is cut short anywhere is refused") {
  const Size size{8, 7};
  for (const std::string& whole :
       {png_file(size, {}, ramp), jpeg_file(size, {}, ramp),
        jpeg_file(size, {JCS_RGB, 95, true}, ramp), bmp_file(size, false, ramp),
        tga_file(size, ramp), "P6 8 7 255 " + std::string(168, 'x')}) {
    REQUIRE(decoded(whole).size() == size);
    for (std::size_t length = 0; length < whole.size(); ++length) {
      CAPTURE(whole.substr(0, 4), length, whole.size());
      REQUIRE_THROWS_AS(decoded(whole.substr(0, length)), Error);
    }
  }
}

TEST_CASE("a JPEG whose Huffman table claims too many codes is refused") {
  std::string file = jpeg_file(ramp_size, {JCS_RGB, 95, true}, ramp);
  const std::size_t table = GENERATE(false, true) ? file.find("\xFF\xC4") : file.rfind("\xFF\xC4");
  file.replace(table + 5, 16, 16, '\xF0');
  CHECK(mentions(error_of([&] { decoded(file); }), "Huffman"));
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
