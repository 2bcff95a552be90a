#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/methods/fusion/mosaic.hpp"
#include "strokecut/methods/fusion/seed_census.hpp"
#include "strokecut/nn/table.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut::fitted {

/// The two labels that a superpixel's pixels are divided between.
struct Contest {
  std::uint8_t winner = 0;
  std::uint8_t rival = 0;  ///< The winner again, if all the pixels are its.

  [[nodiscard]] bool is_open() const { return winner != rival; }
  [[nodiscard]] std::uint8_t low() const { return smaller(winner, rival); }
  [[nodiscard]] std::uint8_t high() const { return larger(winner, rival); }
};

/// A box holds an object, however faint. If none of its nodes is likely, all are raised alike until
/// the likeliest is.
inline void insist_on_object(const SeedCensus& census, int count, float* logits) {
  constexpr float likely = 2;
  std::optional<float> highest;
  for (int node = 0; node < count; ++node) {
    if (census.seeded[0][node] < 0.5F) {
      highest = larger(highest.value_or(logits[node]), logits[node]);
    }
  }
  const float rise = larger(likely - highest.value_or(likely), 0.0F);
  std::for_each_n(logits, count, [rise](float& logit) { logit += rise; });
}

/// `logits` and `seeded` have a row for each label. A node's rival is the best of the labels that
/// come close in it, that have seeds in it, or that win a neighbour while it is not quite sure.
inline Buffer<Contest> contests(const Mosaic& mosaic, const Table& logits, const Table& seeded) {
  constexpr float close = 1.5F;
  constexpr float sure = 7;
  Buffer<Contest> all(mosaic.count());
  for (int node = 0; node < mosaic.count(); ++node) {
    std::uint8_t best = 0;
    for (int label = 1; label < logits.rows(); ++label) {
      best = logits[label][node] > logits[best][node] ? static_cast<std::uint8_t>(label) : best;
    }
    all[node] = {best, best};
  }
  for (int node = 0; node < mosaic.count(); ++node) {
    Contest& contest = all[node];
    const auto consider = [&](int label, float within) {
      const float logit = logits[label][node];
      if (label != contest.winner && logit > logits[contest.winner][node] - within &&
          (!contest.is_open() || logit > logits[contest.rival][node])) {
        contest.rival = static_cast<std::uint8_t>(label);
      }
    };
    for (int label = 0; label < logits.rows(); ++label) {
      consider(label, seeded[label][node] > 0 ? 1e9F : close);
    }
    for (const auto& neighbour : mosaic.graph.neighbours(node)) {
      consider(all[neighbour.region].winner, sure);
    }
  }
  return all;
}

/// The nodes whose cells are to be decided: all of them or, in a correction, those that change
/// together with a corrected one, and their neighbours.
inline std::vector<int> nodes_to_decide(const Mosaic& mosaic, const Prompt& prompt,
                                        const SeedCensus& census, const Buffer<Contest>& contests) {
  const auto is_corrected = [&](int node) {
    for (int label = 0; label < prompt.label_count; ++label) {
      if (census.corrected[label][node] > 0) {
        return true;
      }
    }
    return false;
  };
  std::vector<int> nodes;
  Buffer<bool> listed(mosaic.count());
  for (int node = 0; node < mosaic.count(); ++node) {
    if (prompt.previous.empty() || is_corrected(node)) {
      nodes.push_back(node);
      listed[node] = true;
    }
  }
  const int corrected = count_of(nodes);
  for (int i = 0; i < count_of(nodes) && corrected < mosaic.count(); ++i) {
    const int node = at(nodes, i);
    if (i < corrected || census.previous[contests[node].winner][node] < 0.6F) {
      for (const auto& neighbour : mosaic.graph.neighbours(node)) {
        if (!std::exchange(listed[neighbour.region], true)) {
          nodes.push_back(neighbour.region);
        }
      }
    }
  }
  return nodes;
}

}  // namespace strokecut::fitted
