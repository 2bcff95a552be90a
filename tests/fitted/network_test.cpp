#include "strokecut/fitted/network.hpp"

#include <cmath>
#include <sstream>

#include "fitted/trainer_answers.hpp"
#include "strokecut/fitted/pixel_stage.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

// The scene and the cues of reference_answers() in examples/train/export.py.
constexpr int board_side = 4;
constexpr int board_nodes = board_side * board_side;

fitted::Table made_up_cues(int items, int cues) {
  fitted::Table table(cues + 1, items);
  for (int item = 0; item < items; ++item) {
    for (int cue = 0; cue < cues; ++cue) {
      table[cue][item] = static_cast<float>(std::sin(0.37 * item + 1.3 * cue) - 1);
    }
    table[cues][item] = 1;
  }
  return table;
}

RegionGraph board_graph() {
  std::vector<RegionGraph::Edge> edges;
  for (int node = 0; node < board_nodes; ++node) {
    if ((node + 1) % board_side != 0) {
      edges.push_back({node, node + 1});
    }
  }
  for (int node = 0; node < board_nodes - board_side; ++node) {
    edges.push_back({node, node + board_side});
  }
  return RegionGraph(board_nodes, edges);
}

TEST_CASE("The library's forward pass is the trainer's") {
  Superpixels squares{Plane<std::int32_t>({board_side, board_side}), board_nodes};
  ColourPlanes lab(squares.labels.size());
  for (int node = 0; node < board_nodes; ++node) {
    squares.labels[node] = node;
    lab.channels[0][node] = 0.4F * static_cast<float>(node % 3);
  }
  const fitted::Mosaic mosaic(squares);
  const fitted::Palette palette(lab, mosaic);
  const RegionGraph graph = board_graph();
  const fitted::Weights weights;
  for (const Context& context : every_context()) {
    const fitted::Table conductances = fitted::conductances(
        weights, made_up_cues(count_of(graph.edges()), fitted::layer::edge_hidden.inputs),
        context.lanes);
    const fitted::DiffusionBank bank(graph, mosaic.places(), mosaic.mass, conductances.read(),
                                     context.lanes);
    const Buffer<float> nodes =
        fitted::node_logits(weights, made_up_cues(board_nodes, fitted::layer::node_hidden.inputs),
                            {mosaic, palette, bank}, context);
    Buffer<float> pixels(board_nodes);
    fitted::PixelScorer(weights, context.lanes)
        .score(made_up_cues(board_nodes, fitted::layer::pixel_first.inputs), board_nodes,
               pixels.data());
    for (int i = 0; i < board_nodes; ++i) {  // The header keeps five digits of each weight.
      const float node = at(trainer_node_logits, i);
      CHECK_THAT(nodes[i], WithinAbs(node, 0.01 + 0.002 * std::abs(node)));
      CHECK_THAT(pixels[i], WithinAbs(at(trainer_pixel_logits, i), 0.01));
    }
  }
}

TEST_CASE("A user's weights are read from text, and bad ones refused") {
  const auto read = [](const std::string& head, int count) {
    std::stringstream text;
    text << head;
    for (int i = 0; i < count; ++i) {
      text << "\r\n" << i << ".5";
    }
    return fitted::Weights::read(text);
  };
  constexpr int count = fitted::Weights::count;
  STATIC_REQUIRE(count <= 40'000);
  CHECK(*read("strokecut-fusion 1", count).biases(fitted::layer::pixel_out) == count - 0.5F);
  CHECK(mentions(error_of([&] { read("strokecut-fusion 1", 12); }), "not 12"));
  CHECK(mentions(error_of([&] { read("strokecut-fusion 2", count); }), "strokecut-fusion 1"));
}

}  // namespace
}  // namespace strokecut::test
