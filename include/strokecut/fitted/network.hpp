#pragma once

// Fitted diffusion. Small perceptrons choose how strongly each edge conducts and what each node
// sends; exact diffusions carry it; further perceptrons read what arrives.

#include <algorithm>
#include <array>
#include <numeric>

#include "strokecut/fitted/diffusion_bank.hpp"
#include "strokecut/fitted/mosaic.hpp"
#include "strokecut/fitted/palette.hpp"
#include "strokecut/fitted/table.hpp"
#include "strokecut/fitted/weights.hpp"

namespace strokecut::fitted {

/// Applies a layer to `rows` rows.
inline void apply(const Weights& weights, Layer layer, Operand in, int rows, Finish finish,
                  Rows out, simd::Lanes lanes) {
  multiply(in, {weights.matrix(layer), layer.outputs}, {rows, layer.inputs, layer.outputs},
           weights.biases(layer), finish, out, lanes);
}

/// Sixteen conductances for each edge, from its column of `cues`.
inline Table conductances(const Weights& weights, const Table& cues, simd::Lanes lanes) {
  Table out(cues.columns(), simd::pack_size);
  Table hidden(simd::pack_size, layer::edge_hidden.outputs);
  for (int edge = 0; edge < out.rows(); edge += hidden.rows()) {
    apply(weights, layer::edge_hidden, {cues[0] + edge, 1, cues.columns()}, hidden.rows(),
          Finish::rectify, hidden.write(), lanes);
    apply(weights, layer::edge_out, hidden.read(), hidden.rows(), Finish::store,
          {out[edge], out.columns()}, lanes);
  }
  simd::dispatch(lanes, [rows = out.write(), count = out.rows()]<int N>() STROKECUT_KERNEL {
    for (int edge = 0; edge < count; ++edge) {
      simd::exp(simd::clamp(simd::Floats<N>::load(rows[edge]), -10, 10)).store(rows[edge]);
    }
  });
  return out;
}

/// The ways in which nodes hear of each other. Each gives a weighted mean.
struct Spreader {
  static constexpr int channels = 48;

  const Mosaic& mosaic;
  const Palette& palette;
  const DiffusionBank& bank;

  /// In place: 32 channels by diffusion, 12 over like colours and 4 over the whole picture.
  void operator()(Rows rows, simd::Lanes lanes) const {
    constexpr int diffused = 32;
    constexpr int global = 44;
    std::array<float, channels - global> means = {};
    for (int node = 0; node < mosaic.count(); ++node) {
      for (int i = 0; i < channels - global; ++i) {
        at(means, i) += rows[node][global + i] * mosaic.mass[node];
      }
    }
    for (float& mean : means) {
      mean /= static_cast<float>(mosaic.count());
    }
    bank.spread(rows, rows, lanes);
    palette.spread(mosaic, rows.from_column(diffused), rows.from_column(diffused), lanes);
    for (int node = 0; node < mosaic.count(); ++node) {
      std::copy(means.begin(), means.end(), rows[node] + global);
    }
  }
};

/// Each node's log odds of having the label that `cues`, a column for each node, speak of.
inline Buffer<float> node_logits(const Weights& weights, const Table& cues, const Spreader& spread,
                                 const Context& context = {}) {
  // A node's row: its state, what it has heard, and the balance of each lane's two diffusions.
  constexpr int heard = layer::node_out.outputs;
  constexpr int balance = heard + Spreader::channels;
  const int rows = cues.columns();
  const simd::Lanes lanes = context.lanes;
  Table table(rows, layer::round(0).mix.inputs);
  Table hidden(rows, layer::round(0).mix.outputs);
  const Rows state = table.write();
  const Rows messages = state.from_column(heard);

  apply(weights, layer::node_hidden, cues.transposed(), rows, Finish::rectify, messages, lanes);
  apply(weights, layer::node_out, messages, rows, Finish::store, state, lanes);
  for (int index = 0; index < layer::rounds; ++index) {
    context.poll();
    const layer::Round round = layer::round(index);
    apply(weights, round.message, state, rows, Finish::rectify, messages, lanes);
    spread(messages, lanes);
    simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
      for (int node = 0; node < rows; ++node) {
        const auto a = simd::Floats<N>::load(messages[node]);
        const auto b = simd::Floats<N>::load(messages[node] + simd::pack_size);
        ((a - b) / (a + b + 0.02F)).store(state[node] + balance);
      }
    });
    apply(weights, round.mix, state, rows, Finish::rectify, hidden.write(), lanes);
    apply(weights, round.update, hidden.read(), rows, Finish::add, state, lanes);
  }
  apply(weights, layer::head_hidden, state, rows, Finish::rectify, hidden.write(), lanes);

  Buffer<float> logits(spread.mosaic.count(), *weights.biases(layer::head_out));
  const float* head = weights.matrix(layer::head_out);
  for (int node = 0; node < logits.size(); ++node) {
    logits[node] =
        std::inner_product(head, head + layer::head_out.inputs, hidden[node], logits[node]);
  }
  return logits;
}

}  // namespace strokecut::fitted
