#include "common/data_set.hpp"

#include "common/coco.hpp"
#include "common/polygons.hpp"
#include "strokecut/io.hpp"
#include "strokecut/output/run_lengths.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

using app::DataSet;
using app::Json;

constexpr Size size{40, 30};

Spans spans_in(const Shape& shape) {
  return spans_of(
      LabelMap::from_ids(size, [&](int x, int y) { return shape(x, y) ? foreground : background; }),
      background);
}

Spans ring() {
  return spans_in([](int x, int y) {
    return disc({20, 15}, 11)(x, y) && !disc({22, 15}, 4)(x, y);
  });
}

TEST_CASE("polygons and run lengths give back any mask") {
  Random random(5);
  const float chance = GENERATE(0.02F, 0.3F, 0.6F, 0.95F, 1.0F);
  const Spans mask = spans_in([&](int, int) { return random.uniform() < chance; });
  for (const app::MaskForm form : {app::MaskForm::polygons, app::MaskForm::run_lengths}) {
    CHECK(app::mask_of(app::coco_mask(mask, size, form), size) == mask);
  }
  CHECK(app::coco_mask(mask, size, app::MaskForm::run_lengths)["segmentation"]["counts"] ==
        run_lengths(app::cropped(mask, Rect::of(size))).compressed());
}

TEST_CASE("one polygon keeps a hole and a near piece, and drops a far speck") {
  const Spans both = overlaid(ring(), spans_of(Rect{33, 12, 5, 6}, foreground));
  const Spans found =
      app::filled_with_sides(app::joined_polygon_of(overlaid(both, {{0, 0, 1, foreground}})), size);
  CHECK(without(both, found).empty());
  CHECK(area_of(without(found, both)) <= 2);
}

/// The same two pictures and boxes as a COCO file, small or large, and as a YOLO set.
struct Sets : Scratch {
  std::filesystem::path file;

  explicit Sets(const std::string& kind) {
    std::filesystem::create_directories(*this / "images/train");
    std::filesystem::create_directories(*this / "labels/train");
    for (const char* name : {"images/train/a.png", "images/train/b.png"}) {
      save_image(*this / name, scene(size, disc({20, 15}, 11)));
    }
    write("labels/train/a.txt", "0 0.5 0.5 0.5 0.4\n1 0.25 0.5 0.1 0.2\n");
    write("data.yaml",
          "# Mine\ntrain: images/train\nval: images/train\nnc: 2\nnames: [cat, dog]\n"
          "\n# Theirs\nown: '1.10'\n");
    write("set.json", R"({"own": ")" + std::string(kind == "large" ? 1'000'000 : 1, 'x') + R"(",
        "annotations": [{"id": 4, "image_id": 7, "category_id": 3, "bbox": [10, 9, 20, 12], "n": NaN},
                        {"id": 9, "image_id": 7, "category_id": 5, "bbox": [8, 12, 4, 6]}],
        "images": [{"id": 7, "file_name": "images/train/a.png", "width": 40, "height": 30},
                   {"id": 8, "file_name": "images/train/b.png", "width": 40, "height": 30}],
        "categories": [{"id": 3, "name": "cat"}, {"id": 5, "name": "dog"}]})");
    file = *this / (kind == "yolo" ? "data.yaml" : "set.json");
  }
};

void edit(DataSet& set) {
  set.remove_object(1);
  set.save();
  const int added = set.add_object(1, set.add_class("a \"fox\": red"), size, ring(), 0.5F);
  set.set_prompt(added, {{"marks", 3}});
  set.set_checked(0, true);
  set.rename_class(0, "lynx");
  set.save();
}

void check_edited(const DataSet& set) {
  CHECK(set.classes() == std::vector<std::string>{"lynx", "dog", "a \"fox\": red"});
  REQUIRE(set.pictures().size() == 2);
  REQUIRE(set.pictures()[0].objects.size() == 1);
  REQUIRE(set.pictures()[1].objects.size() == 1);
  const int old = set.pictures()[0].objects[0];
  CHECK((at(set.objects(), old).checked && !at(set.objects(), old).has_mask));
  CHECK(set.box(old, size) == Rect{10, 9, 20, 12});
  const int added = set.pictures()[1].objects[0];
  CHECK(set.mask(added, size) == ring());
  CHECK(set.box(added, size) == bounds_of(ring()));
  CHECK(at(set.objects(), added).category == 2);
  CHECK(at(set.objects(), added).predicted_iou == 0.5F);
  CHECK(set.prompt(added) == Json{{"marks", 3}});
}

TEST_CASE("saved changes outlast a crash, and all else in the files is kept") {
  const std::string kind = GENERATE("small", "large", "yolo");
  CAPTURE(kind);
  const Sets here(kind);
  const std::string before = here.read("set.json");
  edit(*DataSet::open(here.file));
  CHECK((here.read("set.json") == before) == (kind != "small"));

  const auto set = DataSet::open(here.file);
  check_edited(*set);
  set->write_back();
  CHECK(!here.names().contains("set.json.journal"));
  check_edited(*DataSet::open(here.file));
  if (kind == "yolo") {
    CHECK(mentions(here.read("data.yaml"), "\n\n# Theirs\nown: '1.10'\n"));
    CHECK(here.read("labels/train/a.txt") == "0 0.5 0.5 0.5 0.4\n");
  } else {
    CHECK(mentions(here.read("set.json"), R"("n":NaN)"));
    CHECK(mentions(here.read("set.json"), R"(xx"})") == (kind == "large"));
  }

  // The objects keep their indices, though the file has lost one.
  set->set_category(set->pictures()[1].objects[0], 1);
  set->save();
  const auto again = DataSet::open(here.file);
  CHECK(again->objects().size() == 2);
  CHECK(again->objects()[1].category == 1);
}

TEST_CASE("a set is exported whole in either format") {
  const Sets here(GENERATE("small", "yolo"));
  const auto set = DataSet::open(here.file);
  edit(*set);
  CHECK(set->export_coco(here / "all.json").empty());
  check_edited(*DataSet::open(here / "all.json"));
  CHECK(set->export_yolo(here / "all").empty());
  check_edited(*DataSet::open(here / "all/data.yaml"));
  CHECK(mentions(error_of([&] { return set->export_yolo(here / "all"); }), "holds a set"));
  CHECK(mentions(error_of([&] { return set->export_coco(here.file); }), "own file"));
}

TEST_CASE("a file that changed since it was read is not written over") {
  const std::string kind = GENERATE("small", "large", "yolo");
  const Sets here(kind);
  const auto first = DataSet::open(here.file);
  const auto second = DataSet::open(here.file);
  edit(*first);
  second->set_checked(1, true);
  CHECK(mentions(error_of([&] { second->save(); }), "changed since it was read"));
  CHECK(mentions(error_of([&] { second->write_back(); }), "changed since it was read"));
  check_edited(*DataSet::open(here.file));
}

TEST_CASE("a journal survives a torn line, and is never applied to another file") {
  const Sets here("large");
  edit(*DataSet::open(here.file));
  here.write("set.json.journal", here.read("set.json.journal") + R"({"annotations": {"0": nu)");
  const auto set = DataSet::open(here.file);
  set->set_checked(0, true);
  set->save();
  check_edited(*DataSet::open(here.file));

  // The link shows the journal as a crash just before its removal would leave it.
  std::filesystem::create_hard_link(here / "set.json.journal", here / "left");
  set->write_back();
  std::filesystem::rename(here / "left", here / "set.json.journal");
  check_edited(*DataSet::open(here.file));
  here.write("set.json", here.read("set.json") + " ");
  CHECK(mentions(error_of([&] { DataSet::open(here.file); }), "another version"));
}

TEST_CASE("a folder of photos becomes a set, which takes in later ones") {
  const Sets here("small");
  const auto open = [&](const std::vector<std::filesystem::path>& photos) {
    return DataSet::for_photos(here / "new.json", here / "images", photos);
  };
  const auto set = open({here / "images/train/b.png"});
  set->write_back();
  CHECK(!here.names().contains("new.json"));
  set->add_object(0, set->add_class("cat"), size, ring());
  set->save();
  const auto again = open({here / "images/train/a.png", here / "images/train/b.png"});
  REQUIRE(again->pictures().size() == 2);
  CHECK(again->pictures()[1].name == "train/a.png");
  CHECK(again->classes().size() == 1);
  CHECK(again->mask(0, size) == ring());
}

TEST_CASE("a set that cannot be read says why") {
  const Sets here("small");
  const auto error_in = [&](const std::string& name, const std::string& text) {
    return error_of([&] { DataSet::open(here.write(name, text)); });
  };
  CHECK(mentions(error_in("a.json", "{\"images\": [],\n\"annotations\": [1,\n{]]}"), "line 3"));
  CHECK(mentions(error_in("a.json", R"({"images": [], "annotations": [1,]})"), "not JSON"));
  CHECK(mentions(error_in("a.json", R"({"images": [], "annotations": [1)"), "not JSON"));
  CHECK(mentions(error_in("a.yaml", "train: [\n"), "not YAML"));
  CHECK(mentions(error_in("a.yaml", "train: absent\nnc: 1"), "\"absent\""));
  CHECK(mentions(error_in("a.yaml", "train: images\nnc: 2\nnames: [a]"), "1 names"));
  CHECK(mentions(error_in("a.yaml", "train: images\nnames: {1: a}"), "from 0 to 0"));
  CHECK(mentions(error_in("a.yaml", "train: images\nnc: 1\nkpt_shape: [1, 2]"), "keypoints"));
}

}  // namespace
}  // namespace strokecut::test
