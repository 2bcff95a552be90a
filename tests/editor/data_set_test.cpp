#include "editor/bench.hpp"
#include "strokecut/objects.hpp"

namespace strokecut::editor {
namespace {

using app::Json;
using test::disc;
using test::mentions;
using test::overlap;

/// A COCO file with both discs in each of two pictures. Three masks are triangles, and the last is
/// only a box.
class CocoBench : public Bench {
 public:
  Json file = app::parse_json(R"({
    "licence": "kept",
    "images": [{"id": 7, "file_name": "discs.png", "width": 160, "height": 100},
               {"id": 8, "file_name": "more.png", "width": 160, "height": 100}],
    "categories": [{"id": 5, "name": "orange"}, {"id": 9, "name": "plum"}],
    "annotations": [
      {"id": 1, "image_id": 7, "category_id": 5, "bbox": [30, 30, 40, 40], "predicted_iou": 0.9,
       "segmentation": [[30, 30, 70, 30, 50, 70]], "note": "kept"},
      {"id": 2, "image_id": 7, "category_id": 9, "bbox": [105, 40, 20, 20], "predicted_iou": 0.4,
       "segmentation": [[105, 40, 125, 40, 115, 60]], "note": "kept"},
      {"id": 3, "image_id": 8, "category_id": 5, "bbox": [30, 30, 40, 40], "predicted_iou": 0.6,
       "segmentation": [[30, 30, 70, 30, 50, 70]], "note": "kept"},
      {"id": 4, "image_id": 8, "category_id": 9, "bbox": [99, 34, 33, 33], "note": "kept"}]})");

  CocoBench() { std::filesystem::copy(scratch / "discs.png", scratch / "more.png"); }

  void open_file() {
    app::save_json(scratch / "set.json", file);
    open("set.json");
  }

  Json written() {
    settle();
    return app::parse_json(scratch.read("set.json"));
  }

  /// The annotations' ids are their places in the file.
  int selected_id() {
    settle();
    return document().selected() != nullptr ? document().selected()->id : 0;
  }
};

TEST_CASE_METHOD(CocoBench, "a review goes from boxes to the surest mask, and marks each") {
  open_file();
  CHECK(written() == file);
  for (const int id : {4, 2, 3}) {
    CHECK(selected_id() == id);
    finish_object();
  }
  CHECK(selected_id() == 1);
  editor.step_through_review(-1);
  CHECK(selected_id() == 3);
  CHECK(editor.review().checked() == 3);

  Json expected = file;
  const Json after = written();
  expected["annotations"][1]["checked"] = expected["annotations"][2]["checked"] = true;
  expected["annotations"][3] = after["annotations"][3];
  CHECK(after == expected);
  CHECK(after["annotations"][3]["note"] == "kept");
  const auto set = app::DataSet::open(scratch / "set.json");
  CHECK(overlap(app::as_label_map(size, set->mask(3, size)), disc(small, 16)) > 0.85);

  open("set.json");
  CHECK(selected_id() == 1);
  finish_object();
  CHECK(mentions(editor.message().text, "Every object is checked"));
}

TEST_CASE_METHOD(CocoBench, "a data set's boxes are tight, and solved as the library does") {
  file["annotations"][2].erase("segmentation");
  open_file();
  std::vector<Seeds> prompts(2, Seeds(size));
  prompts[0].set_tight_box({30, 30, 40, 40});
  prompts[1].set_tight_box({99, 34, 33, 33});
  const std::vector<Object> found = segment_objects(editor.sheet()->page.image, prompts);
  CHECK(spans_of(mask_of(0), background) == found[0].spans());
  CHECK(spans_of(mask_of(1), background) == found[1].spans());
  finish_object();
  CHECK(written()["annotations"][3] == file["annotations"][3]);  // Nobody has accepted its mask.
}

TEST_CASE_METHOD(CocoBench, "a data set's mask is corrected from itself, and written back") {
  open_file();
  editor.select(0);
  const LabelMap before = mask();
  drag({50, 40}, {50, 46});
  CHECK(mask() == before);
  drag({30, 60}, {36, 62});
  const LabelMap corrected = mask();
  CHECK(corrected(33, 61) == foreground);
  CHECK(area_of(without(spans_of(before, background), spans_of(corrected, background))) < 40);
  editor.choose_class("lemon");
  finish_object();

  const auto set = app::DataSet::open(scratch / "set.json");
  CHECK(overlap(app::as_label_map(size, set->mask(2, size)),
                [&](int x, int y) { return corrected(x, y) == foreground; }) > 0.97);
  CHECK(at(set->classes(), set->objects()[2].category) == "lemon");
  CHECK(written()["annotations"][2]["note"] == "kept");
  CHECK(written()["annotations"][0] == file["annotations"][0]);
}

TEST_CASE_METHOD(CocoBench, "a box whose new mask is undone is the box that it was") {
  file["annotations"][2].erase("segmentation");  // The review stays in this picture.
  open_file();
  drag({50, 50}, {85, 50});
  finish_object();
  CHECK(written()["annotations"][2].contains("segmentation"));
  editor.undo();
  editor.undo();
  CHECK(written() == file);
}

TEST_CASE_METHOD(CocoBench, "of two categories with one name, the one in use is meant") {
  file["categories"].insert(file["categories"].begin(), Json{{"id", 0}, {"name", "orange"}});
  open_file();
  editor.choose_class("orange");
  finish_object();
  CHECK(written()["annotations"][3]["category_id"] == 5);
}

TEST_CASE_METHOD(CocoBench, "a deletion that is undone leaves the annotation as it was") {
  const bool has_journal = GENERATE(false, true);
  file["padding"] = std::string(has_journal ? 1'100'000 : 0, 'x');
  open_file();
  const auto stored = [&] {
    settle();
    return app::DataSet::open(scratch / "set.json")->pictures()[1].objects.size();
  };
  editor.select(0);
  editor.delete_object();
  CHECK(stored() == 1);
  if (GENERATE(false, true)) {
    save();
  }
  editor.undo();
  CHECK(stored() == 2);
  editor.quit();
  CHECK(written()["annotations"] == file["annotations"]);
  CHECK(editor.finished());
  CHECK(scratch.names() == std::set<std::string>{"discs.png", "more.png", "set.json"});
}

TEST_CASE_METHOD(CocoBench, "bad annotations and missing pictures are named, and stop nothing") {
  file["annotations"][0]["segmentation"] = file["annotations"][0]["bbox"] = nullptr;
  std::filesystem::remove(scratch / "more.png");
  open_file();
  CHECK(mentions(editor.message().text, "annotation 1"));
  editor.step_through_review(1);
  settle();
  CHECK(mentions(editor.message().text, "more.png"));
  editor.step_through_review(1);
  CHECK(selected_id() == 2);
  finish_object();
  CHECK(mentions(editor.message().text, "Every object is checked"));
  CHECK(written()["annotations"][0] == file["annotations"][0]);
}

TEST_CASE_METHOD(CocoBench, "a file that another program has changed is not written over") {
  open_file();
  file["licence"] = "changed";
  app::save_json(scratch / "set.json", file);
  finish_object();
  CHECK(editor.message().is_error);
  CHECK(written() == file);

  editor.export_set(SetFormat::coco);
  reply((scratch / "rescued.json").string());
  CHECK(app::DataSet::open(scratch / "rescued.json")->objects()[3].checked);
  for (int asked = 0; asked < 2; ++asked) {
    CHECK_FALSE(editor.finished());
    editor.quit();
    editor.answer(Answer::other);
    settle();
  }
  CHECK(editor.finished());
  CHECK(written() == file);
}

TEST_CASE_METHOD(Bench, "a YOLO set's box becomes a checked polygon, and an object is added") {
  for (const char* folder : {"images/train", "labels/train"}) {
    std::filesystem::create_directories(scratch / folder);
  }
  std::filesystem::copy(scratch / "discs.png", scratch / "images/train/a.png");
  scratch.write("labels/train/a.txt", "1 0.315625 0.505 0.33125 0.53\n");
  scratch.write("data.yaml", "train: images/train\nval: images/train\nnames: [plum, orange]\n");
  open("data.yaml");
  CHECK(document().class_name() == "orange");
  finish_object();
  box_small();
  click(small);
  finish_object();

  open("data.yaml");
  REQUIRE(count() == 2);
  CHECK(editor.review().checked() == 2);
  CHECK(overlap(mask_of(0), disc(large, 26)) > 0.9);
  CHECK(overlap(mask_of(1), disc(small, 16)) > 0.85);
  CHECK(object(1).class_name == "plum");
  CHECK(object(1).cut->recipe.seeds.marks().size() == 1);
}

}  // namespace
}  // namespace strokecut::editor
