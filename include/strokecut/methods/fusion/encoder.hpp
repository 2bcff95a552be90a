#pragma once

// The layers that see the image alone, and so run once for any number of prompts. They give each
// node an embedding, from which come its soft clusters and its edges' conductances.

#include <utility>

#include "strokecut/methods/fusion/model.hpp"
#include "strokecut/methods/fusion/soft_clusters.hpp"
#include "strokecut/nn/softmax.hpp"

namespace strokecut::detail::fusion {

/// Each matrix has a row for each node.
struct Encoding {
  nn::Matrix embedding;
  nn::Matrix image_term;  ///< The image's part of the graph network's first layer.
};

inline Encoding encode(const Model& model, const nn::Matrix& node_features,
                       const nn::Matrix& texture, const Context& context = {}) {
  using enum nn::Epilogue;
  const int rows = node_features.columns();
  Encoding out{{rows, embedding_size}, {rows, model.node_image.outputs}};
  nn::for_each_batch(rows, nodes_per_task, context, [&](const nn::Batch& batch) {
    const nn::ConstView features = node_features.transposed().from_row(batch.first);
    const nn::View embedding = out.embedding.from_row(batch.first);
    nn::Matrix hidden = batch.apply(model.encode_features, features, store);
    batch.apply(model.encode_texture, texture.from_row(batch.first), add_relu, hidden);
    batch.apply(model.embed_colour, features, store, embedding);  // It reads the first three.
    batch.apply(model.embed_hidden, hidden, add, embedding);
    batch.apply(model.node_image, hidden, store, out.image_term.from_row(batch.first));
  });
  return out;
}

/// Each cluster's centre c is the keys of one node. A node with the keys k belongs to it in
/// proportion to exp(−‖k − c‖²), which is a softmax of 2 k·c − ‖c‖².
inline SoftClusters embedding_clusters(const Nodes& nodes, const nn::Matrix& embedding,
                                       const Context& context = {}) {
  constexpr int count = SoftClusters::count;
  nn::Matrix weights(key_count, count);
  Buffer<float> biases(count);
  for (int cluster = 0; cluster < count; ++cluster) {
    // Steps of the golden ratio, 633 / 1024, spread the centres evenly over the image.
    const auto node = static_cast<int>(std::int64_t{cluster} * 633 % 1024 * nodes.count() / 1024);
    for (int key = 0; key < key_count; ++key) {
      weights[key][cluster] = 2 * embedding[node][key];
      biases[cluster] -= square(embedding[node][key]);
    }
  }
  nn::Matrix amounts(embedding.rows(), count);
  context.for_ranges(amounts.rows(), nodes_per_task, [&](int begin, int end) {
    nn::multiply(embedding.from_row(begin), weights, {end - begin, key_count, count}, biases.data(),
                 nn::Epilogue::store, amounts.from_row(begin), context.lanes);
    simd::dispatch(context.lanes, [&, rows = amounts.view()]<int N>() STROKECUT_KERNEL {
      for (int node = begin; node < smaller(end, nodes.count()); ++node) {
        const auto pack_at = [row = rows[node]](int i) { return row + i * simd::pack_size; };
        nn::softmax<N, nn::Softmax::over_all_lanes>(count / simd::pack_size, pack_at,
                                                    nodes.mass[node]);
      }
    });
  });
  return {std::move(amounts), nodes, context.lanes};
}

/// A row for each edge, with its conductance in each diffusion. The layers see the edge's features,
/// |a − b| of its two nodes' keys, and |a + b| of the rest of their embeddings.
inline nn::Matrix conductances(const Model& model, const RegionGraph& graph,
                               const nn::Matrix& edge_features, const nn::Matrix& embedding,
                               const Context& context = {}) {
  using enum nn::Epilogue;
  nn::Matrix out(edge_features.columns(), diffusion_count);
  nn::for_each_batch(out.rows(), edges_per_task, context, [&](const nn::Batch& batch) {
    const nn::View rows = out.from_row(batch.first);
    const auto edges = std::span(graph.edges()).subspan(static_cast<std::size_t>(batch.first));
    nn::transform_rows(rows, smaller(batch.rows, count_of(edges)), batch.lanes,
                       [edges, nodes = embedding.view()]<class Floats>(const Floats&, int i)
                           STROKECUT_KERNEL {
                             const Floats signs = if_less(Floats::iota(), key_count, -1.0F, 1.0F);
                             return simd::abs(Floats::load(nodes[at(edges, i).first]) +
                                              signs * Floats::load(nodes[at(edges, i).second]));
                           });
    nn::Matrix hidden =
        batch.apply(model.edge_features, edge_features.transposed().from_row(batch.first), store);
    batch.apply(model.edge_embedding, rows, add_relu, hidden);
    batch.apply(model.edge_out, hidden, store, rows);
    nn::transform_rows(rows, batch.rows, batch.lanes, [](const auto& x, int) STROKECUT_KERNEL {
      return simd::exp(simd::clamp(x, -10, 10));
    });
  });
  return out;
}

}  // namespace strokecut::detail::fusion
