#include "common/annotations.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "common/coco_set.hpp"
#include "common/paths.hpp"
#include "common/polygons.hpp"

namespace strokecut::app {

std::vector<Annotation> annotations_of(const Result& result, const std::string& object_class) {
  std::map<Label, Spans> masks;
  for (const Span& span : spans_of(result.labels, background)) {
    masks[span.label].push_back(span);
  }
  std::vector<Annotation> annotations;
  annotations.reserve(masks.size());
  for (auto& [id, mask] : masks) {
    annotations.push_back({id, id == foreground ? object_class : std::to_string(id),
                           std::move(mask), result.predicted_iou});
  }
  return annotations;
}

LabelMap in_colours(const std::vector<Spans>& masks, Size size) {
  constexpr int labels = 250;  // The colours repeat, but touching masks keep a line between them.
  std::multimap<std::ptrdiff_t, int, std::greater<>> by_area;
  for (int i = 0; i < count_of(masks); ++i) {
    by_area.emplace(area_of(at(masks, i)), i);
  }
  BytePlane indices(size);
  for (const auto& [area, i] : by_area) {
    for (const Span& span : at(masks, i)) {
      std::fill_n(&indices(span.begin, span.y), span.end - span.begin,
                  static_cast<std::uint8_t>(1 + i % labels));
    }
  }
  std::vector<Label> ids(1 + smaller<std::size_t>(masks.size(), labels));
  std::iota(ids.begin(), ids.end(), background);
  return {std::move(indices), std::move(ids)};
}

void save_coco(const std::filesystem::path& file, const std::vector<Annotation>& annotations,
               const std::string& file_name, Size size, MaskForm form) {
  CocoSet set(form);
  const int picture = set.add_picture(file_name, size);
  for (const Annotation& each : annotations) {
    if (!each.mask.empty()) {
      set.add_object(picture, set.add_class(each.class_name), size, each.mask, each.predicted_iou);
    }
  }
  set.write(file);
}

void save_labelme(const std::filesystem::path& file, const std::vector<Annotation>& annotations,
                  const std::filesystem::path& image, Size size) {
  Json shapes = Json::array();
  for (const Annotation& each : annotations) {
    for (const Ring& ring : polygons_of(each.mask, Filling::by_rows)) {
      Json points = Json::array();
      for (std::size_t i = 0; i < ring.size(); i += 2) {
        points.push_back({ring[i], ring[i + 1]});
      }
      shapes.push_back({{"label", each.class_name},
                        {"points", std::move(points)},
                        {"group_id", each.id},
                        {"shape_type", "polygon"},
                        {"flags", Json::object()}});
    }
  }
  // LabelMe looks for the image from the JSON file's folder.
  save_json(file, {{"version", "5.0.1"},
                   {"flags", Json::object()},
                   {"shapes", std::move(shapes)},
                   {"imagePath", path_from(file.parent_path(), image)},
                   {"imageData", nullptr},
                   {"imageWidth", size.width},
                   {"imageHeight", size.height}});
}

}  // namespace strokecut::app
