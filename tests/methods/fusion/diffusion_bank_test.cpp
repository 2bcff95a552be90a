#include "strokecut/methods/fusion/diffusion_bank.hpp"

#include <cmath>

#include "strokecut/image/read_colours.hpp"
#include "strokecut/methods/fusion/scene.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

namespace fusion = detail::fusion;
namespace nn = detail::nn;

TEST_CASE("Each lane of the bank solves its own (L + A) x = A m") {
  const Size size = GENERATE(Size{90, 70}, Size{64, 1}, Size{1, 1});
  const fusion::Scene picture(read_colours(scene(size, disc({40, 30}, 20), 40), Rect::of(size)),
                              150);
  const fusion::Nodes& nodes = picture.nodes;
  const auto& edges = nodes.graph.edges();
  Random random(5);
  nn::Matrix conductances(count_of(edges), simd::pack_size);
  std::generate_n(conductances[0], conductances.rows() * simd::pack_size,
                  [&] { return std::exp(10 * random.uniform() - 6); });
  nn::Matrix in(nodes.count(), 32);
  std::generate_n(in[0], in.rows() * in.columns(), [&] { return random.uniform(); });

  for (const Context& context : every_context()) {
    nn::Matrix out = in;
    fusion::DiffusionBank(nodes.graph, {nodes.graph, nodes.centres()}, nodes.mass, conductances,
                          context)
        .diffuse(out, context);
    float worst = 0;
    for (int node = 0; node < nodes.count(); ++node) {
      for (int channel = 0; channel < 32; ++channel) {
        float residual = nodes.mass[node] * (out[node][channel] - in[node][channel]);
        for (const auto& next : nodes.graph.neighbours(node)) {
          residual += conductances[next.edge][channel % simd::pack_size] *
                      (out[node][channel] - out[next.region][channel]);
        }
        worst = larger(worst, std::abs(residual));
      }
    }
    CHECK(worst < 2e-4F);
  }
}

}  // namespace
}  // namespace strokecut::test
