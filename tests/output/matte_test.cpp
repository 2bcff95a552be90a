#include "strokecut/output/matte.hpp"

#include <cmath>

#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

/// A textured flower on a textured ground. Its edge goes from sharp to blurred round the flower,
/// and the mask strays from it by up to `stray` pixels, as a segmenter's does.
struct Composite {
  static constexpr Size size{300, 280};
  double stray = 0;

  static double depth(int x, int y) {
    const double angle = std::atan2(y - 140, x - 150);
    return 100 + 14 * std::sin(5 * angle) - std::hypot(x - 150, y - 140);
  }
  static double alpha(int x, int y) {
    const double sigma = 1.2 + 0.8 * std::sin(2 * std::atan2(y - 140, x - 150));
    return 0.5 * std::erfc(-depth(x, y) / (sigma * std::sqrt(2.0)));
  }
  static double object(int x, int y, int channel) {
    return at(orange, channel) + 25 * std::sin(0.21 * x + channel) * std::cos(0.17 * y);
  }
  static double ground(int x, int y, int channel) {
    return at(slate, channel) + 40 * std::sin(0.13 * x - 0.19 * y + 2 * channel);
  }

  [[nodiscard]] static Image image() {
    const auto mixed = [](int x, int y, int channel) {
      return static_cast<int>(
          std::lround(std::lerp(ground(x, y, channel), object(x, y, channel), alpha(x, y))));
    };
    return paint(
        size,
        [&](int x, int y) {
          return Rgb{mixed(x, y, 0), mixed(x, y, 1), mixed(x, y, 2)};
        },
        4);
  }
  [[nodiscard]] LabelMap mask() const {
    return LabelMap::from_ids(size, [&](int x, int y) {
      return depth(x, y) > stray * std::sin(0.11 * x + 0.07 * y) ? foreground : background;
    });
  }

  /// The mean of `error_at(x, y)` within 5 pixels of the true edge.
  template <class ErrorAt>
  static double band_mean(const ErrorAt& error_at) {
    double sum = 0;
    int count = 0;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        if (std::abs(depth(x, y)) < 5) {
          sum += std::abs(error_at(x, y));
          ++count;
        }
      }
    }
    return sum / count;
  }
};

double feathered(const LabelMap& mask, int x, int y, double sigma) {
  double covered = 0;
  double total = 0;
  for (int dy = -6; dy <= 6; ++dy) {
    for (int dx = -6; dx <= 6; ++dx) {
      const double weight = std::exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
      covered += mask(x + dx, y + dy) == foreground ? weight : 0;
      total += weight;
    }
  }
  return covered / total;
}

LabelMap mask_of_shape(Size size, const Shape& shape) {
  return LabelMap::from_ids(size,
                            [&](int x, int y) { return shape(x, y) ? foreground : background; });
}

/// The largest difference between the two images' samples, as a share of full scale.
float largest_difference(const ImageView& a, const ImageView& b) {
  float largest = 0;
  for (int y = 0; y < a.size().height; ++y) {
    for (int x = 0; x < a.size().width; ++x) {
      for (int channel = 0; channel < 4; ++channel) {
        largest = larger(largest, std::abs(a.rgba(x, y).at(static_cast<std::size_t>(channel)) -
                                           b.rgba(x, y).at(static_cast<std::size_t>(channel))));
      }
    }
  }
  return largest;
}

template <Sample T>
Image rgba_image(Size size, const std::function<std::array<float, 4>(int, int)>& pixel_at,
                 Layout layout = layout::rgba) {
  Buffer<T> samples(size.area() * 4);
  T* next = samples.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (const float share : pixel_at(x, y)) {
        *next++ = static_cast<T>(share * full_scale<T> + (sizeof(T) == 4 ? 0.0F : 0.5F));
      }
    }
  }
  return Image(std::move(samples), size, layout);
}

TEST_CASE("the matte halves the hard mask's error and beats every Gaussian feather") {
  const Composite composite{GENERATE(0.0, 1.0)};
  const LabelMap mask = composite.mask();
  const Image matte = alpha_matte(Composite::image(), mask, {.band = GENERATE(3, 7)});
  const auto error_with = [](const auto& alpha_at) {
    return Composite::band_mean(
        [&](int x, int y) { return alpha_at(x, y) - Composite::alpha(x, y); });
  };
  const double error = error_with([&](int x, int y) { return matte.rgba(x, y)[0]; });
  CHECK(error < 0.5 * error_with([&](int x, int y) { return mask(x, y) / 255.0; }));
  for (const double sigma : {0.7, 1.0, 1.4, 2.0}) {
    CHECK(error < error_with([&](int x, int y) { return feathered(mask, x, y, sigma); }));
  }
}

TEST_CASE("the cut-out shows no halo on black or on white") {
  const Image image = Composite::image();
  const Image cut = cut_out(image, Composite{}.mask());
  const double backdrop = GENERATE(0.0, 255.0);
  // Blue is where the old background differs most from the object.
  const auto error_with = [&](const Image& colours) {
    return Composite::band_mean([&](int x, int y) {
      const double shown = std::lerp(backdrop, 255.0 * colours.rgba(x, y)[2], cut.rgba(x, y)[3]);
      return shown - std::lerp(backdrop, Composite::object(x, y, 2), cut.rgba(x, y)[3]);
    });
  };
  CHECK(error_with(cut) < 2.5);
  CHECK(error_with(cut) < 0.6 * error_with(image));
}

TEST_CASE("away from the boundary the cut-out is the image, or nothing") {
  const Image image = Composite::image();
  const Image cut = cut_out(image, Composite{}.mask());
  const Image matte = alpha_matte(image, Composite{}.mask());
  int wrong = 0;
  for (int y = 0; y < Composite::size.height; ++y) {
    for (int x = 0; x < Composite::size.width; ++x) {
      const double depth = Composite::depth(x, y);
      wrong += static_cast<int>(cut.rgba(x, y)[3] != matte.rgba(x, y)[0] ||
                                (depth > 7 && cut.rgba(x, y) != image.rgba(x, y)) ||
                                (depth < -7 && cut.rgba(x, y) != std::array<float, 4>{}));
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("clip-art keeps its hard edge, its thin wire and its place at the image's border") {
  const Size size = GENERATE(Size{150, 140}, Size{1, 1}, Size{64, 1}, Size{1, 64});
  const Shape shape = [](int x, int y) { return disc({20, 10}, 40)(x, y) || x / 2 == 64; };
  const Image expected = rgba_image<std::uint8_t>(size, [&](int x, int y) {
    const auto level = static_cast<float>(shape(x, y));
    return std::array{level, level, level, 1.0F};
  });
  CHECK(largest_difference(alpha_matte(scene(size, shape, 0), mask_of_shape(size, shape)),
                           expected) < 0.02F);
}

TEST_CASE("a sticker keeps its own alpha, whatever colour lies beneath") {
  const Size size{60, 60};
  const auto sticker = [&](float hidden, bool premultiplied) {
    return rgba_image<std::uint16_t>(
        size,
        [=](int x, int y) {
          const float a =
              std::clamp(20 - std::hypot(static_cast<float>(x - 30), static_cast<float>(y - 30)),
                         0.0F, 4.0F) /
              4;
          const float gain = premultiplied ? a : 1;
          return a > 0 ? std::array{0.8F * gain, 0.4F * gain, 0.2F * gain, a}
                       : std::array{hidden, hidden, 0.0F, 0.0F};
        },
        premultiplied ? layout::rgba_premultiplied : layout::rgba);
  };
  const Image clean = sticker(0, false);
  const LabelMap mask = mask_of_shape(size, [&](int x, int y) { return clean.rgba(x, y)[3] > 0; });
  CHECK(largest_difference(cut_out(sticker(1, false), mask), clean) == 0);
  CHECK(largest_difference(cut_out(sticker(0, true), mask), clean) < 0.01F);
}

TEMPLATE_TEST_CASE("deep images give deep mattes", "", std::uint16_t, float) {
  const Image image = Composite::image();
  const float scale = GENERATE(1.0F, 1.0F / 16);
  const Image deep = rgba_image<TestType>(
      Composite::size,
      [&](int x, int y) {
        const auto pixel = image.rgba(x, y);
        return std::array{pixel[2] * scale, pixel[1] * scale, pixel[0] * scale, 0.0F};
      },
      layout::bgrx);
  const LabelMap mask = Composite{}.mask();
  const Image cut = cut_out(deep, mask);
  CHECK(cut.sample_type() == deep.sample_type());
  CHECK(cut.rgba(150, 140) == deep.rgba(150, 140));
  CHECK(largest_difference(alpha_matte(deep, mask), alpha_matte(image, mask)) < 0.02F);
}

TEST_CASE("the matte does not show where its tiles meet") {
  const Image image = Composite::image();
  const LabelMap mask = Composite{1}.mask();
  const Rect part{17, 13, 283, 267};
  const LabelMap shifted(mask.indices().crop(part), mask.ids());
  CHECK(largest_difference(alpha_matte(image, mask).crop(part),
                           alpha_matte(image.crop(part), shifted)) < 0.01F);
}

TEST_CASE("the cut-out has the same bits at every width and thread count") {
  const Image image = rgba_image<float>(
      Composite::size, [source = Composite::image()](int x, int y) { return source.rgba(x, y); });
  const LabelMap mask = Composite{1}.mask();
  const Image first = cut_out(image, mask, {}, every_context().front());
  for (const Context& context : every_context()) {
    CHECK(largest_difference(cut_out(image, mask, {}, context), first) == 0);
  }
}

TEST_CASE("the matte takes the labels asked for, and refuses bad input") {
  const Size size{90, 10};
  const LabelMap labels =
      LabelMap::from_ids(size, [](int x, int) { return static_cast<Label>(x / 30 * 300); });
  const Image image = scene(size, disc({}, 0));
  const auto thirds = [&](const MatteOptions& options) {
    const Image matte = alpha_matte(image, labels, options);
    return std::array{matte.rgba(15, 5)[0], matte.rgba(45, 5)[0], matte.rgba(75, 5)[0]};
  };
  CHECK(thirds({}) == std::array{0.0F, 1.0F, 1.0F});
  CHECK(thirds({.labels = {0, 600}}) == std::array{1.0F, 0.0F, 1.0F});
  CHECK(mentions(error_of([&] { thirds({.band = 40}); }), "40"));
  CHECK(mentions(error_of([&] { cut_out(image, LabelMap({3, 4})); }), "3x4"));
}

}  // namespace
}  // namespace strokecut::test
