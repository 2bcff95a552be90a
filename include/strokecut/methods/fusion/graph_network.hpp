#pragma once

// A graph neural network over the superpixels. Its messages travel by exact diffusions and by means
// over soft clusters, so one round can carry them across the whole image.

#include <algorithm>
#include <utility>

#include "strokecut/methods/fusion/diffusion_bank.hpp"
#include "strokecut/methods/fusion/encoder.hpp"

namespace strokecut::detail::fusion {

/// The network, made ready for one image.
class GraphNetwork {
 public:
  /// When the messages are pooled by colour, the last few are averaged over the whole image
  /// instead.
  static constexpr int global_channels = 4;

  GraphNetwork() = default;
  GraphNetwork(const Model& model, const Nodes& nodes, Elimination order, Encoding encoding,
               const nn::Matrix& edge_features, const Context& context = {})
      : image_term_(std::move(encoding.image_term)) {
    const auto factorise = [&] {
      const nn::Matrix edges =
          conductances(model, nodes.graph, edge_features, encoding.embedding, context);
      diffusions_ = DiffusionBank(nodes.graph, std::move(order), nodes.mass, edges, context);
    };
    context.together(
        {factorise, [&] { clusters_ = embedding_clusters(nodes, encoding.embedding, context); }});
  }

  /// The forward pass: each node's log odds of having the label that `prompt_features` describe.
  [[nodiscard]] Buffer<float> logits(const Model& model, const SoftClusters& colours,
                                     const nn::Matrix& prompt_features,
                                     const Context& context = {}) const {
    using enum nn::Epilogue;
    nn::Matrix rows(prompt_features.columns(), state_size + message_size);
    const Activations all{rows};
    const auto for_each_batch = [&](const auto& step) {
      nn::for_each_batch(rows.rows(), nodes_per_task, context, [&](const nn::Batch& batch) {
        step(batch, Activations{rows.from_row(batch.first)});
      });
    };

    // state = node_out(ReLU(image term + node_prompt(features)))
    for_each_batch([&](const nn::Batch& batch, const Activations& nodes) {
      nn::Matrix hidden(batch.rows, image_term_.columns());
      std::copy_n(image_term_[batch.first], batch.rows * hidden.columns(), hidden[0]);
      batch.apply(model.node_prompt, prompt_features.transposed().from_row(batch.first), add_relu,
                  hidden);
      batch.apply(model.node_out, hidden, store, nodes.state);
    });

    bool by_colour = true;
    for (const Round& round : model.rounds) {
      // a, b, pooled = ReLU(message(state))
      for_each_batch([&](const nn::Batch& batch, const Activations& nodes) {
        batch.apply(round.message, nodes.state, relu, nodes.messages);
      });

      // a and b are diffused. The rest is pooled by colour and by embedding in turn.
      const SoftClusters& clusters = by_colour ? colours : clusters_;
      context.together(
          {[&] { diffusions_.diffuse(all.messages, context); },
           [&] { clusters.pool(all.pooled, by_colour ? global_channels : 0, context); }});
      by_colour = !by_colour;

      // state += update(ReLU(mix(state, a, (a − b) / (a + b), pooled)))
      for_each_batch([&](const nn::Batch& batch, const Activations& nodes) {
        replace_b_by_balance(batch, nodes);
        const nn::Matrix hidden = batch.apply(round.mix, nodes.whole, relu);
        batch.apply(round.update, hidden, add, nodes.state);
      });
    }

    // logit = head_out(ReLU(head_hidden(state)))
    Buffer<float> logits(rows.rows());
    for_each_batch([&](const nn::Batch& batch, const Activations& nodes) {
      const nn::Matrix hidden = batch.apply(model.head_hidden, nodes.state, relu);
      const nn::Matrix out = batch.apply(model.head_out, hidden, store);
      for (int i = 0; i < batch.rows; ++i) {
        logits[batch.first + i] = out[i][0];
      }
    });
    return logits;
  }

 private:
  /// The parts of each node's row, which is (state, a, b, pooled). The last three are its messages.
  struct Activations {
    nn::View whole;
    nn::View state = whole;
    nn::View messages = whole.from_column(state_size);
    nn::View a = messages;
    nn::View b = a.from_column(diffusion_count);
    nn::View pooled = b.from_column(diffusion_count);
  };

  /// Diffused values fade with distance from a small source, but their balance does not.
  static void replace_b_by_balance(const nn::Batch& batch, const Activations& nodes) {
    nn::transform_rows(nodes.b, batch.rows, batch.lanes,
                       [first = nodes.a]<class Floats>(const Floats& b, int row) STROKECUT_KERNEL {
                         const Floats a = Floats::load(first[row]);
                         return (a - b) / (a + b + 0.02F);
                       });
  }

  nn::Matrix image_term_;
  DiffusionBank diffusions_;
  SoftClusters clusters_;
};

}  // namespace strokecut::detail::fusion
