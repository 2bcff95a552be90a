#include <cmath>
#include <vector>

#include "strokecut/core/random.hpp"
#include "strokecut/nn/convolution.hpp"
#include "strokecut/nn/softmax.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

namespace nn = detail::nn;

std::vector<float> random_numbers(int count, Random& random) {
  std::vector<float> numbers(static_cast<std::size_t>(count));
  std::generate(numbers.begin(), numbers.end(), [&] { return 2 * random.uniform() - 1; });
  return numbers;
}

/// One output channel at one pixel, without the bias, straight from the definition.
double patch_sum(const nn::Convolution& layer, const std::vector<float>& weights,
                 const nn::FeatureMap& input, Point pixel, int output) {
  double sum = 0;
  for (int tap = 0; tap < square(layer.side); ++tap) {
    const Point from{pixel.x * layer.stride - layer.padding + tap / layer.side,
                     pixel.y * layer.stride - layer.padding + tap % layer.side};
    for (int c = 0; c < layer.channels && Rect::of(input.size).contains(from); ++c) {
      sum += input.row(from.y)[from.x][c] *
             at(weights, (tap * layer.channels + c) * layer.kernel.outputs + output);
    }
  }
  return sum;
}

TEST_CASE("A convolution of any shape gives the sums that define it") {
  Random random(GENERATE(range(1U, 41U)));
  const int side = 1 + random.below(5);
  const int channels = 1 + random.below(20);
  const int outputs = 1 + random.below(40);
  const nn::Shape shape{side, side, channels, outputs};
  const auto weights = random_numbers(nn::element_count(shape), random);
  const auto biases = random_numbers(outputs, random);
  const nn::Tensors tensors{{"c.weight", {shape, weights}}, {"c.bias", {{outputs}, biases}}};
  const int stride = 1 + random.below(side);
  const nn::Convolution layer(tensors, "c", shape, stride, random.below(side));
  nn::FeatureMap input{{side + random.below(20), side + random.below(9)}, channels};
  std::generate_n(input.pixels[0], input.pixels.rows() * input.pixels.columns(),
                  [&] { return random.uniform(); });

  for (const Context& context : every_context()) {
    const nn::FeatureMap out = nn::convolve(layer, input, nn::Epilogue::relu, context.lanes);
    REQUIRE(out.size.width == divide_up(input.size.width + 2 * layer.padding - side + 1, stride));
    double worst = 0;
    for (int i = 0; i < out.size.area(); ++i) {
      const Point pixel{i % out.size.width, i / out.size.width};
      for (int c = 0; c < outputs; ++c) {
        const double sum = at(biases, c) + patch_sum(layer, weights, input, pixel, c);
        worst = larger(worst, std::abs(out.row(pixel.y)[pixel.x][c] - larger(sum, 0.0)));
      }
    }
    CHECK(worst < 1e-4);
  }
}

TEST_CASE("A layer names the tensor that is missing or has another shape") {
  const std::vector<float> six(6);
  const nn::Tensors tensors{{"head.weight", {{2, 3}, six}}};
  const auto error_for = [&](const nn::Shape& shape) {
    return error_of([&] { return nn::Dense(tensors, "head", shape); });
  };
  CHECK(mentions(error_for({3, 2}), "head.weight of shape 3x2"));
  CHECK(mentions(error_for({2, 3}), "head.bias of shape 3"));
}

TEST_CASE("The softmax is that of each lane or of all, even for scores that would overflow") {
  Random random(3);
  const std::vector<float> scores = random_numbers(3 * simd::pack_size, random);
  std::vector<float> per_lane = scores;
  std::for_each(per_lane.begin(), per_lane.end(), [](float& score) { score += 200; });
  std::vector<float> over_all = per_lane;
  simd::dispatch(simd::widest_lanes(), [&]<int N>() STROKECUT_KERNEL {
    nn::softmax<N, nn::Softmax::per_lane>(3, [&](int i) { return &at(per_lane, 16 * i); });
    nn::softmax<N, nn::Softmax::over_all_lanes>(
        3, [&](int i) { return &at(over_all, 16 * i); }, 5);
  });
  const auto sum_from = [&](int first, int step) {
    double sum = 0;
    for (int i = first; i < count_of(scores); i += step) {
      sum += std::exp(at(scores, i));
    }
    return sum;
  };
  for (int i = 0; i < count_of(scores); ++i) {
    CHECK_THAT(at(per_lane, i), WithinAbs(std::exp(at(scores, i)) / sum_from(i % 16, 16), 1e-4));
    CHECK_THAT(at(over_all, i), WithinAbs(5 * std::exp(at(scores, i)) / sum_from(0, 1), 1e-4));
  }
}

}  // namespace
}  // namespace strokecut::test
