#include "io/pictures.hpp"

namespace strokecut::test {
namespace {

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

/// Without the segments of this marker that come before the pixels.
std::string without_segments(std::string file, char marker) {
  for (std::size_t at = 2; file[at + 1] != '\xDA';) {
    const std::size_t length = 2U + 256U * static_cast<unsigned char>(file[at + 2]) +
                               static_cast<unsigned char>(file[at + 3]);
    if (file[at + 1] == marker) {
      file.erase(at, length);
    } else {
      at += length;
    }
  }
  return file;
}

TEST_CASE("a JPEG with harmless faults gives the pixels of the whole one") {
  const J_COLOR_SPACE space = GENERATE(JCS_RGB, JCS_CMYK);
  const std::string whole = jpeg_file(ramp_size, {space}, ramp);
  const SampleAt expected = [rgb = samples_of(decoded(whole))](int x, int y, int channel) {
    return channel == 3 ? 255 : rgb(x, y, channel);
  };
  const auto padded_before = [&](const char* marker) {
    return std::string(whole).insert(whole.find(marker), 2, '\0');
  };
  for (const std::string& odd :
       {padded_before("\xFF\xC4"), padded_before("\xFF\xDA"), padded_before("\xFF\xD9"),
        whole + "trailer", "\xFF" + whole, whole.substr(0, whole.size() - 2),
        without_segments(whole, '\xC4'), without_segments(whole, '\xEE')}) {
    CHECK(farthest(decoded(odd), ramp_size, 255, expected) < 0.01F);
  }
}

TEST_CASE("a JPEG that lost data is refused, with or without its end marker") {
  const std::string whole = jpeg_file(ramp_size, {JCS_RGB, 95, GENERATE(false, true)}, ramp);
  check_refused_if_cut(whole, 2);
  for (std::size_t length = whole.find("\xFF\xDA") + 20; length + 4 < whole.size(); ++length) {
    CAPTURE(length, whole.size());
    REQUIRE_THROWS_AS(decoded(whole.substr(0, length) + "\xFF\xD9"), Error);
  }
}

TEST_CASE("a JPEG whose Huffman table claims too many codes is refused") {
  std::string file = jpeg_file(ramp_size, {JCS_RGB, 95, true}, ramp);
  const std::size_t table = GENERATE(false, true) ? file.find("\xFF\xC4") : file.rfind("\xFF\xC4");
  file.replace(table + 5, 16, 16, '\xF0');
  CHECK(mentions(decoding_error(file), "Huffman"));
}

TEST_CASE("a JPEG's profile and resolution are read") {
  std::string file = jpeg_file(ramp_size, {JCS_RGB, 95, false, exif_block(1)}, ramp);
  CHECK(decoded(file).metadata() == Metadata{});
  file.replace(file.find("JFIF") + 7, 5, "\1" + big_endian(300, 2) + big_endian(200, 2));
  const std::string segment = std::string("ICC_PROFILE\0\1\1", 14) + icc_profile("RGB ");
  file.insert(file.find("\xFF\xDB"), "\xFF\xE2" + big_endian(2 + count_of(segment), 2) + segment);
  CHECK(decoded(file).metadata() == Metadata{icc_profile("RGB "), Resolution{300, 200}});
}

TEST_CASE("a JPEG is written by its name, but never a mask or transparency") {
  const Scratch folder;
  check_ramp_survives(folder, "a.JPG", 4);
  CHECK(folder.read("a.JPG").starts_with("\xFF\xD8"));
  save_image(folder / "a.JPG", image_of<std::uint8_t>(ramp_size, layout::rgba, ramp));
  CHECK(farthest(load_image(folder / "a.JPG"), ramp_size, 255, ramp) < 4);

  const Image clear = image_of<std::uint8_t>(ramp_size, layout::grey_alpha, ramp);
  CHECK(mentions(error_of([&] { save_image(folder / "b.jpg", clear); }), "transparency"));
  CHECK(mentions(error_of([&] { save_mask(folder / "b.jpeg", LabelMap(ramp_size)); }), "lossy"));
  CHECK(folder.names() == std::set<std::string>{"a.JPG"});
}

}  // namespace
}  // namespace strokecut::test
