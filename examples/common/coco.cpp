#include "common/coco.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "common/coordinates.hpp"
#include "common/polygons.hpp"
#include "common/text.hpp"
#include "strokecut/core/error.hpp"
#include "strokecut/core/limits.hpp"
#include "strokecut/output/run_lengths.hpp"

namespace strokecut::app {
namespace {

/// What tools write for "not given": null, false, 0, NaN, "", [] or {}.
bool is_blank(const Json& value) {
  if (value.is_string()) {
    return value.get_ref<const std::string&>().empty() || to_text(value) == "NaN";
  }
  return value.empty() || value == false || value == 0;
}

bool are_coordinates(const Json& list) {
  return list.is_array() && std::all_of(list.begin(), list.end(), [](const Json& value) {
           return value.is_number() && std::abs(value.get<double>()) <= max_coordinate;
         });
}

std::optional<std::array<double, 4>> bbox_numbers(const Json& annotation) {
  const Json& bbox = field(annotation, "bbox");
  if (bbox.size() != 4 || !are_coordinates(bbox)) {
    return std::nullopt;
  }
  return bbox.get<std::array<double, 4>>();
}

/// Whether the ring has the box's four corners and no other point. Tools differ by a pixel.
bool traces_box(const Json& ring, const std::array<double, 4>& box) {
  if ((ring.size() != 8 && ring.size() != 10) || !are_coordinates(ring)) {
    return false;
  }
  std::set<std::pair<double, double>> corners;
  std::array<std::set<double>, 2> sides;
  for (std::size_t i = 0; i < ring.size(); i += 2) {
    corners.emplace(ring[i].get<double>(), ring[i + 1].get<double>());
    sides[0].insert(ring[i].get<double>());
    sides[1].insert(ring[i + 1].get<double>());
  }
  const auto spans_box = [&](std::size_t axis) {
    const std::set<double>& ends = sides.at(axis);
    return ends.size() == 2 && std::abs(*ends.begin() - box.at(axis)) <= 1 &&
           std::abs(*ends.rbegin() - box.at(axis) - box.at(axis + 2)) <= 1;
  };
  return corners.size() == 4 && spans_box(0) && spans_box(1);
}

/// Undoes RunLengths::compressed(). None if the text is not of that form.
std::optional<std::vector<std::int64_t>> expanded_counts(std::string_view text) {
  constexpr int sign_bit = 0x10;
  constexpr int more_bit = 0x20;
  std::vector<std::int64_t> counts;
  std::int64_t count = 0;
  int shift = 0;
  for (const char letter : text) {
    const int bits = letter - '0';
    if (bits < 0 || bits >= 2 * more_bit || shift > 30) {
      return std::nullopt;
    }
    count += std::int64_t{bits & (more_bit - 1)} << shift;
    shift += 5;
    if ((bits & more_bit) == 0) {
      count -= (bits & sign_bit) != 0 ? std::int64_t{1} << shift : 0;
      counts.push_back(count + (counts.size() > 2 ? counts[counts.size() - 2] : 0));
      count = shift = 0;
    }
  }
  return counts;
}

std::optional<std::vector<std::int64_t>> counts_of(const Json& runs) {
  const Json& counts = field(runs, "counts");
  if (is_blank(counts)) {
    return std::vector<std::int64_t>();
  }
  if (counts.is_string()) {
    return expanded_counts(counts.get_ref<const std::string&>());
  }
  const auto is_count = [](const Json& count) {
    return count.is_number() && std::abs(count.get<double>()) < 1e10;
  };
  if (!counts.is_array() || !std::all_of(counts.begin(), counts.end(), is_count)) {
    return std::nullopt;
  }
  return counts.get<std::vector<std::int64_t>>();
}

Segmentation kind_of_runs(const Json& runs, const std::array<double, 4>& box) {
  const auto counts = counts_of(runs);
  if (!counts || (!runs.contains("counts") && !std::all_of(runs.begin(), runs.end(), is_blank))) {
    return Segmentation::mask;  // Of a form that is not ours to judge.
  }
  std::set<std::int64_t> heights;  // Of the runs of object and, between them, of background.
  std::set<std::int64_t> gaps;
  for (std::size_t i = 1; i < counts->size(); i += 2) {
    heights.insert((*counts)[i]);
    if (i > 1) {
      gaps.insert((*counts)[i - 1]);
    }
  }
  if (heights.empty() || heights == std::set<std::int64_t>{0}) {
    return Segmentation::none;
  }
  // A filled box is one equal run in each column, each a whole column after the last. A true mask
  // of a few pixels may well be that too.
  constexpr std::int64_t least_side = 5;
  const Json& size = field(runs, "size");
  const auto width = static_cast<std::int64_t>(counts->size() / 2);
  const std::int64_t height = *heights.begin();
  const bool fills_box = heights.size() == 1 && gaps.size() == 1 && size.is_array() &&
                         !size.empty() && size[0] == height + *gaps.begin() &&
                         smaller(width, height) >= least_side &&
                         std::abs(static_cast<double>(width) - box[2]) < 2 &&
                         std::abs(static_cast<double>(height) - box[3]) < 2;
  return fills_box ? Segmentation::the_box : Segmentation::mask;
}

/// A list of one polygon or of one object of run lengths may stand for it.
const Json& only_shape(const Json& mask) {
  return mask.is_array() && mask.size() == 1 ? mask[0] : mask;
}

Spans mask_of_runs(const Json& runs, Size size) {
  const auto counts = counts_of(runs);
  require(counts && runs.contains("counts"), "its segmentation has no counts that can be read");
  if (field(runs, "size") != Json{size.height, size.width}) {
    throw Error("its run lengths have the height and width " + to_text(field(runs, "size")) +
                " but the upright image is " + to_string(size));
  }
  // Each column is taken as a row, and the crop is then transposed.
  Spans columns;
  std::int64_t begin = 0;
  for (std::size_t i = 0; i < counts->size(); ++i) {
    const std::int64_t end = begin + (*counts)[i];
    require(end >= begin && end <= size.area(), "its run lengths do not fit the image");
    while (i % 2 == 1 && begin < end) {
      const auto top = static_cast<int>(begin % size.height);
      const auto length = static_cast<int>(smaller<std::int64_t>(end - begin, size.height - top));
      columns.push_back({static_cast<int>(begin / size.height), top, top + length, foreground});
      begin += length;
    }
    begin = end;
  }
  if (columns.empty()) {
    return {};
  }
  const Rect turned = bounds_of(columns);
  const LabelMap crop = cropped(columns, turned);
  Spans mask = spans_of(
      LabelMap::from_ids({turned.height, turned.width}, [&](int x, int y) { return crop(y, x); }),
      background);
  for (Span& span : mask) {
    span = {span.y + turned.x, span.begin + turned.y, span.end + turned.y, foreground};
  }
  return mask;
}

/// Takes the runs of a crop, so that a small object in a large picture costs little.
RunLengths runs_of_mask(const Spans& mask, Size size) {
  RunLengths runs{size, {}, area_of(mask), bounds_of(mask)};
  Rect crop = hull(runs.box, {runs.box.x, runs.box.y, 1, 1});
  ++crop.height;  // No run then goes on into the next column.
  int in_crop = 0;
  int written = 0;
  const std::vector<int> counts = run_lengths(cropped(mask, crop)).counts;
  for (std::size_t i = 0; i + 1 < counts.size(); i += 2) {
    in_crop += counts[i];
    const int begin =
        (crop.x + in_crop / crop.height) * size.height + crop.y + in_crop % crop.height;
    if (begin == written && i > 0) {
      runs.counts.back() += counts[i + 1];
    } else {
      runs.counts.insert(runs.counts.end(), {begin - written, counts[i + 1]});
    }
    in_crop += counts[i + 1];
    written = begin + counts[i + 1];
  }
  if (written < size.area()) {
    runs.counts.push_back(static_cast<int>(size.area()) - written);
  }
  return runs;
}

}  // namespace

Rect box_of(const Json& annotation) {
  const std::string subject = "its bbox " + in_quotes(to_text(field(annotation, "bbox")));
  const auto numbers = bbox_numbers(annotation);
  if (!numbers) {
    throw Error(subject + " is not four numbers of pixels");
  }
  if (*numbers == std::array<double, 4>{0, 0, 1, 1}) {
    throw Error(subject + " is the whole picture in shares: multiply by its width and height");
  }
  return pixel_box(*numbers, subject);
}

Segmentation segmentation_of(const Json& annotation) {
  const Json& mask = field(annotation, "segmentation");
  if (is_blank(mask) || (mask.is_array() && std::all_of(mask.begin(), mask.end(), is_blank))) {
    return Segmentation::none;
  }
  // A crowd's region is no object's outline, and a mask that was found may well be a rectangle.
  constexpr std::array<double, 4> no_box = {};
  const bool is_meant = is_crowd(annotation) || annotation.contains("predicted_iou");
  const std::array<double, 4> box = is_meant ? no_box : bbox_numbers(annotation).value_or(no_box);
  const Json& only = only_shape(mask);
  if (only.is_object()) {
    return kind_of_runs(only, box);
  }
  return traces_box(only, box) ? Segmentation::the_box : Segmentation::mask;
}

bool is_crowd(const Json& annotation) { return !is_blank(field(annotation, "iscrowd")); }

Spans mask_of(const Json& annotation, Size size) {
  const Json& mask = field(annotation, "segmentation");
  if (only_shape(mask).is_object()) {
    return mask_of_runs(only_shape(mask), size);
  }
  std::vector<Ring> polygons;
  for (const Json& ring : are_coordinates(mask) || !mask.is_array() ? Json::array({mask}) : mask) {
    require(are_coordinates(ring) && ring.size() % 2 == 0,
            "its segmentation is neither polygons nor run lengths");
    polygons.push_back(ring.get<Ring>());
  }
  return filled(polygons, size);
}

Json coco_mask(const Spans& mask, Size size, MaskForm form) {
  Json shape = Json::array();
  if (form == MaskForm::run_lengths) {
    shape = {{"size", {size.height, size.width}},
             {"counts", runs_of_mask(mask, size).compressed()}};
  } else {
    for (const Ring& ring : polygons_of(mask, Filling::centres)) {
      Json& numbers = shape.emplace_back(Json::array());
      for (const double number : ring) {  // 3 is shorter than 3.0.
        numbers.push_back(number == std::floor(number) ? Json(std::lrint(number)) : Json(number));
      }
    }
  }
  return {{"segmentation", std::move(shape)}, {"area", area_of(mask)}};
}

Size stated_size(const Json& entry) {
  const auto side = [&](const char* name) {
    const Json& stated = field(entry, name);
    const double number =
        number_in(stated.is_string() ? stated.get<std::string>() : to_text(stated)).value_or(-1);
    if (is_blank(stated)) {
      return 0;
    }
    const bool is_whole = number == std::floor(number) && std::abs(number) <= max_coordinate;
    return is_whole ? static_cast<int>(number) : -1;
  };
  return {side("width"), side("height")};
}

}  // namespace strokecut::app
