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

/// A flat orange object, with the given α, before a ground whose colour drifts.
Image composite_of(Size size, const std::function<double(int, int)>& alpha) {
  return paint(
      size,
      [&](int x, int y) {
        const Rgb ground = {30 + x / 8, 110, 190 - y / 8};
        const auto mixed = [&](int channel) {
          return static_cast<int>(
              std::lround(std::lerp(at(ground, channel), at(orange, channel), alpha(x, y))));
        };
        return Rgb{mixed(0), mixed(1), mixed(2)};
      },
      1);
}

double summed_error(const ImageView& matte, const std::function<double(int, int)>& alpha) {
  double sum = 0;
  for (int y = 0; y < matte.size().height; ++y) {
    for (int x = 0; x < matte.size().width; ++x) {
      sum += std::abs(matte.rgba(x, y)[0] - alpha(x, y));
    }
  }
  return sum;
}

TEST_CASE("the matte halves the hard mask's error and beats every Gaussian feather") {
  const Composite composite{GENERATE(0.0, 1.0)};
  const LabelMap mask = composite.mask();
  const Image matte =
      alpha_matte(Composite::image(), mask, {.band = GENERATE(std::optional<int>(), 3, 7)});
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

TEST_CASE("clip-art keeps a drawn outline whole") {
  const Size size{120, 120};
  const Shape shape = disc({60, 60}, 40);
  const Shape fill = disc({60, 60}, GENERATE(39, 38, 35));
  const Image image = paint(size, [&](int x, int y) {
    return fill(x, y) ? orange : (shape(x, y) ? Rgb{0, 0, 0} : Rgb{255, 255, 255});
  });
  CHECK(summed_error(alpha_matte(image, mask_of_shape(size, shape)), shape) < 1);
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

TEST_CASE("the band widens to hold hair, whether the mask includes it or not") {
  const Size size{300, 300};
  const auto alpha = [](int x, int y) {
    const double beyond = std::hypot(x - 150, y - 150) - 100;
    const double strand = 0.5 + 0.5 * std::sin(90 * std::atan2(y - 150, x - 150));
    return std::clamp(std::clamp(0.5 - beyond, 0.0, 1.0) + strand * (1 - beyond / 12), 0.0, 1.0);
  };
  const Image image = composite_of(size, alpha);
  const LabelMap mask = mask_of_shape(size, disc({150, 150}, GENERATE(101, 110)));
  CHECK(summed_error(alpha_matte(image, mask), alpha) <
        0.35 * summed_error(alpha_matte(image, mask, {.band = 2}), alpha));
}

TEST_CASE("a blurred edge keeps nothing of the background's colour, at any size") {
  const int scale = GENERATE(1, 8);
  const Size size{240 * scale, 240 * scale};
  const Image image = composite_of(size, [&](int x, int y) {
    return 1 / (1 + std::exp((std::hypot(x - 120 * scale, y - 120 * scale) / scale - 90) / 3));
  });
  const Image cut =
      cut_out(image, mask_of_shape(size, disc({120 * scale, 120 * scale}, 90 * scale)));
  float worst = 0;
  for (int x = 0; x < size.width; ++x) {
    const auto pixel = cut.rgba(x, size.height / 2);
    worst = larger(worst, std::abs(255 * pixel[2] - orange[2]) * pixel[3]);
  }
  CHECK(worst < 15);
}

TEST_CASE("a stripe of the background's colour behind a hard edge stays opaque") {
  const Size size{300, 300};
  const Shape sign = disc({150, 150}, 120);
  const Shape painted = [&](int x, int y) {
    return sign(x, y) && (!disc({150, 150}, 115)(x, y) || disc({150, 150}, 109)(x, y));
  };
  const Image matte = alpha_matte(scene(size, painted, 3), mask_of_shape(size, sign));
  CHECK(summed_error(matte, sign) < 100);  // The stripe has 4,200 pixels.
}

TEST_CASE("all of a trimap's band is solved, across tiles, and its marks are kept") {
  const Size size{260, 130};
  const auto alpha = [](int x, int y) {
    const double veil = 0.5 + 0.4 * std::sin(0.3 * x + 0.2 * y);
    return x < 70 ? 1 : (x < 200 ? veil : 0);
  };
  const Image image = composite_of(size, alpha);
  const LabelMap mask = mask_of_shape(size, [](int x, int) { return x < 120; });
  Seeds seeds(size);
  seeds.add(spans_of(Rect{0, 0, 60, 130}, foreground));
  seeds.add(spans_of(Rect{210, 0, 50, 130}, background));
  CHECK(summed_error(alpha_matte(image, mask, {.seeds = seeds}), alpha) < 0.05 * 150 * 130);

  seeds.add_click(background, {100, 40});
  seeds.add_click(foreground, {150, 40});
  const Image marked = alpha_matte(image, mask, {.seeds = seeds});
  CHECK(marked.rgba(100, 40)[0] == 0);
  CHECK(marked.rgba(150, 40)[0] == 1);
}

TEST_CASE("strokes are not taken for a trimap") {
  const LabelMap mask = Composite{}.mask();
  Seeds seeds(Composite::size);
  seeds.add_stroke(foreground, {{130, 140}, {170, 140}}, 5);
  seeds.add_stroke(background, {{5, 5}, {5, 270}}, 5);
  CHECK(largest_difference(alpha_matte(Composite::image(), mask, {.seeds = seeds}),
                           alpha_matte(Composite::image(), mask)) == 0);
}

TEST_CASE("any mask on any colours gives a matte from 0 to 1") {
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const Size size{1 + random.below(130), 1 + random.below(trial % 2 == 0 ? 130 : 4)};
    const float brightest = trial % 3 == 0 ? 1e30F : 1;
    const Image image = rgba_image<float>(size, [&](int, int) {
      const float level = random.uniform() * (random.below(500) == 0 ? brightest : 1);
      return std::array{level, random.uniform(), level, random.below(20) == 0 ? 0.0F : 1.0F};
    });
    const Shape blot =
        disc({random.below(size.width), random.below(size.height)}, random.below(90));
    const Image cut = cut_out(image, mask_of_shape(size, [&](int x, int y) {
                                return blot(x, y) != (trial % 4 == 0 && random.below(9) == 0);
                              }));
    check_finite(cut);
    const float* samples = cut.row<float>(0);
    int outside = 0;
    for (int i = 3; i < 4 * size.area(); i += 4) {
      outside += static_cast<int>(samples[i] < 0 || samples[i] > 1);
    }
    REQUIRE(outside == 0);
  }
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
  CHECK(mentions(error_of([&] { thirds({.seeds = Seeds({5, 6})}); }), "5x6"));
}

}  // namespace
}  // namespace strokecut::test
