#include "common/seeds_json.hpp"

#include "common/json.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace strokecut::test {
namespace {

/// Files like this one are on people's disks: it must always load, and never be edited.
constexpr const char* seeds_of_version_1 = R"({
  "format": "strokecut-seeds", "version": 1, "width": 40, "height": 30, "method": "nccut",
  "region": {"box": [2, 3, 29, 23], "polygon": [[2, 3], [30, 3], [16, 25]]},
  "marks": [
    {"type": "raster", "spans": [[4, 10, 14, 300], [5, 0, 2, 0]]},
    {"type": "stroke", "label": 255, "radius": 1.5, "points": [[10, 10], [20, 12]]},
    {"type": "eraser", "radius": 2, "points": [[15, 11]]}
  ]})";

/// The same holds for this one.
constexpr const char* seeds_of_version_2 = R"({
  "format": "strokecut-seeds", "version": 2, "width": 40, "height": 30,
  "objects": [
    {"id": 1, "class": "cup", "checked": true, "predicted_iou": 0.875, "method": "fusion",
     "region": {"box": [2, 3, 29, 23], "tight": true}, "marks_at_once": 0,
     "marks": [{"type": "stroke", "label": 0, "radius": 0, "points": [[4, 5]]}],
     "mask": [8, 10, 14, 9, 9, 15]},
    {"id": 300, "class": "spoon", "checked": false, "neighbours": 1, "marks": [],
     "given": [20, 0, 40], "start": [21, 1, 39], "mask": []}
  ]})";

TEST_CASE("seeds of version 1 load, and are the same once saved again") {
  Seeds expected({40, 30});
  expected.set_region(Polygon{{2, 3}, {30, 3}, {16, 25}});
  expected.add(Spans{{4, 10, 14, 300}, {5, 0, 2, background}});
  expected.add_stroke(foreground, {{10, 10}, {20, 12}}, 1.5);
  expected.erase({{15, 11}}, 2);

  const Scratch scratch;
  const auto old = app::load_seeds(scratch.write("old.json", seeds_of_version_1), Size{40, 30});
  app::save_seeds(scratch / "new.json", old);
  for (const auto& saved : {old, app::load_seeds(scratch / "new.json", std::nullopt)}) {
    REQUIRE(saved.objects.size() == 1);
    CHECK(saved.objects[0].recipe.seeds == expected);
    CHECK(saved.objects[0].recipe.seeds.marks().size() == 3);
    CHECK(saved.objects[0].recipe.method == "nccut");
  }
}

TEST_CASE("objects of version 2 load, and are saved as they came") {
  const Scratch scratch;
  const auto saved = app::load_seeds(scratch.write("old.json", seeds_of_version_2), Size{40, 30});
  REQUIRE(saved.objects.size() == 2);
  const app::SavedObject& cup = saved.objects[0];
  CHECK(cup.class_name == "cup");
  CHECK(cup.checked);
  CHECK(cup.recipe.seeds.has_tight_box());
  CHECK(*cup.mask == Spans{{8, 10, 14, foreground}, {9, 9, 15, foreground}});
  CHECK(saved.objects[1].recipe.place() == Rect{0, 20, 40, 1});
  app::save_seeds(scratch / "new.json", saved);
  CHECK(app::parse_json(scratch.read("new.json")) == app::parse_json(seeds_of_version_2));
}

TEST_CASE("a bad file of seeds gives an error that names it and the cause") {
  using Change = std::array<std::string, 3>;
  const auto [place, value, cause] = GENERATE(
      Change{"/version", "3", "version 3"}, Change{"/format", "null", "not a file of seeds"},
      Change{"", "[1]", "not a file of seeds"},
      Change{"/width", "41", "the seeds are 41x30 but the image is 40x30"},
      Change{"/marks/1/label", "65536", "/marks/1/label must be a whole number from 0 to 65535"},
      Change{"/marks/1/points/0", "[1]", "/marks/1/points/0 must be a list of 2 numbers"},
      Change{"/marks/1/points/0/0", "1e99", "1e+99"}, Change{"/marks/1/radius", "-1", "radius"},
      Change{"/marks/2/radius", "null", "/marks/2/radius is missing"},
      Change{"/marks/0/type", R"("blob")", "blob"},
      Change{"/marks/0/spans/0/2", "99", "outside the 40x30 image"},
      Change{"/region", "5", "/region must be an object"},
      Change{"/objects/1/id", "1", "/objects/1/id must be an id of its own"},
      Change{"/objects/0/checked", "1", "true or false"},
      Change{"/objects/0/marks/0/label", "7", "labels 0 and 255"},
      Change{"/objects/0/mask", "[1, 2]", "three whole numbers"},
      Change{"/objects/0/mask/2", "41", "outside the 40x30 image"});
  app::Json document =
      app::parse_json(place.starts_with("/objects") ? seeds_of_version_2 : seeds_of_version_1);
  document[app::Json::json_pointer(place)] = app::parse_json(value);
  const Scratch scratch;
  const auto path = scratch.write("bad.json", document.dump());
  const std::string error = error_of([&] { app::load_seeds(path, Size{40, 30}); });
  INFO(error);
  CHECK(mentions(error, "bad.json"));
  CHECK(mentions(error, cause));
}

TEST_CASE("JSON may be nested only so deep, and brackets in text do not count") {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + R"("\"[[")" + std::string(depth, ']');
  };
  CHECK(app::parse_json(nested(app::max_json_depth)).is_array());
  CHECK(mentions(error_of([&] { app::parse_json(nested(app::max_json_depth + 1)); }), "100 deep"));
  CHECK(mentions(error_of([] { app::parse_json("{\n\"a\": tru"); }), "line 2"));
}

}  // namespace
}  // namespace strokecut::test
