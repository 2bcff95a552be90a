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

TEST_CASE("seeds of version 1 load, and are saved as they came") {
  Seeds expected({40, 30});
  expected.set_region(Polygon{{2, 3}, {30, 3}, {16, 25}});
  expected.add(Spans{{4, 10, 14, 300}, {5, 0, 2, background}});
  expected.add_stroke(foreground, {{10, 10}, {20, 12}}, 1.5);
  expected.erase({{15, 11}}, 2);

  const Scratch scratch;
  const auto saved = app::load_seeds(scratch.write("old.json", seeds_of_version_1), {40, 30});
  CHECK(saved.seeds == expected);
  CHECK(saved.method == "nccut");
  app::save_seeds(scratch / "new.json", {expected, "nccut"});
  CHECK(app::parse_json(scratch.read("new.json")) == app::parse_json(seeds_of_version_1));
}

TEST_CASE("a bad file of seeds gives an error that names it and the cause") {
  using Change = std::array<std::string, 3>;
  const auto [place, value, cause] = GENERATE(
      Change{"/version", "2", "version 2"}, Change{"/format", "null", "not a file of seeds"},
      Change{"", "[1]", "not a file of seeds"},
      Change{"/width", "41", "the seeds are 41x30 but the image is 40x30"},
      Change{"/marks/1/label", "65536", "/marks/1/label must be a whole number from 0 to 65535"},
      Change{"/marks/1/points/0", "[1]", "/marks/1/points/0 must be a list of 2 numbers"},
      Change{"/marks/1/points/0/0", "1e99", "1e+99"}, Change{"/marks/1/radius", "-1", "radius"},
      Change{"/marks/2/radius", "null", "/marks/2/radius is missing"},
      Change{"/marks/0/type", R"("blob")", "blob"},
      Change{"/marks/0/spans/0/2", "99", "outside the 40x30 image"},
      Change{"/region", "5", "/region must be an object"});
  app::Json document = app::parse_json(seeds_of_version_1);
  document[app::Json::json_pointer(place)] = app::parse_json(value);
  const Scratch scratch;
  const auto path = scratch.write("bad.json", document.dump());
  const std::string error = error_of([&] { app::load_seeds(path, {40, 30}); });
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
