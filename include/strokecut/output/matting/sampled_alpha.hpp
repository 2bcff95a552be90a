#pragma once

// What a pixel's own colour says about its α.
//
// A pixel I is a sample F of the object, or a sample B of the background, or αF + (1 − α)B for a
// pair of them, or none of these. Each explanation is weighed by how close it comes to I, and by
// how well its α agrees with the mask. The mean of α over them all is the estimate, and its
// variance tells how far to trust it. The constants were chosen on composites.

#include <array>
#include <span>

#include "strokecut/output/matting/colour_samples.hpp"
#include "strokecut/runtime/colour_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

struct AlphaEstimate {
  float mean = 0;
  float variance = 0;
};

/// The explanations that one block's samples offer. Each side must have a sample.
template <int N>
class Explanations {
  using Floats = simd::Floats<N>;

 public:
  STROKECUT_INLINE explicit Explanations(const SamplePair& samples)
      : samples_(samples),
        object_prior_(1 / samples.object.weight_of_first(ColourSamples::most)),
        ground_prior_(0.5F / samples.ground.weight_of_first(ColourSamples::most)) {
    constexpr float thickness = 0.05F;
    constexpr float colour_variance = 9e-4F;
    const float prior = 1.3F / (samples.object.weight_of_first(simd::pack_size) *
                                samples.ground.weight_of_first(fan_count));
    const ColourPack<N> ends = load(samples.object, 0);
    for (int j = 0; j < fan_count; ++j) {
      const Colour from = samples.ground[j];
      Fan& fan = at(fans_, j);
      fan.from = from;
      fan.step = {ends.first - from[0], ends.second - from[1], ends.third - from[2]};
      fan.squared_length = ends.squared_distance(from) + 1e-8F;
      fan.per_squared_length = 1.0F / fan.squared_length;
      // A longer line spreads its pair's probability over more colours, and pins α down better.
      fan.prior = Floats::load(samples.object.weights.data()) *
                  (at(samples.ground.weights, j) * prior * thickness) /
                  (simd::sqrt(fan.squared_length) + thickness);
      fan.variance = colour_variance / (fan.squared_length + 12 * colour_variance);
    }
  }

  /// `side` is the mask's 0 or 1, and `guess` the feathered mask.
  [[nodiscard]] STROKECUT_INLINE AlphaEstimate of(const Colour& colour, float side,
                                                  float guess) const {
    constexpr float firmness = 27;  // So many times less likely is an α that is 1 from the guess.
    constexpr float mix_noise = 3e-4F;
    Floats weights;
    Floats alphas;
    Floats squares;
    for (const Fan& fan : fans_) {
      const Colour d = {colour[0] - fan.from[0], colour[1] - fan.from[1], colour[2] - fan.from[2]};
      const Floats along = fan.step.first * d[0] + fan.step.second * d[1] + fan.step.third * d[2];
      const Floats alpha = simd::clamp(along * fan.per_squared_length, 0, 1);
      const Floats miss = (squared_distance(d, {}) + mix_noise) -
                          alpha * (along * 2.0F - alpha * fan.squared_length);
      const Floats weight = fan.prior / (penalty(miss) * (square(alpha - guess) * firmness + 1.0F));
      weights += weight;
      alphas += weight * alpha;
      squares += weight * (square(alpha) + fan.variance);
    }
    const float object =
        density(samples_.object, colour) * object_prior_ / (square(1 - guess) * firmness + 1);
    const float ground =
        density(samples_.ground, colour) * ground_prior_ / (square(guess) * firmness + 1);
    // A colour that no sample explains, such as a drawn outline's, stays on the mask's side.
    constexpr float stranger = 30;
    constexpr float stranger_variance = 0.3F;
    const float total = weights.sum() + object + ground + stranger;
    const float mean = (alphas.sum() + object + stranger * side) / total;
    const float mean_square =
        (squares.sum() + object + stranger * (side + stranger_variance)) / total;
    return {mean, larger(mean_square - square(mean), 0.0F)};
  }

 private:
  /// The lines from one colour of the background to each of the object's nearest sixteen.
  struct Fan {
    ColourPack<N> step;
    Floats squared_length, per_squared_length, prior, variance;
    Colour from = {};
  };
  static constexpr int fan_count = 4;

  STROKECUT_INLINE static ColourPack<N> load(const ColourSamples& side, int first) {
    return {Floats::load(&at(side.channels[0], first)), Floats::load(&at(side.channels[1], first)),
            Floats::load(&at(side.channels[2], first))};
  }

  /// One over the likelihood of missing a colour by this squared distance. It is a power, not a
  /// Gaussian, so that one setting serves for flat colours and for texture.
  STROKECUT_INLINE static Floats penalty(const Floats& miss) {
    return square(miss) * (miss * 120.0F + 1.0F);
  }

  STROKECUT_INLINE static float density(const ColourSamples& side, const Colour& colour) {
    constexpr float noise = 1e-4F;
    Floats sum;
    for (int i = 0; i < side.count; i += simd::pack_size) {
      sum += Floats::load(&at(side.weights, i)) /
             penalty(load(side, i).squared_distance(colour) + noise);
    }
    return sum.sum();
  }

  const SamplePair& samples_;
  float object_prior_;
  float ground_prior_;
  std::array<Fan, fan_count> fans_;
};

/// At the tile's `pixels`, replaces the mask by an estimate of α, and sets its variance.
inline void estimate_alpha(const SamplePair& samples, std::span<const int> pixels, MatteTile& tile,
                           simd::Lanes lanes) {
  simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
    const Explanations<N> explanations(samples);
    for (const int i : pixels) {
      const AlphaEstimate estimate = explanations.of(tile.colours[i], tile.alpha[i], tile.guess[i]);
      tile.alpha[i] = estimate.mean;
      tile.variance[i] = estimate.variance;
    }
  });
}

}  // namespace strokecut::detail
