// The files are made by hand from the TIFF 6.0 specification.

#include <algorithm>
#include <bit>
#include <map>

#include "io/pictures.hpp"

namespace strokecut::test {
namespace {

enum Tag {
  subfile_type = 254,
  image_width = 256,
  image_length = 257,
  bits_per_sample = 258,
  compression = 259,
  photometric = 262,
  strip_offsets = 273,
  orientation = 274,
  samples_per_pixel = 277,
  rows_per_strip = 278,
  strip_byte_counts = 279,
  planar_configuration = 284,
  colour_map = 320,
  tile_width = 322,
  tile_length = 323,
  tile_offsets = 324,
  tile_byte_counts = 325,
  extra_samples = 338,
  sample_format = 339,
  ycbcr_subsampling = 530,
};
enum Photometric { white_is_zero, black_is_zero, rgb_model, palette_model, cmyk_model = 5, ycbcr };

using Tags = std::map<Tag, std::vector<std::int64_t>>;
using BitsAt = std::function<std::int64_t(int x, int y, int channel)>;

struct TiffKind {
  int channels = 3;
  int bits = 8;
  Tags tags = {};  ///< Further ones, or other values.
  bool tiled = false;
  bool planar = false;
  bool big = false;  ///< The byte order.
  bool deflate = false;

  [[nodiscard]] std::string number(std::int64_t value, int bytes) const {
    return big ? big_endian(value, bytes) : little_endian(value, bytes);
  }

  /// A strip or a tile, of one plane or of all.
  [[nodiscard]] std::string block(Rect part, int plane, const BitsAt& bits_at) const {
    std::string bytes;
    const int step = planar ? 1 : channels;
    for (int y = part.y; y < part.bottom(); ++y) {
      std::vector<int> narrow;
      for (int i = 0; i < part.width * step; ++i) {
        const std::int64_t sample = bits_at(part.x + i / step, y, plane + i % step);
        if (bits % 8 == 0) {
          bytes += number(sample, bits / 8);
        } else {
          narrow.push_back(static_cast<int>(sample));
        }
      }
      bytes += packed(narrow, bits);
    }
    return deflate ? deflated(bytes) : bytes;
  }
};

/// Appends a directory, which becomes the first page.
void add_directory(std::string& file, const TiffKind& kind, const Tags& tags) {
  std::string entries;
  for (const auto& [tag, values] : tags) {
    std::string bytes;
    for (const std::int64_t value : values) {
      bytes += kind.number(value, 4);
    }
    entries += kind.number(tag, 2) + kind.number(4, 2) + kind.number(count_of(values), 4) +
               (values.size() == 1 ? bytes : kind.number(count_of(file), 4));
    file += values.size() == 1 ? "" : bytes;
  }
  const std::string next = file.substr(4, 4);
  file.replace(4, 4, kind.number(count_of(file), 4));
  file += kind.number(count_of(tags), 2) + entries + next;
}

/// A file of one page, or `file` with this page before its others.
std::string tiff_file(Size size, const TiffKind& kind, const BitsAt& bits_at,
                      std::string file = {}) {
  if (file.empty()) {
    file = (kind.big ? "MM" : "II") + kind.number(42, 2) + kind.number(0, 4);
  }
  const Size block = kind.tiled ? Size{16, 16} : Size{size.width, 8};
  Tags tags = kind.tags;
  tags.insert({{image_width, {size.width}},
               {image_length, {size.height}},
               {bits_per_sample, {kind.bits}},
               {compression, {kind.deflate ? 8 : 1}},
               {photometric, {kind.channels < 3 ? black_is_zero : rgb_model}},
               {samples_per_pixel, {kind.channels}},
               {planar_configuration, {kind.planar ? 2 : 1}}});
  tags.merge(kind.tiled ? Tags{{tile_width, {16}}, {tile_length, {16}}}
                        : Tags{{rows_per_strip, {8}}});
  auto& offsets = tags[kind.tiled ? tile_offsets : strip_offsets];
  auto& byte_counts = tags[kind.tiled ? tile_byte_counts : strip_byte_counts];
  for (int plane = 0; plane < (kind.planar ? kind.channels : 1); ++plane) {
    for (int y = 0; y < size.height; y += block.height) {
      for (int x = 0; x < size.width; x += block.width) {
        const Rect part{x, y, block.width, block.height};
        const std::string bytes =
            kind.block(kind.tiled ? part : intersection(part, Rect::of(size)), plane, bits_at);
        offsets.push_back(count_of(file));
        byte_counts.push_back(count_of(bytes));
        file += bytes;
      }
    }
  }
  add_directory(file, kind, tags);
  return file;
}

TEST_CASE("unsigned TIFF samples are read from strips and tiles, interleaved or in planes") {
  TiffKind kind{GENERATE(1, 2, 3, 4), GENERATE(1, 4, 8, 12, 16)};
  kind.tiled = GENERATE(false, true);
  kind.planar = GENERATE(false, true);
  kind.big = kind.deflate = GENERATE(false, true);
  const bool has_alpha = kind.channels % 2 == 0;
  if (has_alpha) {
    kind.tags[extra_samples] = {2};
  }
  const int white = (1 << kind.bits) - 1;
  const auto stored = [&](int x, int y, int c) { return (x * 7919 + y * 1301 + c * 613) & white; };
  const auto expected = [&](int x, int y, int channel) {
    if (channel == 3) {
      return has_alpha ? stored(x, y, kind.channels - 1) : white;
    }
    return stored(x, y, kind.channels < 3 ? 0 : channel);
  };
  CAPTURE(kind.channels, kind.bits, kind.tiled, kind.planar, kind.big);
  CHECK(farthest(decoded(tiff_file({19, 18}, kind, stored)), {19, 18}, white, expected) < 0.05F);
}

TEST_CASE("signed, wide and floating-point TIFF samples keep their values") {
  const bool big = GENERATE(false, true);
  const auto first_of = [&](int format, int bits, std::int64_t stored) {
    const TiffKind kind{1, bits, {{sample_format, {format}}}, false, false, big};
    return decoded(tiff_file({3, 2}, kind, [&](int, int, int) { return stored; })).rgba(2, 1)[0];
  };
  for (const int bits : {8, 16, 32, 64}) {
    CHECK(first_of(2, bits, -100) == -100);
  }
  CHECK(first_of(1, 32, 4'000'000'000) == 4e9F);
  CHECK(first_of(1, 64, 70'000) == 70'000);
  CHECK(first_of(3, 16, 0xC140) == -2.625F);
  CHECK(first_of(3, 16, 1) == std::ldexp(1.0F, -24));
  CHECK(first_of(3, 32, std::bit_cast<std::int32_t>(-0.3F)) == -0.3F);
  CHECK(first_of(3, 64, std::bit_cast<std::int64_t>(1234.5)) == 1234.5F);
  CHECK(is_finite(first_of(3, 64, std::bit_cast<std::int64_t>(-1.7e308))));
  CHECK(mentions(error_of([&] { first_of(6, 64, 0); }), "64 bits"));
}

TEST_CASE("a TIFF's colour model gives the colours that a viewer shows") {
  const auto pixel_of = [](const TiffKind& kind, const std::vector<int>& stored) {
    const auto rgba =
        decoded(tiff_file({2, 2}, kind, [&](int, int, int c) { return at(stored, c); })).rgba(1, 1);
    std::vector<long> levels(rgba.size());
    std::transform(rgba.begin(), rgba.end(), levels.begin(),
                   [](float share) { return std::lround(255 * share); });
    return levels;
  };
  using Levels = std::vector<long>;
  CHECK(pixel_of({1, 8, {{photometric, {white_is_zero}}}}, {55}) == Levels{200, 200, 200, 255});
  CHECK(pixel_of({4, 8, {{photometric, {cmyk_model}}}}, {255, 0, 51, 0}) ==
        Levels{0, 255, 204, 255});
  CHECK(pixel_of({3, 8, {{photometric, {ycbcr}}, {ycbcr_subsampling, {1, 1}}}}, {90, 128, 128}) ==
        Levels{90, 90, 90, 255});
  CHECK(pixel_of({1, 1, {{photometric, {palette_model}}, {colour_map, {0, 257, 0, 514, 0, 771}}}},
                 {1}) == Levels{1, 2, 3, 255});
  const std::vector four = {10, 20, 30, 51};
  CHECK(pixel_of({4, 8, {{extra_samples, {1}}}}, four) == Levels{50, 100, 150, 51});
  CHECK(pixel_of({4, 8, {{extra_samples, {0}}}}, four) == Levels{10, 20, 30, 255});
  CHECK(pixel_of({4, 8}, four) == Levels{10, 20, 30, 51});
  const Tags bands = {{photometric, {black_is_zero}}};
  CHECK(pixel_of({3, 8, bands}, four) == Levels{10, 20, 30, 255});
  CHECK(mentions(error_of([&] { pixel_of({4, 8, bands}, four); }), "4 channels"));
}

TEST_CASE("a TIFF is turned upright") {
  const int tag = GENERATE(1, 2, 3, 4, 5, 6, 7, 8);
  const TurnedRamp turned(tag);
  const Scratch folder;
  const auto path =
      folder.write("a", tiff_file(turned.size, {3, 8, {{orientation, {tag}}}}, turned.samples));
  CHECK(farthest(load_image(path), ramp_size, 255, ramp) < 0.01F);
  CHECK(load_image_size(path) == ramp_size);
}

TEST_CASE("a stack of pages is refused, but a thumbnail is no page") {
  const std::string page = tiff_file(ramp_size, {}, ramp);
  CHECK(mentions(decoding_error(tiff_file(ramp_size, {}, ramp, page)), "stack"));
  const TiffKind reduced{3, 8, {{subfile_type, {1}}}};
  for (const std::string& file :
       {tiff_file({4, 4}, reduced, ramp, page),
        tiff_file(ramp_size, {}, ramp, tiff_file({4, 4}, reduced, ramp))}) {
    CHECK(farthest(decoded(file), ramp_size, 255, ramp) < 0.01F);
  }
}

TEST_CASE("a TIFF that is cut short, or claims too much, is refused") {
  check_refused_if_cut(tiff_file({5, 12}, {}, ramp));
  const Tags lost = {{strip_offsets, {5000}}};
  CHECK_THROWS_AS(decoded(tiff_file({5, 12}, {3, 8, lost}, ramp)), Error);
  const Tags huge = {{image_width, {60'000}}, {image_length, {50'000}}, {rows_per_strip, {50'000}}};
  CHECK(mentions(decoding_error(tiff_file({5, 5}, {3, 8, huge, false, false, false, true}, ramp)),
                 "past the limit"));
}

TEST_CASE("labels and masks are read from a TIFF of any type") {
  const Scratch folder;
  const auto file_of = [&](const TiffKind& kind, std::int64_t value) {
    return folder.write("a", tiff_file({2, 1}, kind, [&](int x, int, int) { return x * value; }));
  };
  const TiffKind int32{1, 32, {{sample_format, {2}}}};
  const TiffKind floats{1, 32, {{sample_format, {3}}}};
  const TiffKind inverted{1, 8, {{photometric, {white_is_zero}}}};  // As ImageJ saves a mask.
  const TiffKind palette{
      1, 1, {{photometric, {palette_model}}, {colour_map, {0, 999, 0, 0, 0, 0}}}};
  CHECK(load_labels(file_of(int32, 300))(1, 0) == 300);
  CHECK(load_labels(file_of(palette, 1))(1, 0) == 1);
  CHECK(load_labels(file_of(inverted, 7))(1, 0) == 7);
  CHECK(load_mask(file_of(inverted, 255))(1, 0) == foreground);
  CHECK(load_trimap(file_of(floats, std::bit_cast<std::int32_t>(0.5F)))(1, 0) == trimap_unknown);
  CHECK(mentions(error_of([&] { load_labels(file_of(int32, -1)); }), "-1"));
  CHECK(mentions(error_of([&] { load_labels(file_of(floats, std::bit_cast<std::int32_t>(0.5F))); }),
                 "whole"));
}

TEST_CASE("a TIFF is written by its name, at any depth") {
  const Scratch folder;
  check_ramp_survives(folder, "a.tiff", 0.01F);
  CHECK((folder.read("a.tiff").starts_with("II*") || folder.read("a.tiff").starts_with("MM")));
  const auto wide = [](int x, int y, int channel) { return channel == 3 ? 1 : 90 * x - y; };
  save_image(folder / "a.tif", image_of<float>(ramp_size, layout::rgba, wide));
  CHECK(farthest(load_image(folder / "a.tif"), ramp_size, 1, wide) == 0);
  const LabelMap ids =
      LabelMap::from_ids(ramp_size, [](int x, int) -> Label { return x < 9 ? 3 : 40'000; });
  save_mask(folder / "a.tif", ids);
  CHECK(load_labels(folder / "a.tif") == ids);
}

}  // namespace
}  // namespace strokecut::test
