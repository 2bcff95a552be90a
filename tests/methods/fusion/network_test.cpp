#include <cmath>

#include "methods/fusion/trainer_answers.hpp"
#include "strokecut/methods/fusion/graph_network.hpp"
#include "strokecut/methods/fusion/pixel_decoder.hpp"
#include "strokecut/methods/fusion/texture.hpp"
#include "strokecut/methods/fusion/weights.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

namespace fusion = detail::fusion;
namespace nn = detail::nn;

// The board() and the features in the trainer's reference.py.
constexpr int board_side = 4;
constexpr int square_side = 5;
constexpr int board_nodes = board_side * board_side;

nn::Matrix made_up_features(int items, int features, float gain = 1) {
  nn::Matrix table(features + 1, items);
  for (int item = 0; item < items; ++item) {
    for (int feature = 0; feature < features; ++feature) {
      table[feature][item] = gain * static_cast<float>(std::sin(0.37 * item + 1.3 * feature) - 1);
    }
    table[features][item] = 1;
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
  const nn::Matrix waves = made_up_features(static_cast<int>(size.area()), 3, 0.1F);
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
  fusion::Nodes nodes(squares);
  nodes.graph = board_graph();
  nn::Matrix three_colours(board_nodes, fusion::SoftClusters::count);
  for (int node = 0; node < board_nodes; ++node) {
    three_colours[node][node % 3] = 1;
  }
  const nn::Matrix node_features = made_up_features(board_nodes, fusion::node_feature::count, 0.3F);
  const nn::Matrix edge_features =
      made_up_features(count_of(nodes.graph.edges()), fusion::edge_feature::count);
  const fitted::Weights weights;
  const fusion::Model& model = weights.model();
  for (const Context& context : every_context()) {
    const nn::Matrix texture = fusion::texture_features(model, lab, squares, nodes, context);
    const fusion::GraphNetwork network(model, nodes, {nodes.graph, nodes.centres()},
                                       fusion::encode(model, node_features, texture, context),
                                       edge_features, context);
    const Buffer<float> logits =
        network.logits(model, {three_colours, nodes, context.lanes},
                       made_up_features(board_nodes, fusion::prompt_feature::count), context);
    Buffer<float> pixels(board_nodes);
    fusion::PixelClassifier(model, context.lanes)
        .score(made_up_features(board_nodes, fusion::pixel_feature::count), board_nodes,
               pixels.data());
    for (int i = 0; i < board_nodes; ++i) {  // The header keeps five digits of each weight.
      const float node = at(trainer_node_logits, i);
      CHECK_THAT(logits[i], WithinAbs(node, 0.01 + 0.002 * std::abs(node)));
      CHECK_THAT(pixels[i], WithinAbs(at(trainer_pixel_logits, i), 0.01));
    }
  }
}

}  // namespace
}  // namespace strokecut::test
