#pragma once

// The order of the numbers in a "strokecut-fusion" file. Users have stored such files, so a
// version's list must never change.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "strokecut/nn/tensors.hpp"

namespace strokecut::detail::fusion {

struct StoredLayer {
  std::string_view name;
  std::array<int, 4> lengths;  ///< Of the weights' axes, and then zeros. The last is the outputs.
  int new_inputs = 0;          ///< Version 1 lacks this many inputs at the front.

  [[nodiscard]] nn::Shape shape() const {
    nn::Shape all(lengths.begin(), lengths.end());
    std::erase(all, 0);
    return all;
  }
};

/// Each has its weights and then its biases. Version 1 has only these.
inline constexpr auto graph_layers = std::to_array<StoredLayer>({
    {"texture_half", {4, 4, 3, 16}},
    {"texture_quarter", {3, 3, 16, 16}},
    {"texture_eighth", {3, 3, 16, 16}},
    {"texture_surround", {3, 3, 16, 16}},
    {"encode_features", {20, 32}},
    {"encode_texture", {48, 32}},
    {"embed_colour", {3, 16}},
    {"embed_hidden", {32, 16}},
    {"edge_features", {24, 32}},
    {"edge_embedding", {16, 32}},
    {"edge_out", {32, 16}},
    {"node_image", {32, 48}},
    {"node_prompt", {37, 48}, 7},
    {"node_out", {48, 32}},
    {"rounds.0.message", {32, 48}},
    {"rounds.0.mix", {80, 32}},
    {"rounds.0.update", {32, 32}},
    {"rounds.1.message", {32, 48}},
    {"rounds.1.mix", {80, 32}},
    {"rounds.1.update", {32, 32}},
    {"rounds.2.message", {32, 48}},
    {"rounds.2.mix", {80, 32}},
    {"rounds.2.update", {32, 32}},
    {"rounds.3.message", {32, 48}},
    {"rounds.3.mix", {80, 32}},
    {"rounds.3.update", {32, 32}},
    {"head_hidden", {32, 16}},
    {"head_out", {16, 1}},
    {"pixel_first", {17, 24}, 1},
    {"pixel_second", {24, 8}},
    {"pixel_out", {8, 1}},
});

/// In version 2, each of these follows with its scales and then its biases. After all of those
/// come their weights, which are whole numbers from −127 to 127.
inline constexpr auto object_layers = std::to_array<StoredLayer>({
    {"object.stem", {3, 3, 24, 32}},
    {"object.fine", {3, 3, 32, 32}},
    {"object.to_middle", {3, 3, 32, 64}},
    {"object.middle.0", {3, 3, 64, 64}},
    {"object.middle.1", {3, 3, 64, 64}},
    {"object.to_coarse", {3, 3, 64, 96}},
    {"object.coarse.0", {3, 3, 96, 96}},
    {"object.coarse.1", {3, 3, 96, 96}},
    {"object.coarse.2", {3, 3, 96, 96}},
    {"object.context_hidden", {1, 1, 96, 96}},
    {"object.context_out", {1, 1, 96, 96}},
    {"object.from_coarse", {1, 1, 96, 64}},
    {"object.middle_up.0", {3, 3, 64, 64}},
    {"object.middle_up.1", {3, 3, 64, 64}},
    {"object.from_middle", {1, 1, 64, 32}},
    {"object.fine_up.0", {3, 3, 32, 32}},
    {"object.fine_up.1", {3, 3, 32, 32}},
    {"object.mask", {1, 1, 32, 8}},
    {"object.verdict_hidden", {1, 1, 192, 64}},
    {"object.verdict_out", {1, 1, 64, 7}},
});

inline constexpr int version_1_count = 39'178;
/// Of version 2: the numbers before the object network's weights, and those weights.
inline constexpr int real_count = 41'936;
inline constexpr int level_count = 544'192;

/// The graph layers of version 2 that give the masks of these version 1 numbers: they have zeros
/// for the inputs that came later.
inline std::vector<float> migrated_from_version_1(std::span<const float> numbers) {
  std::vector<float> reals;
  for (const StoredLayer& layer : graph_layers) {
    const nn::Shape shape = layer.shape();
    const int zeros = layer.new_inputs * shape.back();
    const auto stored = static_cast<std::size_t>(nn::element_count(shape) + shape.back() - zeros);
    reals.insert(reals.end(), static_cast<std::size_t>(zeros), 0.0F);
    reals.insert(reals.end(), numbers.data(), numbers.data() + stored);
    numbers = numbers.subspan(stored);
  }
  return reals;
}

/// Names the numbers of version 2. Without `levels`, there are only the graph layers.
inline nn::Tensors named_tensors(std::span<const float> reals,
                                 std::span<const std::int8_t> levels) {
  const auto take = [](auto& numbers, const nn::Shape& shape) {
    const auto taken = numbers.first(static_cast<std::size_t>(nn::element_count(shape)));
    numbers = numbers.subspan(taken.size());
    return taken;
  };
  nn::Tensors tensors;
  const auto add_reals = [&](const StoredLayer& layer, const char* part, const nn::Shape& shape) {
    tensors[std::string(layer.name) + part] = {shape, take(reals, shape)};
  };
  for (const StoredLayer& layer : graph_layers) {
    add_reals(layer, ".weight", layer.shape());
    add_reals(layer, ".bias", {layer.shape().back()});
  }
  if (levels.empty()) {
    return tensors;
  }
  for (const StoredLayer& layer : object_layers) {
    const nn::Shape shape = layer.shape();
    add_reals(layer, ".scale", {shape.back()});
    add_reals(layer, ".bias", {shape.back()});
    tensors[std::string(layer.name) + ".weight"] = {shape, {}, take(levels, shape)};
  }
  return tensors;
}

}  // namespace strokecut::detail::fusion
