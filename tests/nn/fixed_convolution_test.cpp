#include "strokecut/nn/fixed_convolution.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "strokecut/nn/fixed_residual.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::fixed {

namespace nn = detail::nn;

nn::FixedMap random_map(Size size, int channels, int least, Random& random) {
  const auto most = static_cast<int>(nn::fixed_limit);
  nn::FixedMap map(size, channels);
  for (int y = 0; y < size.height; ++y) {
    std::generate_n(map(0, y), size.width * channels, [&] {
      return static_cast<std::int16_t>(least + random.below(most - least + 1));
    });
  }
  return map;
}

struct Layer {
  int side, inputs, outputs, stride;
  nn::Epilogue epilogue;
  std::vector<std::int8_t> levels = {};
  std::vector<float> scale = {}, bias = {};

  void draw(Random& random) {
    std::generate_n(std::back_inserter(levels), side * side * inputs * outputs,
                    [&] { return static_cast<std::int8_t>(random.below(255) - 127); });
    std::generate_n(std::back_inserter(scale), outputs, [&] { return random.uniform() / 500; });
    std::generate_n(std::back_inserter(bias), outputs, [&] { return random.uniform() - 0.5F; });
  }

  /// One stored output, straight from the definition.
  [[nodiscard]] double output(const nn::FixedMap& in, Point pixel, int channel) const {
    double sum = 0;
    for (int tap = 0; tap < side * side; ++tap) {
      const Point from{pixel.x * stride + tap % side - side / 2,
                       pixel.y * stride + tap / side - side / 2};
      for (int c = 0; c < inputs && Rect::of(in.size()).contains(from); ++c) {
        sum += in(from.x, from.y)[c] * at(levels, (tap * inputs + c) * outputs + channel);
      }
    }
    sum = sum * at(scale, channel) + at(bias, channel) * nn::fixed_one;
    sum += nn::adds(epilogue) ? in(pixel.x, pixel.y)[channel] : 0;
    return std::clamp<double>(sum, nn::rectifies(epilogue) ? 0 : -nn::fixed_limit, nn::fixed_limit);
  }

  [[nodiscard]] nn::Shape shape() const { return {side, side, inputs, outputs}; }
  [[nodiscard]] nn::Tensors tensors() const {
    return {{"c.weight", {shape(), {}, levels}},
            {"c.scale", {{outputs}, scale}},
            {"c.bias", {{outputs}, bias}}};
  }

  void check(const nn::FixedMap& in, const nn::FixedMap& out) const {
    const int width = out.size().width;
    REQUIRE(width == divide_up(in.size().width, stride));
    double worst = 0;
    for (int i = 0; i < out.size().area() * outputs; ++i) {
      const int c = i % outputs;
      const Point pixel{i / outputs % width, i / outputs / width};
      worst = larger(worst, std::abs(out(pixel.x, pixel.y)[c] - output(in, pixel, c)));
    }
    CHECK(worst < 0.51);
    CHECK(*out(width, 0) == 0);  // The next layer's padding.
  }
};

TEST_CASE("A fixed-point convolution is its definition, rounded, at every width") {
  using enum nn::Epilogue;
  Random random(5);
  for (Layer layer :
       {Layer{3, 24, 32, 2, relu}, Layer{1, 64, 7, 1, store}, Layer{3, 96, 40, 1, store}}) {
    layer.draw(random);
    const nn::FixedConvolution convolve(layer.tensors(), "c", layer.shape(), layer.stride);
    for (const Size size : {Size{1, 1}, Size{13, 3}}) {
      const nn::FixedMap in = random_map(size, layer.inputs, -16'383, random);
      for (const Context& context : every_context()) {
        layer.check(in, convolve(in, layer.epilogue, context.lanes));
      }
    }
  }
}

TEST_CASE("Winograd's method gives a residual layer's definition, up to the largest activations") {
  Random random(6);
  for (const int channels : {32, 96}) {
    Layer layer{3, channels, channels, 1, nn::Epilogue::add_relu};
    layer.draw(random);
    const nn::FixedResidual residual(layer.tensors(), "c", channels);
    for (const auto& [size, least] : {std::pair{Size{2, 2}, 16'383}, std::pair{Size{10, 4}, 0}}) {
      const nn::FixedMap in = random_map(size, channels, least, random);
      for (const Context& context : every_context()) {
        layer.check(in, residual(in, context.lanes));
      }
    }
  }
}

}  // namespace strokecut::test::fixed
