// The matte's error on photos whose true α is known, from a trimap and from a box alone.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <numeric>
#include <vector>

#include "benchmark/commands.hpp"
#include "strokecut/io.hpp"
#include "strokecut/output/matte.hpp"

namespace strokecut::benchmark {
namespace {

/// For each photo, the sum of the absolute errors of α, in thousands.
struct Errors {
  std::vector<double> of_mask, of_matte;

  void add(const Image& photo, const Seeds& seeds, const Image& truth) {
    const LabelMap mask = app::make_segmenter({}, photo).run(seeds).labels;
    const Image matte = alpha_matte(photo, mask, {.seeds = seeds});
    double hard = 0;
    double soft = 0;
    for (int y = 0; y < truth.size().height; ++y) {
      for (int x = 0; x < truth.size().width; ++x) {
        const float alpha = truth.rgba(x, y)[0];
        hard += mask(x, y) == background ? alpha : 1 - alpha;
        soft += std::abs(matte.rgba(x, y)[0] - alpha);
      }
    }
    of_mask.push_back(hard / 1000);
    of_matte.push_back(soft / 1000);
  }
};

void print_row(const char* name, std::vector<double> errors) {
  std::sort(errors.begin(), errors.end());
  const std::size_t count = errors.size();
  std::printf("%-20s %8.2f %8.2f\n", name,
              std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(count),
              (errors[(count - 1) / 2] + errors[count / 2]) / 2);
}

/// Twelve pixels beyond all that is more than faintly covered.
Rect box_round(const Image& truth) {
  Rect bounds;
  for (int y = 0; y < truth.size().height; ++y) {
    for (int x = 0; x < truth.size().width; ++x) {
      bounds = truth.rgba(x, y)[0] > 0.05F ? hull(bounds, {x, y, 1, 1}) : bounds;
    }
  }
  return bounds.grown(12);
}

}  // namespace

void compare_mattes(const Settings& settings) {
  Errors from_trimap;
  Errors from_box;
  for (const auto& entry : std::filesystem::directory_iterator(settings.input / "images")) {
    const std::filesystem::path name = entry.path().filename();
    const Image photo = load_image(entry.path());
    const Image truth = load_image(settings.input / "alpha" / name);
    require(truth.size() == photo.size(), "a true matte has another size than its photo");
    Seeds trimap(photo.size());
    trimap.add_raster(load_trimap(settings.input / "trimap" / name), trimap_unknown);
    from_trimap.add(photo, trimap, truth);
    Seeds box(photo.size());
    box.set_region(box_round(truth));
    from_box.add(photo, box, truth);
  }
  require(!from_box.of_mask.empty(), "the folder images holds no photo");
  std::printf("%-20s %8s %8s\n", "summed error / 1000", "mean", "median");
  print_row("trimap: hard mask", from_trimap.of_mask);
  print_row("trimap: matte", from_trimap.of_matte);
  print_row("box: hard mask", from_box.of_mask);
  print_row("box: matte", from_box.of_matte);
}

}  // namespace strokecut::benchmark
