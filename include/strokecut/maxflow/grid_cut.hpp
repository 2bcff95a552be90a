#pragma once

// The minimum cut of a pixel grid. This file turns planes of costs into a network, sixteen pixels
// at a time and only round free pixels; wave_solver.hpp cuts it.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "strokecut/core/limits.hpp"
#include "strokecut/graph/pixel_grid.hpp"
#include "strokecut/maxflow/capacity.hpp"
#include "strokecut/maxflow/grid_network.hpp"
#include "strokecut/maxflow/level_excesses.hpp"
#include "strokecut/maxflow/wave_solver.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut {

/// The exact minimum cut of a 4- or 8-connected grid, or of a band cut out of one.
///
/// It keeps its memory between calls, and starts from its last flow when the size is the same. That
/// changes the speed, never the answer. It serves one thread at a time, and stays usable after an
/// Error or a cancellation.
class GridCut {
 public:
  /// The labels L, each 0 or 1, that minimise
  ///
  ///   Σ weight(p, q) [L(p) ≠ L(q)] − Σ unary(p) L(p),
  ///
  /// so a unary term is the cost of label 0 minus that of label 1. Where a fixed label is 0 or 1,
  /// that is the label; any other value, such as `unmarked`, leaves the pixel free. Of equal cuts,
  /// the one with the fewest ones is returned.
  ///
  /// The costs that touch a free pixel must be finite, and its weights not negative. They are
  /// rounded to integers, in steps of at most 2⁻²⁵ of the heaviest such weight.
  BytePlane solve(const GridEdges& weights, const PlaneRef<float>& unary_terms,
                  const PlaneRef<std::uint8_t>& fixed_labels, const Context& context = {}) {
    const Plane<float>& unary = *unary_terms;
    const BytePlane& fixed = *fixed_labels;
    check_shapes(weights, unary, fixed);
    const bool warm = size_ == fixed.size() && directions_ == weights.directions();
    size_ = {};
    detail::GridNetwork network = lay_out(weights, fixed);
    find_free_pixels(network);
    network.scale = detail::capacity_scale(heaviest_weight(network, unary, context), capacity_bits);
    context.poll();
    fit_flows(network, warm, context);
    size_ = fixed.size();
    context.poll();
    balance_nodes(network, unary, context);
    if (const auto packs = warm ? std::vector<int>() : crowded_packs(network); !packs.empty()) {
      detail::level_excesses(network, packs, context);
      fit_flows(network, true, context);
      balance_nodes(network, unary, context);
    }

    BytePlane labels = fixed;
    const std::span<int> nodes(free_nodes_.data(), free_count_);
    for (const int node : nodes) {
      labels[node - network.margin] = 0;
    }
    solver_.solve(network, nodes, context, [&](int node) { labels[node - network.margin] = 1; });
    return labels;
  }

  /// Makes the next call start from no flow, which is quicker if its graph is unrelated to the
  /// last.
  void forget_flow() { size_ = {}; }

 private:
  using Flow = detail::GridNetwork::Flow;

  // Capacities are below 2²⁶, so a pixel's eight edges carry less than 2²⁹. A unary term beyond
  // that decides the label alone, and holding it to 2³⁰ changes no cut. An excess is the sum of the
  // two.
  static constexpr int capacity_bits = 26;
  static constexpr float strongest_unary = 0x1p30F;

  static void check_shapes(const GridEdges& weights, const Plane<float>& unary,
                           const BytePlane& fixed) {
    check_image_size(fixed.size());
    require(weights.directions() == 2 || weights.directions() == 4,
            "a cut's weights need two or four directions");
    detail::check_same_size("a cut's unary terms are", unary.size(), "its fixed labels are",
                            fixed.size());
    for (int d = 0; d < weights.directions(); ++d) {
      const Plane<float>& plane = at(weights.along, d);
      detail::check_same_size("a cut's weights are", plane.size(), "its fixed labels are",
                              fixed.size());
      const Point step = at(forward_steps, d);
      bool leaves = std::any_of(plane.row(plane.height() - step.y), plane.end(),
                                [](float weight) { return weight != 0; });
      for (int y = 0; step.x != 0 && y < plane.height(); ++y) {
        leaves |= plane(step.x > 0 ? plane.width() - 1 : 0, y) != 0;
      }
      require(!leaves, "a cut has a weight on an edge that leaves the image");
    }
  }

  /// Finds room for the network's planes, and copies `fixed` between margins of fixed zeros.
  detail::GridNetwork lay_out(const GridEdges& weights, const BytePlane& fixed) {
    detail::GridNetwork network;
    network.count = divide_up(static_cast<int>(fixed.area()), simd::pack_size) * simd::pack_size;
    // A single row has no edges downwards, so any short step will do for those.
    const int stride = fixed.height() > 1 ? fixed.width() : simd::pack_size;
    network.margin = (stride / simd::pack_size + 2) * simd::pack_size;
    const std::ptrdiff_t nodes = network.node_count();
    network.directions = directions_ = weights.directions();
    for (int d = 0; d < 4; ++d) {
      at(network.offsets, d) = at(forward_steps, d).y * stride + at(forward_steps, d).x;
      at(network.offsets, d + 4) = -at(network.offsets, d);
      // With four neighbours the two planes are repeated, so that prefetch() needs no test.
      at(network.weights, d) = at(weights.along, d % directions_).data();
      at(network.flows, d) = detail::reserve(at(flows_, d % directions_), nodes);
      std::fill_n(at(network.flows, d), network.margin, 0);
    }
    network.excesses = detail::reserve(excesses_, nodes);
    network.open_arcs = detail::reserve(open_arcs_, nodes);
    std::fill_n(detail::reserve(open_edges_, nodes), network.margin, std::uint8_t{0});
    std::fill_n(detail::reserve(marks_, nodes), nodes, std::uint8_t{0});
    std::copy(fixed.begin(), fixed.end(), &marks_[network.margin]);
    return network;
  }

  /// Lists the free nodes, and the packs of sixteen nodes that own an edge to one.
  void find_free_pixels(const detail::GridNetwork& network) {
    const std::uint8_t* marks = marks_.data();
    const auto any_free = [marks](int first) {
      std::array<std::uint64_t, 2> words = {};
      std::memcpy(words.data(), marks + first, sizeof(words));
      return ((words[0] | words[1]) & 0xFEFEFEFEFEFEFEFEU) != 0;
    };
    int* nodes = detail::reserve(free_nodes_, network.count);
    std::size_t count = 0;
    packs_.clear();
    for (int first = network.margin; first < network.margin + network.count;
         first += simd::pack_size) {
      const int below = network.head(first, 1);
      const bool holds_free = any_free(first);
      for (int node = first; holds_free && node < first + simd::pack_size; ++node) {
        nodes[count] = node;
        count += marks[node] > 1 ? 1 : 0;
      }
      if (holds_free || any_free(first + 1) || any_free(below - 1) || any_free(below + 1)) {
        packs_.push_back(first);
      }
    }
    free_count_ = count;
  }

  /// −1 where the label is fixed at 0, 1 where it is fixed at 1, and 0 where it is free.
  template <int N>
  STROKECUT_INLINE static simd::Ints<N> pull(const std::uint8_t* marks) {
    const auto mark = simd::Pack<std::uint8_t, N>::load(marks).template to<std::int32_t>();
    return if_less(mark, 2, mark + mark - 1, 0);
  }

  /// The bits of sixteen costs; 0 where `pulls` is not, since no label depends on those costs.
  template <int N>
  STROKECUT_INLINE static simd::Ints<N> cost_bits(const float* costs, const simd::Ints<N>& pulls) {
    return if_equal(pulls, 0, simd::Floats<N>::load(costs).template bits_as<std::int32_t>(), 0);
  }

  /// Also checks the costs. Floats are compared by their bits, so that -ffast-math cannot hide a
  /// NaN.
  [[nodiscard]] float heaviest_weight(const detail::GridNetwork& network, const Plane<float>& unary,
                                      const Context& context) const {
    constexpr std::int32_t magnitude = 0x7FFFFFFF;
    constexpr std::int32_t infinity = 0x7F800000;
    std::array<std::int32_t, simd::pack_size> lanes = {};
    simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
      using Ints = simd::Ints<N>;
      Ints heaviest;
      for (const int first : packs_) {
        const Ints own = pull<N>(&marks_[first]);
        const Ints term = cost_bits(&unary[first - network.margin], own) & magnitude;
        heaviest = if_less(term, infinity, heaviest, infinity);
        for (int d = 0; d < directions_; ++d) {
          const Ints other = pull<N>(&marks_[first + at(network.offsets, d)]);
          const Ints bits =
              cost_bits(at(network.weights, d) + (first - network.margin), own & other);
          // A negative weight counts as infinite, but −0 as 0.
          const Ints weight = if_equal(bits & magnitude, 0, 0, if_less(bits, 0, infinity, bits));
          heaviest = larger(heaviest, weight);
        }
      }
      heaviest.store(lanes.data());
    });
    const std::int32_t heaviest = *std::max_element(lanes.begin(), lanes.end());
    if (heaviest >= infinity) {
      name_bad_cost(network, unary);
    }
    return std::bit_cast<float>(heaviest);
  }

  void name_bad_cost(const detail::GridNetwork& network, const Plane<float>& unary) const {
    for (int pixel = 0; pixel < unary.area(); ++pixel) {
      const auto refuse = [&](const std::string& name, float cost) {
        const Point place{pixel % unary.width(), pixel / unary.width()};
        throw Error("a cut's " + name + " at " + to_string(place) + " is " + std::to_string(cost));
      };
      const std::uint8_t* mark = &marks_[network.margin + pixel];
      if (*mark > 1 && !is_finite(unary[pixel])) {
        refuse("unary term", unary[pixel]);
      }
      for (int d = 0; d < directions_; ++d) {
        const float weight = at(network.weights, d)[pixel];
        if ((*mark > 1 || mark[at(network.offsets, d)] > 1) && (!is_finite(weight) || weight < 0)) {
          refuse("weight", weight);
        }
      }
    }
    throw Error("a cut has a negative weight");  // Subnormal, where the processor flushes those.
  }

  /// Holds the last flow, if `warm`, within the new capacities. An edge from a fixed pixel is
  /// filled in that pixel's favour, which makes it a part of the other end's excess.
  void fit_flows(const detail::GridNetwork& network, bool warm, const Context& context) {
    simd::dispatch(context.lanes, [network, warm, directions = directions_, marks = marks_.data(),
                                   packs = std::span(packs_),
                                   open_edges = open_edges_.data()]<int N>() STROKECUT_KERNEL {
      using Ints = simd::Ints<N>;
      for (const int first : packs) {
        const Ints own = pull<N>(marks + first);
        Ints open;
        for (int d = 0; d < directions; ++d) {
          const Ints other = pull<N>(marks + first + at(network.offsets, d));
          const float* weights = at(network.weights, d) + (first - network.margin);
          const auto weight = cost_bits(weights, own & other).template bits_as<float>();
          const Ints capacity = (weight * network.scale).template to<Flow>();
          Flow* flows = at(network.flows, d) + first;
          const Ints kept = warm ? larger(smaller(Ints::load(flows), capacity), -capacity) : 0;
          const Ints flow = if_equal(own, other, kept, if_less(other, own, capacity, -capacity));
          flow.store(flows);
          open |= if_less(flow, capacity, 1 << d, 0) | if_less(-capacity, flow, 16 << d, 0);
        }
        open.template to<std::uint8_t>().store(open_edges + first);
      }
    });
  }

  /// Gives each free node its excess and its open arcs.
  void balance_nodes(const detail::GridNetwork& network, const Plane<float>& unary,
                     const Context& context) {
    simd::dispatch(context.lanes, [network, directions = directions_, terms = unary.data(),
                                   marks = marks_.data(), packs = std::span(packs_),
                                   open_edges = open_edges_.data()]<int N>() STROKECUT_KERNEL {
      using Ints = simd::Ints<N>;
      using Bytes = simd::Pack<std::uint8_t, N>;
      for (const int first : packs) {
        const auto term = cost_bits(terms + (first - network.margin), pull<N>(marks + first))
                              .template bits_as<float>();
        Ints excess = simd::clamp(term * network.scale, -strongest_unary, strongest_unary)
                          .template to<Flow>();
        Ints behind;
        for (int d = 0; d < directions; ++d) {
          const int owner = first - at(network.offsets, d);
          const Flow* flows = at(network.flows, d);
          excess += Ints::load(flows + owner) - Ints::load(flows + first);
          behind |= Bytes::load(open_edges + owner).template to<Flow>() & (17 << d);
        }
        excess.store(network.excesses + first);
        const Ints ahead = Bytes::load(open_edges + first).template to<Flow>();
        const Ints leaving = (ahead & 15) | (behind & 240);
        const Ints entering = (ahead >> 4) | ((behind & 15) << 4);
        (leaving | (entering << 8)).template to<std::uint16_t>().store(network.open_arcs + first);
      }
    });
  }

  /// The packs that are worth levelling: their edges all join free pixels, and they are out of
  /// balance. None if those are the minority, as in a thin band or between distant terminals.
  [[nodiscard]] std::vector<int> crowded_packs(const detail::GridNetwork& network) const {
    const auto all_free = [this](int first) {
      const std::uint8_t* marks = &marks_[first];
      return std::reduce(marks, marks + simd::pack_size, unmarked,
                         [](std::uint8_t a, std::uint8_t b) { return smaller(a, b); }) > 1;
    };
    std::vector<int> crowded;
    std::copy_if(packs_.begin(), packs_.end(), std::back_inserter(crowded), [&](int first) {
      const int below = network.head(first, 1);
      return network.excess(first) != 0 && all_free(first) && all_free(first + 1) &&
             all_free(below - 1) && all_free(below + 1);
    });
    return 2 * crowded.size() > packs_.size() ? crowded : std::vector<int>();
  }

  /// The shape that `flows_` belongs to.
  Size size_;
  int directions_ = 0;
  std::array<Buffer<Flow>, 4> flows_;
  Buffer<Flow> excesses_;
  Buffer<std::uint16_t> open_arcs_;
  /// For each node, a bit for each of its own edges whose flow can rise, then one for each whose
  /// flow can fall.
  Buffer<std::uint8_t> open_edges_;
  Buffer<std::uint8_t> marks_;
  std::vector<int> packs_;
  Buffer<int> free_nodes_;
  std::size_t free_count_ = 0;
  detail::WaveSolver solver_;
};

}  // namespace strokecut
