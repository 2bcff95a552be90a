#pragma once

// Fitted diffusion. Small perceptrons choose what each node sends; exact diffusions and means over
// like nodes carry it; further perceptrons read what arrives.

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "strokecut/methods/fusion/diffusion_bank.hpp"
#include "strokecut/methods/fusion/reading.hpp"

namespace strokecut::fitted {

/// The model, made ready for one picture.
class Network {
 public:
  /// Of the channels that are averaged over like colours, these many are so over the whole picture.
  static constexpr int global_channels = 4;

  Network() = default;
  Network(Weights weights, const Mosaic& mosaic, Elimination order, const PictureCues& cues,
          const Context& context = {})
      : weights_(std::move(weights)) {
    Looks looks(weights_, cues, context);
    start_ = std::move(looks.start);
    context.together({[&] {
                        const Table edges =
                            conductances(weights_, mosaic.graph, cues.edges, looks.traits, context);
                        bank_ = DiffusionBank(mosaic.graph, std::move(order), mosaic.mass,
                                              edges.read(), context);
                      },
                      [&] { kinds_ = kinds(mosaic, looks.traits, context); }});
  }

  /// Each node's log odds of having the label that `cues`, a column for each node, speak of. The
  /// rounds take their means over the `colours` and over the kinds by turns.
  [[nodiscard]] Buffer<float> logits(const Groups& colours, const Table& cues,
                                     const Context& context = {}) const {
    // A node's row: its state, two packs for the diffusions, and one for the means.
    Table table(cues.columns(), layer::round(0).mix.inputs);
    const Rows diffused = table.write().from_column(state_size);
    const Rows pooled = diffused.from_column(2 * simd::pack_size);
    const auto groups_of = [&](int round) -> const Groups& {
      return round % 2 == 0 ? colours : kinds_;
    };
    std::vector<Table> gathered(static_cast<std::size_t>(divide_up(table.rows(), nodes_per_task)));
    Table means;
    Buffer<float> logits(table.rows());
    for (int round = 0; round <= layer::rounds; ++round) {
      if (round > 0) {
        bank_.spread(diffused, diffused, context);
        means = groups_of(round - 1).means(gathered, round % 2 * global_channels, context.lanes);
      }
      context.for_ranges(table.rows(), nodes_per_task, [&](int begin, int end) {
        const Perceptron apply{weights_, end - begin, context.lanes};
        const Rows rows = table.write().from_row(begin);
        if (round == 0) {
          begin_state(apply, start_.read().from_row(begin), cues.transposed().from_row(begin),
                      rows);
        } else {
          groups_of(round - 1).hand_out(means, begin, end, pooled, context.lanes);
          update_state(apply, layer::round(round - 1), rows);
        }
        if (round < layer::rounds) {
          apply(layer::round(round).message, rows, Finish::rectify, rows.from_column(state_size));
          at(gathered, begin / nodes_per_task) =
              groups_of(round).gather(pooled, begin, end, context.lanes);
        } else {
          read_state(apply, rows, &logits[begin]);
        }
      });
    }
    return logits;
  }

 private:
  static constexpr int state_size = layer::node_out.outputs;

  static void begin_state(const Perceptron& apply, Operand start, Operand cues, Rows rows) {
    const Rows hidden = rows.from_column(state_size);
    for (int row = 0; row < apply.rows; ++row) {
      std::copy_n(start[row], layer::node_look.outputs, hidden[row]);
    }
    apply(layer::node_prompt, cues, Finish::add_and_rectify, hidden);
    apply(layer::node_out, hidden, Finish::store, rows);
  }

  /// Of each diffusion's pair a and b, a node reads a and the balance (a − b) / (a + b), which is
  /// as clear far from a small source as near it.
  static void update_state(const Perceptron& apply, const layer::Round& round, Rows rows) {
    simd::dispatch(apply.lanes, [heard = rows.from_column(state_size),
                                 count = apply.rows]<int N>() STROKECUT_KERNEL {
      for (int row = 0; row < count; ++row) {
        const auto a = simd::Floats<N>::load(heard[row]);
        const auto b = simd::Floats<N>::load(heard[row] + simd::pack_size);
        ((a - b) / (a + b + 0.02F)).store(heard[row] + simd::pack_size);
      }
    });
    Table hidden(apply.rows, round.mix.outputs);
    apply(round.mix, rows, Finish::rectify, hidden.write());
    apply(round.update, hidden.read(), Finish::add, rows);
  }

  static void read_state(const Perceptron& apply, Rows rows, float* logits) {
    const Rows hidden = rows.from_column(state_size);
    apply(layer::head_hidden, rows, Finish::rectify, hidden);
    const float* head = apply.weights.matrix(layer::head_out);
    for (int row = 0; row < apply.rows; ++row) {
      logits[row] = std::inner_product(head, head + layer::head_out.inputs, hidden[row],
                                       *apply.weights.biases(layer::head_out));
    }
  }

  Weights weights_;
  Table start_;
  DiffusionBank bank_;
  Groups kinds_;
};

}  // namespace strokecut::fitted
