#include "strokecut/methods/fusion/network.hpp"

#include <cmath>
#include <sstream>

#include "methods/fusion/trainer_answers.hpp"
#include "strokecut/methods/fusion/pixel_stage.hpp"
#include "strokecut/methods/fusion/texture.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

// The board() and the cues of in examples/train/export.py.
constexpr int board_side = 4;
constexpr int square_side = 5;
constexpr int board_nodes = board_side * board_side;

fitted::Table made_up_cues(int items, int cues, float gain = 1) {
  fitted::Table table(cues + 1, items);
  for (int item = 0; item < items; ++item) {
    for (int cue = 0; cue < cues; ++cue) {
      table[cue][item] = gain * static_cast<float>(std::sin(0.37 * item + 1.3 * cue) - 1);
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

/// The board's colours, and its squares as superpixels.
std::pair<ColourPlanes, Superpixels> board() {
  const Size size{board_side * square_side, board_side * square_side};
  const fitted::Table waves = made_up_cues(static_cast<int>(size.area()), 3, 0.1F);
  ColourPlanes lab(size);
  Superpixels squares{Plane<std::int32_t>(size), board_nodes};
  for (int i = 0; i < size.area(); ++i) {
    squares.labels[i] = i / size.width / square_side * board_side + i % size.width / square_side;
    for (int channel = 0; channel < 3; ++channel) {
      at(lab.channels, channel)[i] = waves[channel][i] + 0.2F;
    }
  }
  return {lab, squares};
}

TEST_CASE("The library's forward pass is the trainer's") {
  const auto [lab, squares] = board();
  fitted::Mosaic mosaic(squares);
  mosaic.graph = board_graph();
  fitted::Table three_colours(board_nodes, fitted::Groups::count);
  for (int node = 0; node < board_nodes; ++node) {
    three_colours[node][node % 3] = 1;
  }
  const fitted::Table node_cues = made_up_cues(board_nodes, fitted::node_cue::count, 0.3F);
  const fitted::Table edge_cues =
      made_up_cues(count_of(mosaic.graph.edges()), fitted::layer::edge_cues.inputs);
  const fitted::Weights weights;
  for (const Context& context : every_context()) {
    const fitted::Table texture = fitted::texture(weights, lab, squares, mosaic, context);
    const fitted::Network network(weights, mosaic, {mosaic.graph, mosaic.places()},
                                  {node_cues, texture, edge_cues}, context);
    const Buffer<float> nodes =
        network.logits({three_colours, board_nodes, mosaic.mass, context.lanes},
                       made_up_cues(board_nodes, fitted::prompt_cue::count), context);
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
