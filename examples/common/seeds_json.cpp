#include "common/seeds_json.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "common/notes.hpp"
#include "common/prompt.hpp"
#include "common/text.hpp"
#include "strokecut/io/input.hpp"

namespace strokecut::app {
namespace {

constexpr const char* seeds_format = "strokecut-seeds";
constexpr int seeds_version = 2;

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

/// Three numbers for each span, in one list: masks are most of a file.
Json mask_to_json(const Spans& mask) {
  std::vector<int> numbers;
  for (const Span& span : mask) {
    numbers.insert(numbers.end(), {span.y, span.begin, span.end});
  }
  return numbers;
}

Json object_to_json(const SavedObject& object) {
  Json fields = recipe_to_json(object.recipe);
  fields.update({{"id", object.id}, {"class", object.class_name}, {"checked", object.checked}});
  if (object.mask) {
    fields["mask"] = mask_to_json(*object.mask);
  }
  if (object.predicted_iou) {
    fields["predicted_iou"] = in_thousandths(*object.predicted_iou);
  }
  return fields;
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

  /// False if there is no such field.
  [[nodiscard]] bool flag(const char* key) const {
    if (has(key)) {
      (*this)[key].expect(value_[key].is_boolean(), "true or false");
    }
    return has(key) && value_[key].get<bool>();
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

  /// Null if there is no such field.
  [[nodiscard]] SharedSpans mask(const char* key, Size size) const {
    if (!has(key)) {
      return nullptr;
    }
    const Json& numbers = value_[key];
    const auto fits = [](const Json& number) {
      return number.is_number_integer() && number >= 0 && number <= max_coordinate;
    };
    (*this)[key].expect(numbers.is_array() && numbers.size() % 3 == 0 &&
                            std::all_of(numbers.begin(), numbers.end(), fits),
                        "a list of three whole numbers for each span");
    Spans spans;
    for (std::size_t i = 0; i < numbers.size(); i += 3) {
      spans.push_back({numbers[i].get<int>(), numbers[i + 1].get<int>(), numbers[i + 2].get<int>(),
                       foreground});
    }
    Seeds(size).set_hint(spans);  // Throws unless they are in order and within the image.
    return std::make_shared<const Spans>(std::move(spans));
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
  } else if (region.flag("tight")) {
    seeds.set_tight_box(*box);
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

Recipe read_recipe(const Field& object, Size size) {
  Recipe recipe{Seeds(size), object.has("method") ? object["method"].text() : ""};
  if (object.has("region")) {
    read_region(object["region"], recipe.seeds);
  }
  if (object.has("marks")) {
    object["marks"].for_each([&](const Field& mark) { recipe.seeds.add(read_mark(mark)); });
  }
  recipe.given = object.mask("given", size);
  recipe.start = object.mask("start", size);
  if (object.has("marks_at_once")) {
    recipe.marks_at_once = object["marks_at_once"].whole(0);
  }
  recipe.neighbours = object.has("neighbours") ? object["neighbours"].whole(0) : 0;
  return recipe;
}

std::vector<SavedObject> read_objects(const Field& list, Size size) {
  std::vector<SavedObject> objects;
  std::set<int> ids;
  list.for_each([&](const Field& fields) {
    SavedObject object{.recipe = read_recipe(fields, size),
                       .id = fields["id"].whole(1, std::numeric_limits<Label>::max()),
                       .class_name = fields["class"].text(),
                       .checked = fields.flag("checked"),
                       .mask = fields.mask("mask", size)};
    fields["id"].expect(ids.insert(object.id).second, "an id of its own");
    require(!object.mask || !has_own_ids(object.recipe.seeds),
            "the marks of an object with a mask may have the labels 0 and 255");
    if (fields.has("predicted_iou")) {
      object.predicted_iou = static_cast<float>(fields["predicted_iou"].number());
    }
    objects.push_back(std::move(object));
  });
  return objects;
}

SavedSeeds read_seeds(const Json& document, std::optional<Size> image_size) {
  if (!document.contains("format") || document["format"] != seeds_format) {
    throw Error(std::string(R"(it is not a file of seeds: it lacks "format": ")") + seeds_format +
                '"');
  }
  const Field root(document, "");
  const int version = root["version"].whole(1);
  if (version > seeds_version) {
    throw Error("it has version " + std::to_string(version) + ", and this program reads up to " +
                std::to_string(seeds_version) + ": update strokecut");
  }
  const Size size{root["width"].whole(), root["height"].whole()};
  if (image_size && size != *image_size) {
    throw Error("the seeds are " + to_string(size) + " but the image is " + to_string(*image_size));
  }
  if (version == 1) {  // Its one prompt has the fields of an object's, at the top.
    return {size, {SavedObject{read_recipe(root, size)}}};
  }
  return {size, read_objects(root["objects"], size)};
}

}  // namespace

Json recipe_to_json(const Recipe& recipe) {
  Json fields = {{"marks", Json::array()}};
  for (const auto& mark : recipe.seeds.marks()) {
    fields["marks"].push_back(mark_to_json(*mark));
  }
  if (!recipe.method.empty()) {
    fields["method"] = recipe.method;
  }
  if (const auto& region = recipe.seeds.region()) {
    fields["region"]["box"] = {region->box.x, region->box.y, region->box.width, region->box.height};
    if (!region->polygon.empty()) {
      fields["region"]["polygon"] = points_to_json(region->polygon);
    }
    if (region->is_tight) {
      fields["region"]["tight"] = true;
    }
  }
  if (recipe.given) {
    fields["given"] = mask_to_json(*recipe.given);
  }
  if (recipe.start && recipe.start != recipe.given) {
    fields["start"] = mask_to_json(*recipe.start);
  }
  if (recipe.marks_at_once) {
    fields["marks_at_once"] = *recipe.marks_at_once;
  }
  if (recipe.neighbours > 0) {
    fields["neighbours"] = recipe.neighbours;
  }
  return fields;
}

Recipe recipe_from_json(const Json& object, Size image_size) {
  return read_recipe(Field(object, ""), image_size);
}

void save_seeds(const std::filesystem::path& path, const SavedSeeds& saved) {
  Json document = {{"format", seeds_format},
                   {"version", seeds_version},
                   {"width", saved.size.width},
                   {"height", saved.size.height},
                   {"objects", Json::array()}};
  for (const SavedObject& object : saved.objects) {
    document["objects"].push_back(object_to_json(object));
  }
  save_json(path, document);
}

SavedSeeds load_seeds(const std::filesystem::path& path, std::optional<Size> image_size) {
  const Json document = load_json(path, max_seeds_megabytes);
  return reading(path, [&] { return read_seeds(document, image_size); });
}

}  // namespace strokecut::app
