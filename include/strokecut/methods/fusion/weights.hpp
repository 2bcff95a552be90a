#pragma once

#include <algorithm>
#include <array>
#include <istream>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/compiled.hpp"
#include "strokecut/core/error.hpp"
#include "strokecut/core/numeric.hpp"

namespace strokecut::fitted {

/// A dense layer: a row of `outputs` numbers for each input, then a row of biases.
struct Layer {
  int inputs = 0;
  int outputs = 0;
  int offset = 0;  ///< Of its first number among all the weights.

  [[nodiscard]] constexpr int end() const { return offset + (inputs + 1) * outputs; }
  [[nodiscard]] constexpr Layer then(int next_inputs, int next_outputs) const {
    return {next_inputs, next_outputs, end()};
  }
};

/// The model's layers, in the order of their weights. examples/train/model.py mirrors them.
namespace layer {

inline constexpr int rounds = 4;
inline constexpr Layer texture_half = {4 * 4 * 3, 16, 0};
inline constexpr Layer texture_quarter = texture_half.then(3 * 3 * 16, 16);
inline constexpr Layer texture_eighth = texture_quarter.then(3 * 3 * 16, 16);
inline constexpr Layer texture_surround = texture_eighth.then(3 * 3 * 16, 16);
inline constexpr Layer look_cues = texture_surround.then(20, 32);
inline constexpr Layer look_texture = look_cues.then(48, 32);
inline constexpr Layer trait_colour = look_texture.then(3, 16);
inline constexpr Layer trait_look = trait_colour.then(32, 16);
inline constexpr Layer edge_cues = trait_look.then(24, 32);
inline constexpr Layer edge_traits = edge_cues.then(16, 32);
inline constexpr Layer edge_out = edge_traits.then(32, 16);
inline constexpr Layer node_look = edge_out.then(32, 48);
inline constexpr Layer node_prompt = node_look.then(30, 48);
inline constexpr Layer node_out = node_prompt.then(48, 32);

struct Round {
  Layer message, mix, update;
};

constexpr Round round(int index) {
  const Layer message = (index == 0 ? node_out : round(index - 1).update).then(32, 48);
  const Layer mix = message.then(80, 32);
  return {message, mix, mix.then(32, 32)};
}

inline constexpr Layer head_hidden = round(rounds - 1).update.then(32, 16);
inline constexpr Layer head_out = head_hidden.then(16, 1);
inline constexpr Layer pixel_first = head_out.then(16, 24);
inline constexpr Layer pixel_second = pixel_first.then(24, 8);
inline constexpr Layer pixel_out = pixel_second.then(8, 1);

}  // namespace layer

/// The numbers of Fusion's model: the built-in ones, or a user's own from examples/train. Copies
/// share them.
class Weights {
 public:
  static constexpr int count = layer::pixel_out.end();

  Weights() = default;

  explicit Weights(std::vector<float> numbers) {
    if (count_of(numbers) != count) {
      throw Error("Fusion needs " + std::to_string(count) + " weights, not " +
                  std::to_string(numbers.size()));
    }
    require(std::all_of(numbers.begin(), numbers.end(), is_finite),
            "Fusion's weights hold NaN or infinity");
    own_ = std::make_shared<const std::vector<float>>(std::move(numbers));
  }

  /// From the text that the trainer writes: "strokecut-fusion 1", then the numbers.
  static Weights read(std::istream& text) {
    text.imbue(std::locale::classic());
    std::string name;
    int version = 0;
    text >> name >> version;
    require(name == "strokecut-fusion" && version == 1,
            "the weights do not begin with \"strokecut-fusion 1\"");
    std::vector<float> numbers;
    for (float number = 0; count_of(numbers) <= count && text >> number;) {
      numbers.push_back(number);
    }
    return Weights(std::move(numbers));
  }

  [[nodiscard]] const float* matrix(Layer layer) const {
    return (own_ ? own_->data() : built_in()) + layer.offset;
  }
  [[nodiscard]] const float* biases(Layer layer) const {
    return matrix(layer) + layer.inputs * layer.outputs;
  }

 private:
  static const float* built_in();

  std::shared_ptr<const std::vector<float>> own_;
};

}  // namespace strokecut::fitted

#if !defined(STROKECUT_COMPILED)
#include "strokecut/methods/fusion/weights.cpp"
#endif
