// The matte against Gaussian feathers, on composites whose true α is known.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "benchmark/commands.hpp"
#include "strokecut/io.hpp"
#include "strokecut/output/matte.hpp"

namespace strokecut::benchmark {
namespace {

/// A flower of one photo on another. Round the flower, its edge's blur goes from σ = 0.4 to 2
/// pixels, and the mask strays by up to a pixel, as a segmenter's does.
struct Composite {
  Size size;
  Plane<float> alpha{size};
  BytePlane mask{size};
  std::vector<Point> band = {};  ///< Within 5 pixels of the edge.
  Buffer<std::uint8_t> samples{size.area() * 3};

  void paint(const Image& object, const Image& ground) {
    const double radius = 0.35 * smaller(size.width, size.height);
    for (int i = 0; i < size.area(); ++i) {
      const Point p{i % size.width, i / size.width};
      const Point from_centre = p - Point{size.width / 2, size.height / 2};
      const double angle = std::atan2(from_centre.y, from_centre.x);
      const double depth =
          radius * (1 + 0.14 * std::sin(5 * angle)) - std::hypot(from_centre.x, from_centre.y);
      const double sigma = 1.2 + 0.8 * std::sin(2 * angle);
      alpha(p) = static_cast<float>(std::erfc(-depth / (sigma * std::sqrt(2.0))) / 2);
      mask(p) = depth > std::sin(0.11 * p.x + 0.07 * p.y) ? 1 : 0;
      if (std::abs(depth) < 5) {
        band.push_back(p);
      }
      const auto front = object.rgba(p.x, p.y);
      const auto back = ground.rgba(p.x, p.y);
      for (int channel = 0; channel < 3; ++channel) {
        samples[3 * i + channel] = static_cast<std::uint8_t>(
            std::lround(255 * std::lerp(at(back, channel), at(front, channel), alpha(p))));
      }
    }
  }

  [[nodiscard]] double error_of(const std::function<double(Point)>& alpha_at) const {
    double sum = 0;
    for (const Point p : band) {
      sum += std::abs(alpha_at(p) - alpha(p));
    }
    return sum / count_of(band);
  }
};

cv::Mat_<float> feathered(BytePlane mask, double sigma) {
  cv::Mat_<float> soft;
  cv::Mat(mask.height(), mask.width(), CV_8U, mask.data()).convertTo(soft, CV_32F);
  cv::GaussianBlur(soft, soft, {}, sigma);
  return soft;
}

}  // namespace

void compare_mattes(const Settings& settings) {
  const std::filesystem::directory_iterator folder(settings.input);
  std::vector<std::filesystem::path> photos(begin(folder), end(folder));
  std::sort(photos.begin(), photos.end());
  require(photos.size() >= 2, "a composite needs two photos");

  constexpr std::array sigmas = {0.7, 1.0, 1.4, 2.0};
  double hard = 0;
  double matte = 0;
  std::array<double, sigmas.size()> feathers = {};
  for (std::size_t i = 0; i + 1 < photos.size(); i += 2) {
    const Image object = load_image(photos[i]);
    const Image ground = load_image(photos[i + 1]);
    Composite composite{intersection(Rect::of(object.size()), Rect::of(ground.size())).size()};
    composite.paint(object, ground);
    const Image soft = alpha_matte(ImageView(composite.samples.data(), composite.size, layout::rgb),
                                   LabelMap(composite.mask, {background, foreground}));
    hard += composite.error_of([&](Point p) { return composite.mask(p); });
    matte += composite.error_of([&](Point p) { return soft.rgba(p.x, p.y)[0]; });
    for (std::size_t k = 0; k < sigmas.size(); ++k) {
      const cv::Mat_<float> feather = feathered(composite.mask, sigmas[k]);
      feathers[k] += composite.error_of([&](Point p) { return feather(p.y, p.x); });
    }
  }
  std::printf(
      "%zu composites; error over the hard mask's: matte %.2f, best Gaussian feather %.2f\n",
      photos.size() / 2, matte / hard, *std::min_element(feathers.begin(), feathers.end()) / hard);
}

}  // namespace strokecut::benchmark
