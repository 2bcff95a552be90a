#include "strokecut/methods/fusion/diffusion_bank.hpp"

#include <cmath>

#include "strokecut/image/read_colours.hpp"
#include "strokecut/methods/fusion/scene.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("Each lane of the bank solves its own (L + A) x = A m") {
  const Size size = GENERATE(Size{90, 70}, Size{64, 1}, Size{1, 1});
  const fitted::Scene picture(read_colours(scene(size, disc({40, 30}, 20), 40), Rect::of(size)),
                              150);
  const fitted::Mosaic& mosaic = picture.mosaic;
  const auto& edges = mosaic.graph.edges();
  Random random(5);
  fitted::Table conductances(count_of(edges), simd::pack_size);
  std::generate_n(conductances[0], conductances.rows() * simd::pack_size,
                  [&] { return std::exp(10 * random.uniform() - 6); });
  fitted::Table in(mosaic.count(), 32);
  std::generate_n(in[0], in.rows() * in.columns(), [&] { return random.uniform(); });

  for (const Context& context : every_context()) {
    fitted::Table out(mosaic.count(), 32);
    fitted::DiffusionBank(mosaic.graph, {mosaic.graph, mosaic.places()}, mosaic.mass,
                          conductances.read(), context)
        .spread(in.read(), out.write(), context);
    float worst = 0;
    for (int node = 0; node < mosaic.count(); ++node) {
      for (int channel = 0; channel < 32; ++channel) {
        float residual = mosaic.mass[node] * (out[node][channel] - in[node][channel]);
        for (const auto& next : mosaic.graph.neighbours(node)) {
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
