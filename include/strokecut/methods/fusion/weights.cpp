#include "strokecut/methods/fusion/weights.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "strokecut/methods/fusion/default_weights.hpp"
#include "strokecut/methods/fusion/model.hpp"

namespace strokecut::detail::fusion {

/// Names the numbers of a "strokecut-fusion 1" file, which has each layer's weights and then its
/// biases, in this order. Users have stored such files, so this list must never change.
inline nn::Tensors version_1_tensors(std::span<const float> numbers) {
  nn::Tensors tensors;
  const auto take = [&](const std::string& name, const nn::Shape& shape) {
    const auto count = static_cast<std::size_t>(nn::element_count(shape));
    tensors[name] = {shape, numbers.first(count)};
    numbers = numbers.subspan(count);
  };
  const auto layer = [&](const std::string& name, const nn::Shape& shape) {
    take(name + ".weight", shape);
    take(name + ".bias", {shape.back()});
  };
  layer("texture_half", {4, 4, 3, 16});
  for (const char* name : {"texture_quarter", "texture_eighth", "texture_surround"}) {
    layer(name, {3, 3, 16, 16});
  }
  layer("encode_features", {20, 32});
  layer("encode_texture", {48, 32});
  layer("embed_colour", {3, 16});
  layer("embed_hidden", {32, 16});
  layer("edge_features", {24, 32});
  layer("edge_embedding", {16, 32});
  layer("edge_out", {32, 16});
  layer("node_image", {32, 48});
  layer("node_prompt", {30, 48});
  layer("node_out", {48, 32});
  for (const std::string round : {"rounds.0", "rounds.1", "rounds.2", "rounds.3"}) {
    layer(round + ".message", {32, 48});
    layer(round + ".mix", {80, 32});
    layer(round + ".update", {32, 32});
  }
  layer("head_hidden", {32, 16});
  layer("head_out", {16, 1});
  layer("pixel_first", {16, 24});
  layer("pixel_second", {24, 8});
  layer("pixel_out", {8, 1});
  return tensors;
}

}  // namespace strokecut::detail::fusion

namespace strokecut::fitted {

struct Weights::Own {
  std::vector<float> numbers;
  detail::fusion::Model model{detail::fusion::version_1_tensors(numbers)};

  explicit Own(std::vector<float> given) : numbers(std::move(given)) {}
};

STROKECUT_DEFINE Weights::Weights(std::vector<float> numbers) {
  if (count_of(numbers) != count) {
    throw Error("Fusion needs " + std::to_string(count) + " weights, not " +
                std::to_string(numbers.size()));
  }
  require(std::all_of(numbers.begin(), numbers.end(), is_finite),
          "Fusion's weights hold NaN or infinity");
  own_ = std::make_shared<const Own>(std::move(numbers));
}

STROKECUT_DEFINE Weights Weights::read(std::istream& text) {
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

STROKECUT_DEFINE std::span<const float> Weights::numbers() const {
  static_assert(detail::fusion::default_weights.size() == count);
  return own_ ? std::span<const float>(own_->numbers) : detail::fusion::default_weights;
}

STROKECUT_DEFINE const detail::fusion::Model& Weights::model() const {
  if (own_) {
    return own_->model;
  }
  static const detail::fusion::Model built_in{detail::fusion::version_1_tensors(numbers())};
  return built_in;
}

}  // namespace strokecut::fitted
