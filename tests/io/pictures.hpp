#pragma once

// What the tests of every format share.

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "strokecut/io.hpp"
#include "support/catch.hpp"
#include "support/encoders.hpp"
#include "support/files.hpp"

namespace strokecut::test {

inline Image decoded(const std::string& file) { return load_image(std::as_bytes(std::span(file))); }

/// Smooth, and different in each channel and direction. From 0 to 255 within 40x30.
inline int ramp(int x, int y, int channel) {
  const std::array levels = {20 + 4 * x, 30 + 6 * y, 220 - 2 * x - 3 * y, 255};
  return at(levels, channel);
}

/// The largest difference of any RGBA sample from `expected`, on a scale up to `white`.
inline float farthest(const Image& image, Size size, int white, const SampleAt& expected) {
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

inline constexpr Size ramp_size{37, 29};

/// The ramp as a file with this orientation tag stores it.
struct TurnedRamp {
  Size size;
  SampleAt samples;

  explicit TurnedRamp(int tag) {
    // The standard names the visual sides at which the stored row 0 and column 0 lie.
    const std::vector<std::string> sides = {"top left", "top right", "bottom right", "bottom left",
                                            "left top", "right top", "right bottom", "left bottom"};
    const std::string& side = at(sides, tag - 1);
    const bool rows_upright = side.starts_with("left") || side.starts_with("right");
    size = rows_upright ? Size{ramp_size.height, ramp_size.width} : ramp_size;
    samples = [=](int column, int row, int channel) {
      const int x = rows_upright ? row : column;
      const int y = rows_upright ? column : row;
      return ramp(mentions(side, "right") ? ramp_size.width - 1 - x : x,
                  mentions(side, "bottom") ? ramp_size.height - 1 - y : y, channel);
    };
  }
};

inline std::string decoding_error(const std::string& file) {
  return error_of([&] { decoded(file); });
}

inline void check_refused_if_cut(const std::string& whole, std::size_t needless_bytes = 0) {
  REQUIRE(decoding_error(whole).empty());
  for (std::size_t length = 0; length + needless_bytes < whole.size(); ++length) {
    CAPTURE(whole.substr(0, 4), length, whole.size());
    REQUIRE_THROWS_AS(decoded(whole.substr(0, length)), Error);
  }
}

template <Sample T>
Image image_of(Size size, Layout layout, const SampleAt& sample_at) {
  Buffer<T> samples(size.area() * layout.channels);
  for (int i = 0; i < samples.size(); ++i) {
    const int pixel = i / layout.channels;
    samples[i] =
        static_cast<T>(sample_at(pixel % size.width, pixel / size.width, i % layout.channels));
  }
  return Image(std::move(samples), size, layout);
}

/// Saves the ramp with a profile and a resolution, and checks what comes back.
inline void check_ramp_survives(const Scratch& folder, const std::string& name, float tolerance) {
  const Metadata metadata{icc_profile("RGB "), Resolution{300, 150}};
  save_image(folder / name,
             image_of<std::uint8_t>(ramp_size, layout::rgb, ramp).with_metadata(metadata));
  const Image loaded = load_image(folder / name);
  CHECK(farthest(loaded, ramp_size, 255, ramp) < tolerance);
  CHECK(loaded.metadata().profile == metadata.profile);
  REQUIRE(loaded.metadata().resolution);
  CHECK_THAT(loaded.metadata().resolution->x, WithinAbs(300, 0.02));
  CHECK_THAT(loaded.metadata().resolution->y, WithinAbs(150, 0.02));
}

}  // namespace strokecut::test
