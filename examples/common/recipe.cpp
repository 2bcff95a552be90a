#include "common/recipe.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace strokecut::app {
namespace {

/// Each layer over those before it. Halving keeps the cost near that of the spans themselves.
Spans stacked(std::span<const Spans> layers) {
  if (layers.size() < 2) {
    return layers.empty() ? Spans() : layers.front();
  }
  const std::size_t half = layers.size() / 2;
  return overlaid(stacked(layers.first(half)), stacked(layers.subspan(half)));
}

}  // namespace

Result Recipe::follow(AnySegmenter& segmenter, const Progress& progress) const {
  const auto& marks = seeds.marks();
  int next = smaller(marks_at_once.value_or(count_of(marks)), count_of(marks));
  Seeds so_far = seeds;
  if (next < count_of(marks)) {
    so_far.clear_marks();
    for (int i = 0; i < next; ++i) {
      so_far.add(*at(marks, i));
    }
  }
  const SharedSpans& first = start ? start : given;
  Result result = first
                      ? segmenter.refine(
                            so_far, Result::from_mask(as_label_map(seeds.size(), *first)), progress)
                      : segmenter.run(so_far, progress);
  for (; next < count_of(marks); ++next) {
    so_far.add(*at(marks, next));
    result = segmenter.refine(so_far, std::move(result), progress);
  }
  return result;
}

LabelMap as_label_map(Size size, const Spans& pixels) {
  LabelMap mask(BytePlane(size), {background, foreground});
  paint(pixels, mask);
  return mask;
}

Label label_of(const SavedObject& object, const std::vector<SavedObject>& all) {
  return all.size() == 1 ? foreground : static_cast<Label>(object.id);
}

Spans visible_pixels(const std::vector<SavedObject>& objects) {
  std::vector<std::pair<std::ptrdiff_t, int>> largest_first;
  for (int i = 0; i < count_of(objects); ++i) {
    if (const SharedSpans& mask = at(objects, i).mask) {
      largest_first.emplace_back(-area_of(*mask), i);
    }
  }
  std::sort(largest_first.begin(), largest_first.end());
  std::vector<Spans> layers;
  for (const auto& [area, index] : largest_first) {
    const SavedObject& object = at(objects, index);
    for (Span& span : layers.emplace_back(*object.mask)) {
      span.label = label_of(object, objects);
    }
  }
  return stacked(layers);
}

Result follow_all(std::vector<SavedObject> objects, AnySegmenter& segmenter,
                  const Progress& progress) {
  std::vector<Rect> places;
  places.reserve(objects.size());
  for (const SavedObject& object : objects) {
    places.push_back(object.recipe.place());
  }
  std::vector<float> predictions;
  for (int i = 0; i < count_of(objects); ++i) {
    SavedObject& object = at(objects, i);
    object.mask = nullptr;
    if (!object.recipe.names_an_object()) {
      continue;
    }
    std::vector<Rect> known = places;
    known.erase(known.begin() + i);
    std::erase_if(known, [](Rect place) { return place.empty(); });
    known.resize(static_cast<std::size_t>(smaller(object.recipe.neighbours, count_of(known))));
    object.recipe.seeds.set_neighbours(Neighbours(known));
    const Result result = object.recipe.follow(segmenter, progress);
    object.mask = std::make_shared<const Spans>(spans_of(result.labels, background));
    predictions.push_back(result.predicted_iou);
  }
  Result all = Result::from_mask(LabelMap(segmenter.image().size()));
  paint(visible_pixels(objects), all.labels);
  all.predicted_iou = 0;
  for (const float prediction : predictions) {
    all.predicted_iou += prediction / static_cast<float>(predictions.size());
  }
  return all;
}

}  // namespace strokecut::app
