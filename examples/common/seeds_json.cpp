#include "common/seeds_json.hpp"

#include <cmath>
#include <limits>
#include <vector>

#include "common/json.hpp"
#include "common/text.hpp"
#include "strokecut/io/input.hpp"

namespace strokecut::app {
namespace {

constexpr const char* seeds_format = "strokecut-seeds";
constexpr int seeds_version = 1;

Json mark_to_json(const Mark& mark) {
  if (const auto* stroke = std::get_if<Stroke>(&mark)) {
    Json object = {{"type", stroke->label ? "stroke" : "eraser"},
                   {"radius", stroke->radius},
                   {"points", points_to_json(stroke->points)}};
    if (stroke->label) {
      object["label"] = *stroke->label;
    }
    return object;
  }
  Json spans = Json::array();
  for (const Span& span : std::get<Spans>(mark)) {
    spans.push_back({span.y, span.begin, span.end, span.label});
  }
  return {{"type", "raster"}, {"spans", std::move(spans)}};
}

/// A value in the file. Its errors say where it is, such as `/marks/2/radius`.
class Field {
 public:
  Field(const Json& value, std::string place) : value_(value), place_(std::move(place)) {}

  [[nodiscard]] bool has(const char* key) const {
    return value_.contains(key) && !value_[key].is_null();
  }

  [[nodiscard]] Field operator[](const char* key) const {
    expect(value_.is_object(), "an object");
    if (!has(key)) {
      throw Error(place_ + "/" + key + " is missing");
    }
    return {value_[key], place_ + "/" + key};
  }

  /// Calls `visit` with each element of a list.
  template <class Visit>
  void for_each(const Visit& visit) const {
    expect(value_.is_array(), "a list");
    for (std::size_t i = 0; i < value_.size(); ++i) {
      visit(Field(value_[i], place_ + "/" + std::to_string(i)));
    }
  }

  [[nodiscard]] std::string text() const {
    expect(value_.is_string(), "text");
    return value_.get<std::string>();
  }

  [[nodiscard]] double number() const {
    expect(value_.is_number(), "a number");
    return value_.get<double>();
  }

  [[nodiscard]] int whole(int least = -max_coordinate, int most = max_coordinate) const {
    const double value = number();
    if (value < least || value > most || value != std::floor(value)) {
      fail("a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return static_cast<int>(value);
  }

  [[nodiscard]] Label label() const {
    return static_cast<Label>(whole(0, std::numeric_limits<Label>::max()));
  }

  /// The elements of a list of exactly `count`.
  [[nodiscard]] std::vector<Field> tuple(int count) const {
    if (!value_.is_array() || count_of(value_) != count) {
      fail("a list of " + std::to_string(count) + " numbers");
    }
    std::vector<Field> elements;
    for_each([&](const Field& element) { elements.push_back(element); });
    return elements;
  }

  [[nodiscard]] std::vector<Point> points() const {
    std::vector<Point> list;
    for_each([&](const Field& point) {
      const std::vector<Field> xy = point.tuple(2);
      list.push_back({xy[0].whole(), xy[1].whole()});
    });
    return list;
  }

  void expect(bool holds, const char* wanted) const {
    if (!holds) {
      fail(wanted);
    }
  }

 private:
  [[noreturn]] void fail(const std::string& wanted) const {
    throw Error(place_ + " must be " + wanted + ", not " +
                in_quotes(value_.is_string() ? value_.get<std::string>() : value_.dump()));
  }

  const Json& value_;
  std::string place_;
};

void read_region(const Field& region, Seeds& seeds) {
  std::optional<Rect> box;
  if (region.has("box") || !region.has("polygon")) {
    const std::vector<Field> numbers = region["box"].tuple(4);
    box = Rect{numbers[0].whole(), numbers[1].whole(), numbers[2].whole(), numbers[3].whole()};
  }
  if (region.has("polygon")) {
    seeds.set_region(region["polygon"].points(), box);
  } else {
    seeds.set_region(*box);
  }
}

Mark read_mark(const Field& mark) {
  const std::string type = mark["type"].text();
  if (type == "raster") {
    Spans spans;
    mark["spans"].for_each([&](const Field& span) {
      const std::vector<Field> parts = span.tuple(4);
      spans.push_back({parts[0].whole(), parts[1].whole(), parts[2].whole(), parts[3].label()});
    });
    return spans;
  }
  mark["type"].expect(type == "stroke" || type == "eraser", "stroke, eraser or raster");
  return Stroke{type == "stroke" ? std::optional(mark["label"].label()) : std::nullopt,
                mark["points"].points(), mark["radius"].number()};
}

SavedSeeds read_seeds(const Json& document, Size image_size) {
  if (!document.contains("format") || document["format"] != seeds_format) {
    throw Error(std::string(R"(it is not a file of seeds: it lacks "format": ")") + seeds_format +
                '"');
  }
  const Field root(document, "");
  if (const int version = root["version"].whole(1); version > seeds_version) {
    throw Error("it has version " + std::to_string(version) + ", and this program reads up to " +
                std::to_string(seeds_version) + ": update strokecut");
  }
  if (const Size size{root["width"].whole(), root["height"].whole()}; size != image_size) {
    throw Error("the seeds are " + to_string(size) + " but the image is " + to_string(image_size));
  }
  SavedSeeds saved{Seeds(image_size), root.has("method") ? root["method"].text() : ""};
  if (root.has("region")) {
    read_region(root["region"], saved.seeds);
  }
  if (root.has("marks")) {
    root["marks"].for_each([&](const Field& mark) { saved.seeds.add(read_mark(mark)); });
  }
  return saved;
}

}  // namespace

void save_seeds(const std::filesystem::path& path, const SavedSeeds& saved) {
  const Seeds& seeds = saved.seeds;
  Json document = {{"format", seeds_format},
                   {"version", seeds_version},
                   {"width", seeds.size().width},
                   {"height", seeds.size().height},
                   {"marks", Json::array()}};
  if (!saved.method.empty()) {
    document["method"] = saved.method;
  }
  if (const auto& region = seeds.region()) {
    document["region"]["box"] = {region->box.x, region->box.y, region->box.width,
                                 region->box.height};
    if (!region->polygon.empty()) {
      document["region"]["polygon"] = points_to_json(region->polygon);
    }
  }
  for (const auto& mark : seeds.marks()) {
    document["marks"].push_back(mark_to_json(*mark));
  }
  save_json(path, document);
}

SavedSeeds load_seeds(const std::filesystem::path& path, Size image_size) {
  const Json document = load_json(path, max_seeds_megabytes);
  return reading(path, [&] { return read_seeds(document, image_size); });
}

}  // namespace strokecut::app
