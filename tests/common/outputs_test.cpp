#include "common/outputs.hpp"

#include <algorithm>

#include "common/json.hpp"
#include "strokecut/io.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

/// Three bands of 20 columns with these ids, and the files written from them.
struct Bands {
  Scratch scratch;
  Image image = scene({60, 10}, disc({}, 0));
  Result result;

  explicit Bands(std::array<Label, 3> ids)
      : result(Result::from_mask(
            LabelMap::from_ids({60, 10}, [&](int x, int) { return at(ids, x / 20); }))) {}

  void write(std::string_view kind_name, const std::string& name,
             const std::string& image_name = "cat.jpg") const {
    const auto kinds = app::output_kinds();
    const auto kind = std::find_if(kinds.begin(), kinds.end(),
                                   [&](const auto& each) { return each.name == kind_name; });
    app::write_output(*kind, scratch / name,
                      {image, scratch / image_name, result, {}, {app::MaskForm::run_lengths}});
  }

  [[nodiscard]] std::array<float, 3> levels(const std::string& name, int channel) const {
    const Image written = load_image(scratch / name);
    const auto level = [&](int x) {
      const auto pixel = written.rgba(x, 5);
      return at(pixel, channel);
    };
    return {level(10), level(30), level(50)};
  }
};

TEST_CASE("with many labels the object is all but the lowest, or each in turn") {
  const std::string kind = GENERATE("probability", "alpha", "cutout");
  const int channel = kind == "cutout" ? 3 : 0;
  const Bands bands({7, GENERATE(Label{0}, Label{3}), 300});
  bands.write(kind, "all.png");
  CHECK(bands.levels("all.png", channel) == std::array{1.0F, 0.0F, 1.0F});
  CHECK((load_image(bands.scratch / "all.png").sample_type() == SampleType::uint16) ==
        (kind == "probability"));
  bands.write(kind, "only-{label}.png");
  CHECK(bands.scratch.names().size() == 4);
  CHECK(bands.levels("only-300.png", channel) == std::array{0.0F, 0.0F, 1.0F});
}

TEST_CASE("a COCO file has an annotation for each label that has a pixel") {
  Bands bands({7, background, foreground});
  bands.result.labels.add_id(9);
  bands.write("coco", "coco.json", "a \"b\" <c>.jpg");
  const app::Json file = app::load_json(bands.scratch / "coco.json", 1);
  CHECK(file["images"] == R"([{"id": 1, "file_name": "a \"b\" <c>.jpg",
                               "width": 60, "height": 10}])"_json);
  CHECK(file["categories"] == R"([{"id": 1, "name": "7"}, {"id": 2, "name": "object"}])"_json);
  REQUIRE(file["annotations"].size() == 2);
  CHECK(file["annotations"][1] == R"({
      "id": 2, "image_id": 1, "category_id": 2, "iscrowd": 0, "area": 200, "predicted_iou": 1,
      "bbox": [40, 0, 20, 10], "segmentation": {"size": [10, 60], "counts": "`<X6"}})"_json);
}

TEST_CASE("a LabelMe file has the polygons, and the way to the image from its own folder") {
  const Bands bands({foreground, background, foreground});
  std::filesystem::create_directory(bands.scratch / "out");
  bands.write("labelme", "out/cat.json");
  const app::Json file = app::load_json(bands.scratch / "out/cat.json", 1);
  CHECK(file["imagePath"] == "../cat.jpg");
  REQUIRE(file["shapes"].size() == 2);
  CHECK(file["shapes"][1]["points"] == "[[40.5, 0.5], [59.5, 0.5], [59.5, 9.5], [40.5, 9.5]]"_json);
  CHECK(file["shapes"][0]["group_id"] == file["shapes"][1]["group_id"]);
}

}  // namespace
}  // namespace strokecut::test
