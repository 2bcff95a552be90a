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
#include "common/text.hpp"
#include "strokecut/core/error.hpp"
#include "strokecut/core/limits.hpp"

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

}  // namespace

Json load_coco(const std::filesystem::path& path) {
  Json document = load_json(path, max_coco_megabytes);
  if (!field(document, "images").is_array() || !field(document, "annotations").is_array()) {
    throw Error(path.string() + " is not a COCO file: it needs images and annotations");
  }
  return document;
}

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
  // A crowd's region is no object's outline, whatever its shape.
  constexpr std::array<double, 4> no_box = {};
  const std::array<double, 4> box =
      is_blank(field(annotation, "iscrowd")) ? bbox_numbers(annotation).value_or(no_box) : no_box;
  const Json& only = mask.is_array() && mask.size() == 1 ? mask[0] : mask;
  if (only.is_object()) {
    return kind_of_runs(only, box);
  }
  return traces_box(only, box) ? Segmentation::the_box : Segmentation::mask;
}

void check_stated_size(const Json& entry, Size size) {
  const auto differs = [&](const char* name, int actual) {
    const Json& stated = field(entry, name);
    const bool is_unknown = is_blank(stated) || stated == "0";
    return !is_unknown && stated != actual && stated != std::to_string(actual);
  };
  if (differs("width", size.width) || differs("height", size.height)) {
    throw Error("the COCO file gives its size as " + to_text(field(entry, "width")) + "x" +
                to_text(field(entry, "height")) + " but the upright image is " + to_string(size));
  }
}

}  // namespace strokecut::app
