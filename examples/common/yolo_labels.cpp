#include "common/yolo_labels.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>

#include "common/coordinates.hpp"
#include "common/hash.hpp"
#include "common/notes.hpp"
#include "common/paths.hpp"
#include "common/polygons.hpp"
#include "common/text.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

constexpr std::size_t most_megabytes = 100;
constexpr const char* side_format = "strokecut-notes";
constexpr int side_version = 1;
constexpr std::string_view blanks = " \t";

/// The corners of a polygon, or of a box, in shares of the picture.
struct Shape {
  Ring corners;
  bool is_box = false;
  std::string fault = {};
};

Ring corners_of(double left, double top, double right, double bottom) {
  return {left, top, right, top, right, bottom, left, bottom};
}

Shape parse_shape(const std::string& text) {
  constexpr double overhang = 0.5;  // A detector's box may stick out of the picture.
  const auto faulty = [&](const std::string& cause) {
    return Shape{{}, false, "its shape " + in_quotes(text) + cause};
  };
  Ring numbers;
  for (const std::string_view word : split(text, blanks)) {
    const std::optional<double> number = number_in(word);
    if (!number) {
      return faulty(" holds " + in_quotes(word) + ", which is not a number such as 0.25");
    }
    if (std::abs(*number - 0.5) > 0.5 + overhang) {
      return faulty(" is not in shares of the picture: divide by its width and height");
    }
    numbers.push_back(*number);
  }
  if (numbers.size() == 4 || numbers.size() == 5) {  // The fifth is a detector's confidence.
    const double across = numbers[2] / 2;
    const double down = numbers[3] / 2;
    return {
        corners_of(numbers[0] - across, numbers[1] - down, numbers[0] + across, numbers[1] + down),
        true};
  }
  if (numbers.size() < 6 || numbers.size() % 2 != 0) {
    return faulty(" is neither a box's four numbers nor a polygon's pairs");
  }
  return {std::move(numbers)};
}

Ring in_pixels(const std::string& text, Size size) {
  Shape shape = parse_shape(text);
  require(shape.fault.empty(), shape.fault.c_str());
  for (std::size_t i = 0; i < shape.corners.size(); ++i) {
    // A share has few decimals, so a pixel's edge comes back a little to one side.
    constexpr double rounding = 0.05;
    const double exact = shape.corners[i] * (i % 2 == 0 ? size.width : size.height);
    shape.corners[i] = std::abs(exact - std::round(exact)) < rounding ? std::round(exact) : exact;
  }
  return std::move(shape.corners);
}

std::string shares_text(const Ring& corners, Size size) {
  const int decimals = larger(size.width, size.height) > 50'000 ? 8 : 6;
  std::string text;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const double share = corners[i] / (i % 2 == 0 ? size.width : size.height);
    std::array<char, 16> digits = {};
    std::to_chars(digits.data(), &digits.back(), share > 0 ? smaller(share, 1.0) : 0.0,
                  std::chars_format::fixed, decimals);
    text.append(i > 0 ? " " : "").append(digits.data());
  }
  return text;
}

/// Whether its sides are upright and level, and it has no other corners than a rectangle's.
bool is_rectangle(const Ring& corners) {
  std::array<std::set<double>, 2> edges;
  bool is_level = true;
  for (std::size_t i = 0; i < corners.size() && corners.size() <= 10; i += 2) {
    edges[0].insert(corners[i]);
    edges[1].insert(corners[i + 1]);
    is_level = is_level && (corners[i] == corners[(i + 2) % corners.size()] ||
                            corners[i + 1] == corners[(i + 3) % corners.size()]);
  }
  return corners.size() >= 8 && corners.size() <= 10 && is_level && edges[0].size() <= 2 &&
         edges[1].size() <= 2;
}

std::string text_of(const YoloLine& line) {
  return line.category + (line.shape.empty() ? "" : " ") + line.shape;
}

void add_notes(const std::filesystem::path& side_file, YoloLines& lines) {
  const Json stored = load_json(side_file, most_megabytes);
  if (field(stored, "format") != side_format || field(stored, "version") != side_version) {
    throw Error(side_file.string() + " is no side file that this version knows");
  }
  for (YoloLine& line : lines) {
    if (const Json& notes = field(field(stored, "lines"), hash_of(text_of(line)).c_str());
        notes.is_object()) {
      line.notes = notes;
    }
  }
}

}  // namespace

int YoloLine::class_among(int classes) const {
  const double index = number_in(category).value_or(-1);
  return index >= 0 && index < classes && index == std::floor(index) ? static_cast<int>(index) : -1;
}

bool YoloLine::has_mask() const {
  const Shape parsed = parse_shape(shape);
  const bool is_meant = notes.contains(note::is_mask);
  return parsed.fault.empty() && !parsed.is_box && (is_meant || !is_rectangle(parsed.corners));
}

Rect YoloLine::box(Size size) const {
  const Ring corners = in_pixels(shape, size);
  std::array low = {corners[0], corners[1]};
  std::array high = low;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    low.at(i % 2) = smaller(low.at(i % 2), corners[i]);
    high.at(i % 2) = larger(high.at(i % 2), corners[i]);
  }
  const auto edges = [&](std::size_t axis) {
    const bool is_flat = high.at(axis) == low.at(axis) && !has_mask();
    const auto first = static_cast<int>(std::floor(low.at(axis)));
    return std::pair{first, is_flat ? first : static_cast<int>(std::ceil(high.at(axis)))};
  };
  const auto [left, right] = edges(0);
  const auto [top, bottom] = edges(1);
  return Rect::from_edges(left, top, right, bottom);
}

Spans YoloLine::mask(Size size) const { return filled_with_sides(in_pixels(shape, size), size); }

void YoloLine::set_box(Rect box, Size size) {
  shape = shares_text(corners_of(box.x, box.y, box.right(), box.bottom()), size);
}

void YoloLine::set_mask(const Spans& mask, Size size) {
  const Ring polygon = joined_polygon_of(mask);
  shape = shares_text(polygon, size);
  set_note(notes, note::fault, {});
  set_note(notes, note::is_mask, is_rectangle(polygon) ? Json(true) : Json());
}

std::filesystem::path labels_file_of(const std::filesystem::path& image) {
  constexpr std::string_view images = "/images/";
  std::string path = "/" + image.generic_string();
  if (const std::size_t found = path.rfind(images); found != std::string::npos) {
    path.replace(found, images.size(), "/labels/");
  }
  return std::filesystem::path(path.substr(1)).replace_extension(".txt");
}

std::filesystem::path side_file_of(std::filesystem::path labels) {
  return labels.replace_extension(".strokecut.json");
}

YoloLines load_yolo_lines(const std::filesystem::path& labels) {
  YoloLines lines;
  if (!is_present(labels)) {
    return lines;
  }
  const std::string text = load_text(labels, most_megabytes);
  int number = 1;
  const char* counted = text.data();
  for (const std::string_view whole : split(text, "\r\n")) {
    number += static_cast<int>(std::count(counted, whole.data(), '\n'));
    counted = whole.data();
    if (const std::string_view line = trimmed(whole); !line.empty()) {
      const std::size_t end = smaller(line.find_first_of(blanks), line.size());
      lines.push_back(
          {std::string(line.substr(0, end)), std::string(trimmed(line.substr(end))), {}, number});
    }
  }
  if (is_present(side_file_of(labels))) {
    add_notes(side_file_of(labels), lines);
  }
  return lines;
}

void turn_boxes_to_polygons(YoloLines& lines) {
  for (YoloLine& line : lines) {
    if (const Shape shape = parse_shape(line.shape); shape.is_box) {
      line.shape = shares_text(shape.corners, {1, 1});
    }
  }
}

void save_yolo_labels(const std::filesystem::path& file, const YoloLines& lines) {
  std::string text;
  for (const YoloLine& line : lines) {
    text += text_of(line) + "\n";
  }
  save_text(file, text);
}

void save_side_file(const std::filesystem::path& file, const YoloLines& lines) {
  Json notes = Json::object();
  for (const YoloLine& line : lines) {
    if (!line.notes.empty()) {
      notes[hash_of(text_of(line))] = line.notes;
    }
  }
  save_json(file, {{"format", side_format}, {"version", side_version}, {"lines", notes}});
}

}  // namespace strokecut::app
