// Measures the outputs: their cost on one photo, or the matte's error on composites of several.

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <iomanip>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "common/annotations.hpp"
#include "common/methods.hpp"
#include "strokecut/io.hpp"
#include "strokecut/output/matte.hpp"
#include "strokecut/output/probability_image.hpp"

namespace strokecut::app {
namespace {

/// The least processor time of three runs.
double milliseconds_of(const std::function<void()>& job) {
  double least = 1e30;
  for (int run = 0; run < 3; ++run) {
    const std::clock_t start = std::clock();
    job();
    least = smaller(least, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

void report_costs(const char* path) {
  const Image image = load_image(path);
  const Size size = image.size();
  Seeds seeds(size);
  const Rect box{size.width / 10, size.height / 10, size.width * 8 / 10, size.height * 8 / 10};
  seeds.set_region(box);
  // Whatever the photo shows, a cross makes the object large and its outline long.
  seeds.add_stroke(foreground, {box.corner(), {box.right(), box.bottom()}}, box.height / 20.0);
  seeds.add_stroke(foreground, {{box.x, box.bottom()}, {box.right(), box.y}}, box.height / 20.0);
  const Result result = make_segmenter({}, image).run(seeds);
  const LabelMap& labels = result.labels;

  const double decoding = milliseconds_of([&] { load_image(path); });
  std::cout << to_string(size) << ", decoded in " << decoding << " ms\n";
  const auto report = [&](const char* name, const std::function<void()>& job) {
    std::cout << name << ": " << milliseconds_of(job) / decoding << " of that\n";
  };
  report("probability", [&] { probability_image(result); });
  report("alpha", [&] { alpha_matte(image, labels); });
  report("cutout", [&] { cut_out(image, labels); });
  report("overlay", [&] { overlay(image, labels); });
  report("coco", [&] { coco_document(labels, path).dump(); });
  report("labelme", [&] { labelme_document(labels, path).dump(); });
}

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

  [[nodiscard]] double feathered(Point p, double sigma) const {
    double covered = 0;
    double total = 0;
    for (int i = 0; i < 13 * 13; ++i) {
      const Point step{i % 13 - 6, i / 13 - 6};
      const double weight = std::exp(-(square(step.x) + square(step.y)) / (2 * square(sigma)));
      covered += Rect::of(size).contains(p + step) ? weight * mask(p + step) : 0;
      total += weight;
    }
    return covered / total;
  }
};

void report_matte_error(std::span<char*> paths) {
  const std::vector<double> sigmas = {0.7, 1.0, 1.4, 2.0};
  double hard = 0;
  double matte = 0;
  std::vector<double> feathers(sigmas.size());
  for (std::size_t i = 0; i + 1 < paths.size(); i += 2) {
    const Image object = load_image(paths[i]);
    const Image ground = load_image(paths[i + 1]);
    Composite composite{intersection(Rect::of(object.size()), Rect::of(ground.size())).size()};
    composite.paint(object, ground);
    const Image soft = alpha_matte(ImageView(composite.samples.data(), composite.size, layout::rgb),
                                   LabelMap(composite.mask, {background, foreground}));
    hard += composite.error_of([&](Point p) { return composite.mask(p); });
    matte += composite.error_of([&](Point p) { return soft.rgba(p.x, p.y)[0]; });
    for (std::size_t k = 0; k < sigmas.size(); ++k) {
      feathers[k] += composite.error_of([&](Point p) { return composite.feathered(p, sigmas[k]); });
    }
  }
  std::cout << paths.size() / 2 << " composites; error as a share of the hard mask's: matte "
            << matte / hard << ", best Gaussian feather "
            << *std::min_element(feathers.begin(), feathers.end()) / hard << '\n';
}

}  // namespace
}  // namespace strokecut::app

int main(int argc, char** argv) try {
  const std::string mode = argc > 1 ? argv[1] : "";
  std::cout << std::fixed << std::setprecision(2);
  if (mode == "cost" && argc == 3) {
    strokecut::app::report_costs(argv[2]);
  } else if (mode == "matte" && argc > 3) {
    strokecut::app::report_matte_error({argv + 2, argv + argc});
  } else {
    std::cerr << "usage: strokecut-output-benchmark cost PHOTO | matte OBJECT GROUND...\n";
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "strokecut-output-benchmark: " << error.what() << '\n';
  return 1;
}
