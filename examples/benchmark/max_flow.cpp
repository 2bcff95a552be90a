// GridCut against libmaxflow (Boykov and Kolmogorov), from planes of costs to a plane of labels.

#include <maxflow.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "benchmark/commands.hpp"
#include "benchmark/hard_graphs.hpp"
#include "benchmark/measure.hpp"
#include "common/suite.hpp"
#include "strokecut/maxflow/graph_cut.hpp"
#include "strokecut/maxflow/grid_cut.hpp"
#include "strokecut/methods/nc_cut.hpp"

namespace strokecut::benchmark {
namespace {

/// NcCut, but it also keeps the graph of its first cut.
struct GraphKeeper {
  using Options = NcCut::Options;
  struct Prepared {
    NcCut::Prepared method;
    CutGraph graph;
  };

  static Prepared prepare(Canvas canvas, const Options& options, const Context& context) {
    return {NcCut::prepare(std::move(canvas), options, context), {}};
  }

  static Estimate run(Prepared& prepared, const Prompt& prompt, const Options& options,
                      const Context& context) {
    prepared.graph = NcCut::first_graph(prepared.method, prompt, options);
    return NcCut::run(prepared.method, prompt, options, context);
  }
};

/// With a node for each pixel, and whole numbers for costs, which both solvers take exactly.
CutGraph full_size_graph(const app::Case& given, NcCut::Options options) {
  options.scale = Scale::exact();
  Segmenter<GraphKeeper> segmenter(given.image, options, Executor());
  segmenter.run(given.seeds);
  CutGraph graph = segmenter.prepared().graph;
  const auto round = [](Plane<float>& costs) {
    for (float& cost : costs) {
      cost = std::round(256 * cost);
    }
  };
  round(graph.unary);
  std::for_each(graph.weights.along.begin(), graph.weights.along.end(), round);
  return graph;
}

/// Calls `visit(pixel, neighbour, weight)` for each edge that has a weight.
template <class Visit>
void for_each_edge(const GridEdges& weights, const Visit& visit) {
  for (std::ptrdiff_t pixel = 0; pixel < weights.size().area(); ++pixel) {
    for (int d = 0; d < weights.directions(); ++d) {
      if (const auto weight = static_cast<int>(at(weights.along, d)[pixel]); weight > 0) {
        visit(pixel, pixel + weights.offset(d), weight);
      }
    }
  }
}

double cut_value(const CutGraph& graph, const BytePlane& labels) {
  double value = 0;
  for (std::ptrdiff_t pixel = 0; pixel < labels.area(); ++pixel) {
    value -= labels[pixel] == 1 ? graph.unary[pixel] : 0;
  }
  for_each_edge(graph.weights, [&](std::ptrdiff_t from, std::ptrdiff_t to, int weight) {
    value += labels[from] != labels[to] ? weight : 0;
  });
  return value;
}

/// The peer at its best: integers, its memory reserved at once, and no nodes for fixed pixels.
BytePlane cut_with_libmaxflow(const CutGraph& graph) {
  using Peer = maxflow::Graph_III;
  BytePlane labels = graph.fixed;
  Plane<int> nodes(labels.size());
  int count = 0;
  for (std::ptrdiff_t pixel = 0; pixel < labels.area(); ++pixel) {
    nodes[pixel] = labels[pixel] == unmarked ? count++ : -1;
  }
  Peer peer(count, count * graph.weights.directions());
  peer.add_node(count);
  const auto prefer = [&](int node, int amount) {
    if (node >= 0) {
      peer.add_tweights(node, larger(amount, 0), larger(-amount, 0));
    }
  };
  for (std::ptrdiff_t pixel = 0; pixel < labels.area(); ++pixel) {
    prefer(nodes[pixel], static_cast<int>(graph.unary[pixel]));
  }
  for_each_edge(graph.weights, [&](std::ptrdiff_t from, std::ptrdiff_t to, int weight) {
    if (nodes[from] >= 0 && nodes[to] >= 0) {
      peer.add_edge(nodes[from], nodes[to], weight, weight);
    } else {
      prefer(nodes[from], labels[to] == 1 ? weight : -weight);
      prefer(nodes[to], labels[from] == 1 ? weight : -weight);
    }
  });
  peer.maxflow();
  for (std::ptrdiff_t pixel = 0; pixel < labels.area(); ++pixel) {
    if (nodes[pixel] >= 0) {
      labels[pixel] = peer.what_segment(nodes[pixel]) == Peer::SOURCE ? 1 : 0;
    }
  }
  return labels;
}

void compare_on(const char* name, const NcCut::Options& options, const Settings& settings) {
  Series peer_ms;
  Series our_ms;
  Series speed_up;
  for (const app::Job& job : app::load_suite(settings.input, settings.every)) {
    const CutGraph graph = full_size_graph(app::load_case(job), options);
    BytePlane theirs;
    BytePlane ours;
    const double peer = processor_ms([&] { theirs = cut_with_libmaxflow(graph); });
    const double own =
        processor_ms([&] { ours = GridCut().solve(graph.weights, graph.unary, graph.fixed); });
    if (cut_value(graph, ours) != cut_value(graph, theirs)) {
      throw std::logic_error("the cuts' values differ in " + job.description());
    }
    peer_ms.add(peer);
    our_ms.add(own);
    speed_up.add(peer / own);
  }
  std::printf("%-10s %6d %14.2f %11.2f %32.1f %8.1f %8.1f\n", name, our_ms.count(), peer_ms.mean(),
              our_ms.mean(), peer_ms.mean() / our_ms.mean(), speed_up.quantile(0.5),
              speed_up.quantile(0));
}

/// The least time of several runs, if one is too short to measure well.
template <class Job>
double steady_ms(const Job& job) {
  const double once = processor_ms(job);
  return once < 20 ? least_processor_ms(job) : once;
}

void compare_on_hard_graph(const std::string& name, const CutGraph& graph) {
  std::vector<CutEdge> edges;
  for_each_edge(graph.weights, [&](std::ptrdiff_t from, std::ptrdiff_t to, int weight) {
    edges.push_back({static_cast<int>(from), static_cast<int>(to), static_cast<float>(weight)});
  });
  BytePlane theirs;
  BytePlane on_grid;
  std::vector<std::uint8_t> on_graph;
  const double peer = steady_ms([&] { theirs = cut_with_libmaxflow(graph); });
  const double grid =
      steady_ms([&] { on_grid = GridCut().solve(graph.weights, graph.unary, graph.fixed); });
  const double general = steady_ms([&] { on_graph = GraphCut().solve(edges, graph.unary); });
  if (cut_value(graph, on_grid) != cut_value(graph, theirs) ||
      !std::equal(on_graph.begin(), on_graph.end(), on_grid.begin())) {
    throw std::logic_error("the cuts differ on " + name);
  }
  std::printf("%-50s %8d %14.1f %27.2f %9.2f\n", name.c_str(), count_of(on_graph), peer,
              peer / grid, peer / general);
}

}  // namespace

void compare_hard_cuts() {
  std::printf("%-50s   pixels  libmaxflow ms   times libmaxflow: GridCut  GraphCut\n", "graph");
  for (const int side : {100, 317}) {
    for_each_hard_graph(side, compare_on_hard_graph);
  }
  std::puts("Every cut has the same value as libmaxflow's.");
}

void compare_max_flow(const Settings& settings) {
  std::puts(
      "NcCut      graphs  libmaxflow ms  GridCut ms   times libmaxflow: of the means   median    "
      "least");
  compare_on("default", {}, settings);
  compare_on("paper", NcCut::Options::paper(), settings);
  std::puts("Every cut has the same value as libmaxflow's.");
}

}  // namespace strokecut::benchmark
