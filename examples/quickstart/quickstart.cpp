// Cuts the cup and saucer out of examples/data/coffee.png. Run it in a folder that holds that
// photo.

#include <strokecut/io.hpp>
#include <strokecut/methods/fusion.hpp>

namespace sc = strokecut;

int main() {  // NOLINT(bugprone-exception-escape): an sc::Error ends the program with its text
  const auto image = sc::load_image("coffee.png");
  sc::Segmenter<sc::Fusion> segmenter(image);
  sc::Seeds seeds(image.size());
  seeds.set_region(sc::Rect{65, 8, 425, 388});  // Outside is background.
  auto result = segmenter.run(seeds);

  seeds.add_stroke(sc::background, {{90, 370}, {130, 385}}, 3);  // Label, polyline, radius.
  result = segmenter.refine(seeds, std::move(result));
  sc::save_mask("mask.png", result.labels);
  return result.labels(290, 150) == sc::foreground ? 0 : 1;
}
