#pragma once

// The layers of Fusion's networks, by name and shape. The trainer's graph_network.py has the same
// ones.

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "strokecut/methods/fusion/features.hpp"
#include "strokecut/methods/fusion/object_network.hpp"
#include "strokecut/nn/convolution.hpp"

namespace strokecut::detail::fusion {

inline constexpr int texture_channels = 16;
inline constexpr int embedding_size = 16;
/// The embedding begins with this many keys, by which the nodes are clustered.
inline constexpr int key_count = 8;
inline constexpr int diffusion_count = simd::pack_size;
inline constexpr int state_size = 32;
/// A node sends two messages through each diffusion, and a further pack to its clusters.
inline constexpr int message_size = 2 * diffusion_count + simd::pack_size;
inline constexpr int round_count = 4;

/// Whether an image is too narrow to have shapes, and so unlike all that the model was trained on.
inline bool is_sliver(Size size) {
  constexpr int least_side = 12;
  return smaller(size.width, size.height) < least_side;
}

/// One round of message passing.
struct Round {
  nn::Dense message, mix, update;

  Round(const nn::Tensors& tensors, const std::string& name)
      : message(tensors, name + ".message", {state_size, message_size}),
        mix(tensors, name + ".mix", {state_size + message_size, 32}),
        update(tensors, name + ".update", {32, state_size}) {}
};

/// It copies each layer's weights from the tensors with that layer's name.
struct Model {
  explicit Model(nn::Tensors named) : tensors(std::move(named)) { tensors.clear(); }

  nn::Tensors tensors;  ///< Views, which are held only while the layers are made.

  /// For object_search.hpp. Weights of version 1 have none.
  std::optional<ObjectNetwork> object_network =
      tensors.contains("object.stem.weight") ? std::optional(ObjectNetwork(tensors)) : std::nullopt;

  // For texture.hpp. The last two numbers are the stride and the padding.
  nn::Convolution texture_half{tensors, "texture_half", {4, 4, 3, texture_channels}, 2, 0};
  nn::Convolution texture_quarter{tensors, "texture_quarter", {3, 3, 16, texture_channels}, 2, 1};
  nn::Convolution texture_eighth{tensors, "texture_eighth", {3, 3, 16, texture_channels}, 2, 1};
  nn::Convolution texture_surround{tensors, "texture_surround", {3, 3, 16, texture_channels}, 1, 1};

  // For encoder.hpp.
  nn::Dense encode_features{tensors, "encode_features", {node_feature::count, 32}};
  nn::Dense encode_texture{tensors, "encode_texture", {3 * texture_channels, 32}};
  nn::Dense embed_colour{tensors, "embed_colour", {3, embedding_size}};
  nn::Dense embed_hidden{tensors, "embed_hidden", {32, embedding_size}};
  nn::Dense edge_features{tensors, "edge_features", {edge_feature::count, 32}};
  nn::Dense edge_embedding{tensors, "edge_embedding", {embedding_size, 32}};
  nn::Dense edge_out{tensors, "edge_out", {32, diffusion_count}};
  nn::Dense node_image{tensors, "node_image", {32, 48}};

  // For graph_network.hpp.
  nn::Dense node_prompt{tensors, "node_prompt", {prompt_feature::count, 48}};
  nn::Dense node_out{tensors, "node_out", {48, state_size}};
  std::array<Round, round_count> rounds{Round(tensors, "rounds.0"), Round(tensors, "rounds.1"),
                                        Round(tensors, "rounds.2"), Round(tensors, "rounds.3")};
  nn::Dense head_hidden{tensors, "head_hidden", {state_size, 16}};
  nn::Dense head_out{tensors, "head_out", {16, 1}};

  // For pixel_decoder.hpp.
  nn::Dense pixel_first{tensors, "pixel_first", {pixel_feature::count, 24}};
  nn::Dense pixel_second{tensors, "pixel_second", {24, 8}};
  nn::Dense pixel_out{tensors, "pixel_out", {8, 1}};
};

}  // namespace strokecut::detail::fusion
