#include "common/annotations.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "strokecut/output/outline.hpp"
#include "strokecut/output/run_lengths.hpp"

namespace strokecut::app {
namespace {

std::vector<Label> annotated_ids(const LabelMap& labels) {
  std::vector<Label> ids = labels.ids();
  std::erase(ids, background);
  std::sort(ids.begin(), ids.end());
  return ids;
}

std::string category_name(Label id) { return id == foreground ? "object" : std::to_string(id); }

/// LabelMe's tools count the pixels on a polygon's sides as inside. So the points must be the
/// piece's outermost pixels, where an outline's right and bottom sides lie just beyond them.
Polygon through_pixels(const Polygon& corners) {
  const int count = count_of(corners);
  Polygon pixels;
  for (int i = 0; i < count; ++i) {
    const Point heading = at(corners, (i + 1) % count) - at(corners, (i + count - 1) % count);
    const Point pixel = at(corners, i) - Point{heading.y > 0 ? 1 : 0, heading.x < 0 ? 1 : 0};
    pixels.push_back({larger(pixel.x, 0), larger(pixel.y, 0)});
  }
  return pixels;
}

}  // namespace

double in_thousandths(float share) { return std::round(1000.0 * share) / 1000; }

Json coco_mask(const LabelMap& labels, Label label) {
  const RunLengths runs = run_lengths(labels, label);
  return {{"segmentation",
           {{"size", {runs.size.height, runs.size.width}}, {"counts", runs.compressed()}}},
          {"area", runs.area},
          {"bbox", {runs.box.x, runs.box.y, runs.box.width, runs.box.height}}};
}

Json coco_document(const Result& result, const std::string& file_name) {
  const LabelMap& labels = result.labels;
  constexpr int image_id = 1;
  Json annotations = Json::array();
  Json categories = Json::array();
  for (const Label id : annotated_ids(labels)) {
    if (Json annotation = coco_mask(labels, id); annotation["area"] != 0) {
      annotation.update({{"id", annotations.size() + 1},
                         {"image_id", image_id},
                         {"category_id", id},
                         {"iscrowd", 0},
                         {"predicted_iou", in_thousandths(result.predicted_iou)}});
      annotations.push_back(std::move(annotation));
      categories.push_back({{"id", id}, {"name", category_name(id)}});
    }
  }
  const Json image = {{"id", image_id},
                      {"file_name", file_name},
                      {"width", labels.size().width},
                      {"height", labels.size().height}};
  return {{"info", {{"description", "Made with strokecut"}}},
          {"images", Json::array({image})},
          {"annotations", std::move(annotations)},
          {"categories", std::move(categories)}};
}

Json labelme_document(const LabelMap& labels, const std::string& image_path) {
  // Takes the pixels' steps off, and leaves corners few enough to edit.
  constexpr double tolerance = 1;
  Json shapes = Json::array();
  for (const Label id : annotated_ids(labels)) {
    for (const Outline& piece : outlines(labels, id, tolerance)) {
      shapes.push_back({{"label", category_name(id)},
                        {"points", points_to_json(through_pixels(with_slits(piece)))},
                        {"group_id", id},
                        {"shape_type", "polygon"},
                        {"flags", Json::object()}});
    }
  }
  return {{"version", "5.0.1"},
          {"flags", Json::object()},
          {"shapes", std::move(shapes)},
          {"imagePath", image_path},
          {"imageData", nullptr},
          {"imageWidth", labels.size().width},
          {"imageHeight", labels.size().height}};
}

}  // namespace strokecut::app
