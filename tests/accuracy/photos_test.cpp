// Drawn scenes are too easy to notice a spoilt constant or weight. These photos do.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "strokecut/io.hpp"
#include "strokecut/metrics/overlap.hpp"
#include "support/methods.hpp"

namespace strokecut::test::accuracy {

struct Photo {
  std::string name;
  Rect box;
  std::vector<Point> on_object;
  std::vector<Point> on_background;
};

/// Mean IoU over the photos.
struct Scores {
  double box = 0;
  double strokes = 0;
  double corrected = 0;  ///< The box's mask, refined with the strokes.
};

Scores scores_of(const NamedMethod& method) {
  const std::vector<Photo> photos = {{"cup",
                                      {30, 3, 218, 195},
                                      {{55, 110}, {140, 30}, {140, 170}, {220, 120}},
                                      {{15, 20}, {20, 180}, {50, 190}}},
                                     {"photographer",
                                      {0, 24, 172, 232},
                                      {{110, 55}, {105, 85}, {40, 110}, {25, 230}},
                                      {{30, 30}, {200, 20}, {200, 140}, {100, 220}}},
                                     {"rocket",
                                      {80, 12, 45, 293},
                                      {{102, 35}, {102, 280}},
                                      {{60, 20}, {50, 280}, {60, 314}, {170, 314}}},
                                     {"shuttle",
                                      {26, 0, 130, 296},
                                      {{95, 15}, {70, 130}, {70, 200}, {120, 210}, {122, 70}},
                                      {{30, 20}, {15, 280}, {170, 300}, {165, 30}}},
                                     {"coin",
                                      {80, 24, 62, 61},
                                      {{100, 45}, {120, 65}},
                                      {{45, 60}, {75, 90}, {150, 85}, {175, 60}}}};
  Scores scores;
  for (const Photo& photo : photos) {
    const std::filesystem::path folder = STROKECUT_TEST_PHOTOS;
    const LabelMap truth = load_mask(folder / (photo.name + "-mask.png"));
    const auto share = [&](const Result& result) {
      return iou(Overlap(result.labels, truth)) / count_of(photos);
    };
    AnySegmenter segmenter = method.on(load_image(folder / (photo.name + ".jpg")));
    Seeds seeds = boxed(truth.size(), photo.box);
    const Result from_box = segmenter.run(seeds);
    scores.box += share(from_box);
    seeds.add_stroke(foreground, photo.on_object, 2);
    seeds.add_stroke(background, photo.on_background, 2);
    scores.corrected += share(segmenter.refine(seeds, from_box));
    seeds.clear_region();
    scores.strokes += share(segmenter.run(seeds));
  }
  return scores;
}

STROKECUT_METHOD_CASE(on_photos, "Each method keeps its accuracy on photos") {
  // About 0.02 below what is measured. Raise a floor when its method gains.
  const std::map<std::string_view, Scores> floors = {{"fusion", {0.92, 0.88, 0.92}},
                                                     {"diffusion", {0.86, 0.79, 0.89}},
                                                     {"nccut", {0.89, 0.79, 0.90}},
                                                     {"grabcut", {0.89, 0.78, 0.90}}};
  const Scores floor = floors.at(method.name);
  const Scores scores = scores_of(method);
  CHECK(scores.box > floor.box);
  CHECK(scores.strokes > floor.strokes);
  CHECK(scores.corrected > floor.corrected);
}

}  // namespace strokecut::test::accuracy
