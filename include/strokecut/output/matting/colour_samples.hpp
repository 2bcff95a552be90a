#pragma once

// The colours that a pixel of the band may be a mix of.

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "strokecut/output/matting/tile.hpp"
#include "strokecut/output/matting/trimap.hpp"

namespace strokecut::detail {

/// Known colours of one side. The nearest come first and weigh most; unused entries weigh nothing.
struct ColourSamples {
  static constexpr int most = 64;
  static constexpr int nearby = 16;

  std::array<std::array<float, most>, 3> channels = {};
  std::array<float, most> weights = {};
  int count = 0;

  [[nodiscard]] Colour operator[](int i) const {
    return {at(channels[0], i), at(channels[1], i), at(channels[2], i)};
  }

  [[nodiscard]] float weight_of_first(int length) const {
    return std::accumulate(weights.begin(), weights.begin() + length, 0.0F);
  }

  /// There must be a sample.
  [[nodiscard]] Colour nearby_mean() const {
    const auto mean = [&](const std::array<float, most>& levels) {
      return std::inner_product(levels.begin(), levels.begin() + nearby, weights.begin(), 0.0F) /
             weight_of_first(nearby);
    };
    return {mean(channels[0]), mean(channels[1]), mean(channels[2])};
  }

  [[nodiscard]] float nearby_variance() const {
    const Colour mean = nearby_mean();
    float sum = 0;
    for (int i = 0; i < nearby; ++i) {
      sum += at(weights, i) * squared_distance((*this)[i], mean);
    }
    return sum / weight_of_first(nearby);
  }

  void add(const Colour& colour) {
    for (int channel = 0; channel < 3; ++channel) {
      at(at(channels, channel), count) = at(colour, channel);
    }
    at(weights, count) = count == 0 ? 1 : 0.98F * at(weights, count - 1);
    ++count;
  }
};

struct SamplePair {
  ColourSamples object, ground;
};

/// Takes samples along a logarithmic spiral. Its probes thin out with the square of the distance,
/// so a band of any width gets the same share of near and of far colours, for the same work.
class ColourSampler {
 public:
  /// The arguments must outlive this.
  ColourSampler(const MattePicture& picture, const Trimap& trimap)
      : picture_(picture), trimap_(trimap) {
    constexpr double growth = 1.0125;
    constexpr double golden_angle = 2 * std::numbers::pi / square(std::numbers::phi);
    const double farthest = larger(trimap.size().width, trimap.size().height);
    double radius = 4;
    while (radius < farthest) {
      const double angle = golden_angle * count_of(probes_);
      probes_.push_back({static_cast<int>(std::floor(radius * std::cos(angle))),
                         static_cast<int>(std::floor(radius * std::sin(angle)))});
      radius *= growth;
    }
  }

  [[nodiscard]] SamplePair samples_round(Point centre) const {
    const Rect all = Rect::of(trimap_.size());
    SamplePair samples;
    for (const Point probe : probes_) {
      const Point p = centre + probe;
      if (!all.contains(p)) {
        continue;
      }
      const std::uint8_t value = trimap_(p);
      ColourSamples& side = Trimap::leans_to_object(value) ? samples.object : samples.ground;
      if (Trimap::in_band(value) || side.count == ColourSamples::most) {
        continue;
      }
      if (const auto colour = picture_.colour_at(p)) {
        side.add(*colour);
      }
      if (samples.object.count + samples.ground.count == 2 * ColourSamples::most) {
        break;
      }
    }
    return samples;
  }

 private:
  const MattePicture& picture_;
  const Trimap& trimap_;
  std::vector<Point> probes_;
};

}  // namespace strokecut::detail
