#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/methods/fusion/nodes.hpp"
#include "strokecut/methods/fusion/seed_shares.hpp"
#include "strokecut/nn/matrix.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut::detail::fusion {

/// The two labels that a superpixel's pixels are divided between.
struct Candidates {
  std::uint8_t best = 0;
  std::uint8_t rival = 0;  ///< Equal to `best` if no other label has a chance.

  [[nodiscard]] bool is_contested() const { return best != rival; }
  [[nodiscard]] std::uint8_t low() const { return smaller(best, rival); }
  [[nodiscard]] std::uint8_t high() const { return larger(best, rival); }
};

/// A box holds an object, however faint. If none of its nodes is likely, all are raised alike until
/// the likeliest is.
inline void insist_on_object(const SeedShares& shares, int count, float* logits) {
  constexpr float likely = 2;
  std::optional<float> highest;
  for (int node = 0; node < count; ++node) {
    if (shares.seeded[0][node] < 0.5F) {
      highest = larger(highest.value_or(logits[node]), logits[node]);
    }
  }
  const float rise = larger(likely - highest.value_or(likely), 0.0F);
  std::for_each_n(logits, count, [rise](float& logit) { logit += rise; });
}

/// `logits` and `seeded` have a row for each label. A node's rival is the likeliest other label
/// that has seeds in it, has a logit close to the best, or wins a neighbour and is not far behind.
inline Buffer<Candidates> candidate_labels(const Nodes& nodes, const nn::Matrix& logits,
                                           const nn::Matrix& seeded) {
  constexpr float close = 1.5F;
  constexpr float far_behind = 7;
  Buffer<Candidates> all(nodes.count());
  for (int node = 0; node < nodes.count(); ++node) {
    std::uint8_t best = 0;
    for (int label = 1; label < logits.rows(); ++label) {
      best = logits[label][node] > logits[best][node] ? static_cast<std::uint8_t>(label) : best;
    }
    all[node] = {best, best};
  }
  for (int node = 0; node < nodes.count(); ++node) {
    Candidates& pair = all[node];
    const auto consider = [&](int label, float within) {
      const float logit = logits[label][node];
      if (label != pair.best && logit > logits[pair.best][node] - within &&
          (!pair.is_contested() || logit > logits[pair.rival][node])) {
        pair.rival = static_cast<std::uint8_t>(label);
      }
    };
    for (int label = 0; label < logits.rows(); ++label) {
      consider(label, seeded[label][node] > 0 ? 1e9F : close);
    }
    for (const auto& neighbour : nodes.graph.neighbours(node)) {
      consider(all[neighbour.region].best, far_behind);
    }
  }
  return all;
}

/// The nodes whose pixels are to be decided: all of them or, in a correction, the corrected ones,
/// those that change together with them or clearly by themselves, and their neighbours.
inline std::vector<int> nodes_to_decide(const Nodes& nodes, const Prompt& prompt,
                                        const SeedShares& shares, const nn::Matrix& logits,
                                        const Buffer<Candidates>& candidates) {
  const auto is_corrected = [&](int node) {
    for (int label = 0; label < prompt.label_count; ++label) {
      if (shares.corrected[label][node] > 0) {
        return true;
      }
    }
    return false;
  };
  const auto clearly_changes = [&](int node) {
    return !prompt.object_logits.empty() && std::abs(logits[1][node]) > 1 &&
           shares.previous[candidates[node].best][node] < 0.2F;
  };
  std::vector<int> chosen;
  Buffer<bool> listed(nodes.count());
  for (int node = 0; node < nodes.count(); ++node) {
    if (prompt.previous.empty() || is_corrected(node) || clearly_changes(node)) {
      chosen.push_back(node);
      listed[node] = true;
    }
  }
  const int corrected = count_of(chosen);
  for (int i = 0; i < count_of(chosen) && corrected < nodes.count(); ++i) {
    const int node = at(chosen, i);
    if (i < corrected || shares.previous[candidates[node].best][node] < 0.6F) {
      for (const auto& neighbour : nodes.graph.neighbours(node)) {
        if (!std::exchange(listed[neighbour.region], true)) {
          chosen.push_back(neighbour.region);
        }
      }
    }
  }
  return chosen;
}

}  // namespace strokecut::detail::fusion
