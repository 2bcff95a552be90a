#pragma once

// What the model makes of a picture before any prompt: how each node looks, which nodes are of a
// kind, and how well each edge conducts.

#include <utility>

#include "strokecut/methods/fusion/groups.hpp"
#include "strokecut/methods/fusion/mosaic.hpp"
#include "strokecut/methods/fusion/perceptron.hpp"

namespace strokecut::fitted {

struct PictureCues {
  const Table& nodes;    ///< From node_cues().
  const Table& texture;  ///< From texture().
  const Table& edges;    ///< From edge_cues().
};

/// A row of each for each node.
struct Looks {
  /// The first `key_count` traits are keys: nodes with like keys are of a kind.
  static constexpr int key_count = 8;

  Table traits;
  Table start;  ///< The picture's part of the first layer that sees a prompt.

  Looks(const Weights& weights, const PictureCues& cues, const Context& context = {})
      : traits(cues.nodes.columns(), layer::trait_look.outputs),
        start(cues.nodes.columns(), layer::node_look.outputs) {
    context.for_ranges(traits.rows(), nodes_per_task, [&](int begin, int end) {
      const Perceptron apply{weights, end - begin, context.lanes};
      const Operand own = cues.nodes.transposed().from_row(begin);
      Table looks(apply.rows, layer::look_cues.outputs);
      apply(layer::look_cues, own, Finish::store, looks.write());
      apply(layer::look_texture, cues.texture.read().from_row(begin), Finish::add_and_rectify,
            looks.write());
      apply(layer::trait_colour, own, Finish::store, traits.write().from_row(begin));
      apply(layer::trait_look, looks.read(), Finish::add, traits.write().from_row(begin));
      apply(layer::node_look, looks.read(), Finish::store, start.write().from_row(begin));
    });
  }
};

/// Each kind gathers round one node, its landmark l. A node with keys k has a share in it that is
/// in proportion to exp(−‖k − l‖²), and so to exp(2 k·l − ‖l‖²).
inline Groups kinds(const Mosaic& mosaic, const Table& traits, const Context& context = {}) {
  Table landmarks(Looks::key_count + 1, Groups::count);
  float* const biases = landmarks[Looks::key_count];
  for (int kind = 0; kind < Groups::count; ++kind) {
    // Steps of the golden ratio cannot fall in with the rows of superpixels.
    const auto node = static_cast<int>(std::int64_t{kind} * 633 % 1024 * mosaic.count() / 1024);
    for (int key = 0; key < Looks::key_count; ++key) {
      landmarks[key][kind] = 2 * traits[node][key];
      biases[kind] -= square(traits[node][key]);
    }
  }
  Table amounts(traits.rows(), Groups::count);
  context.for_ranges(amounts.rows(), nodes_per_task, [&](int begin, int end) {
    multiply(traits.read().from_row(begin), landmarks.read(),
             {end - begin, Looks::key_count, Groups::count}, biases, Finish::store,
             amounts.write().from_row(begin), context.lanes);
    simd::dispatch(context.lanes, [=, rows = amounts.write(),
                                   masses = mosaic.mass.data()]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      constexpr float negligible = -30;  // Less would lead to subnormal products.
      for (int node = begin; node < end; ++node) {
        float* const last = rows[node] + Groups::count;
        Floats highest = Floats::load(rows[node]);
        for (float* pack = rows[node]; pack < last; pack += simd::pack_size) {
          highest = larger(highest, Floats::load(pack));
        }
        const float top = simd::largest(highest);
        Floats sums;
        for (float* pack = rows[node]; pack < last; pack += simd::pack_size) {
          const Floats share = simd::exp(larger(Floats::load(pack) - top, negligible));
          share.store(pack);
          sums += share;
        }
        const float unit = masses[node] / sums.sum();
        for (float* pack = rows[node]; pack < last; pack += simd::pack_size) {
          (Floats::load(pack) * unit).store(pack);
        }
      }
    });
  });
  return {std::move(amounts), mosaic.count(), mosaic.mass, context.lanes};
}

/// Sixteen conductances for each edge: from its column of `cues`, the gaps between its two nodes'
/// keys, and the sums of their other traits.
inline Table conductances(const Weights& weights, const RegionGraph& graph, const Table& cues,
                          const Table& traits, const Context& context = {}) {
  Table out(cues.columns(), simd::pack_size);
  context.for_ranges(out.rows(), edges_per_task, [&](int begin, int end) {
    const Perceptron apply{weights, end - begin, context.lanes};
    const Rows rows = out.write().from_row(begin);
    simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      const Floats signs = if_less(Floats::iota(), Looks::key_count, -1.0F, 1.0F);
      for (int edge = begin; edge < smaller(end, count_of(graph.edges())); ++edge) {
        const RegionGraph::Edge& pair = at(graph.edges(), edge);
        simd::abs(Floats::load(traits[pair.first]) + signs * Floats::load(traits[pair.second]))
            .store(rows[edge - begin]);
      }
    });
    Table hidden(apply.rows, layer::edge_cues.outputs);
    apply(layer::edge_cues, cues.transposed().from_row(begin), Finish::store, hidden.write());
    apply(layer::edge_traits, rows, Finish::add_and_rectify, hidden.write());
    apply(layer::edge_out, hidden.read(), Finish::store, rows);
    simd::dispatch(context.lanes, [rows, count = apply.rows]<int N>() STROKECUT_KERNEL {
      for (int edge = 0; edge < count; ++edge) {
        simd::exp(simd::clamp(simd::Floats<N>::load(rows[edge]), -10, 10)).store(rows[edge]);
      }
    });
  });
  return out;
}

}  // namespace strokecut::fitted
