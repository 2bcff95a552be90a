#include "common/prompt.hpp"
#include "common/seeds_json.hpp"
#include "editor/bench.hpp"

namespace strokecut::editor {
namespace {

using Kind = Question::Kind;
using test::disc;
using test::overlap;

TEST_CASE_METHOD(Bench, "saving waits for the mask, and opening again restores all") {
  editor.choose_method("grabcut");
  box_both();
  strike_out_small();
  CHECK(editor.title() == "discs.png*");
  save();
  CHECK(editor.title() == "discs.png");
  const LabelMap saved = mask();
  const Seeds seeds = document().seeds();
  CHECK(load_labels(scratch / "discs.png.mask.png") == saved);
  CHECK(app::load_seeds(scratch / "discs.png.seeds.json", size).objects.at(0).recipe.seeds ==
        seeds);

  editor.choose_method("diffusion");
  open("discs.png");
  editor.answer(Answer::other);
  CHECK(mask() == saved);
  CHECK(document().seeds() == seeds);
  CHECK(document().method() == "grabcut");
  CHECK(tools().tool() == Tool::brush);
  CHECK_FALSE(document().unsaved());

  tools().choose(Tool::eraser);
  tools().set_brush_radius(60);
  drag(small, small);
  CHECK(overlap(mask(), on_disc) > 0.95);
}

TEST_CASE_METHOD(Bench, "a mask with no prompt is corrected, and outlasts the eraser") {
  const auto discs_as = [](Label id) {
    return LabelMap::from_ids(size, [&](int x, int y) { return on_disc(x, y) ? id : background; });
  };
  save_mask(scratch / "given.png", discs_as(GENERATE(Label{255}, Label{1})));
  open("discs.png", "given.png");
  strike_out_small();
  CHECK(overlap(mask(), disc(large, 26)) > 0.95);
  tools().choose(Tool::eraser);
  tools().set_brush_radius(60);
  drag(small, small);
  CHECK(mask() == discs_as(foreground));
}

TEST_CASE_METHOD(Bench, "the command makes the editor's masks from the saved prompts") {
  editor.choose_method(GENERATE("fusion", "nccut"));
  const auto command_agrees = [&] {
    save();
    const Image& image = editor.sheet()->page.image;
    app::PromptText text;
    text.seeds = scratch / "discs.png.seeds.json";
    AnySegmenter segmenter(object(0).cut->recipe.method, image);
    return app::load_prompt(text, image).solve(segmenter).labels ==
           load_labels(scratch / "discs.png.mask.png");
  };
  Random random(3);
  const auto scribble = [&] {
    for (int i = 0; i < 3; ++i) {
      const Point from{15 + random.below(120), 20 + random.below(60)};
      drag(from, from + Point{i * 4, 0}, i == 1 ? Button::left : Button::right);
    }
  };
  box_both();
  scribble();
  CHECK(command_agrees());
  open("discs.png");
  scribble();
  CHECK(command_agrees());
  finish_object();
  box_small();
  scribble();
  CHECK(command_agrees());
  editor.select(0);
  scribble();
  CHECK(command_agrees());
}

TEST_CASE_METHOD(Bench, "a finished object is saved unasked, and so is its deletion") {
  const auto on_disk = [&] {
    settle();
    return app::load_seeds(scratch / "discs.png.seeds.json", size).objects;
  };
  box_large();
  settle();
  CHECK(scratch.names().size() == 1);
  editor.finish_object();
  editor.choose_class("plum");
  box_small();
  editor.finish_object();
  REQUIRE(on_disk().size() == 2);
  CHECK(on_disk()[1].class_name == "plum");
  CHECK(on_disk()[1].checked);
  const LabelMap ids = load_labels(scratch / "discs.png.mask.png");
  CHECK(overlap(ids, disc(large, 26), 1) > 0.9);
  CHECK(overlap(ids, disc(small, 16), 2) > 0.85);

  editor.select(0);
  editor.delete_object();
  CHECK(on_disk().size() == 1);
  editor.undo();
  CHECK(on_disk().size() == 2);
}

TEST_CASE_METHOD(Bench, "a prompt of version 1 with several labels opens as an object for each") {
  scratch.write("discs.png.seeds.json", R"({
    "format": "strokecut-seeds", "version": 1, "width": 160, "height": 100, "method": "diffusion",
    "marks": [{"type": "stroke", "label": 255, "radius": 2, "points": [[40, 50], [60, 50]]},
              {"type": "stroke", "label": 3, "radius": 2, "points": [[110, 50], [120, 50]]},
              {"type": "raster", "spans": [[5, 5, 150, 0], [95, 5, 150, 0]]}]})");
  const Seeds all = app::load_seeds(scratch / "discs.png.seeds.json", size).objects[0].recipe.seeds;
  LabelMap labels = AnySegmenter("diffusion", editor.sheet()->page.image).run(all).labels;
  if (GENERATE(true, false)) {
    paint({{12, 80, 90, 3}, {14, 80, 90, foreground}}, labels);
    save_mask(scratch / "discs.png.mask.png", labels);
  }
  for (int version = 1; version <= 2; ++version) {
    open("discs.png");
    REQUIRE(count() == 2);
    CHECK(object(0).class_name == "3");
    CHECK(object(1).class_name == "object");
    CHECK(overlap(mask_of(0), [&](int x, int y) { return labels(x, y) == 3; }) == 1);
    CHECK(overlap(mask_of(1), [&](int x, int y) { return labels(x, y) == foreground; }) == 1);
    const app::Recipe& recipe = object(0).cut->recipe;
    CHECK(recipe.method == "diffusion");
    CHECK(area_of(recipe.seeds.marked()) == area_of(all.marked()));
    CHECK(recipe.seeds.bounds() == Rect{108, 48, 15, 5});
    save();
    CHECK(load_labels(scratch / "discs.png.mask.png") == labels);
  }
}

TEST_CASE_METHOD(Bench, "what another program did to the mask is taken over, and never lost") {
  box_large();
  finish_object();
  const LabelMap first = mask();
  box_small();
  finish_object();
  const auto path = scratch / "discs.png.mask.png";
  LabelMap edited = load_labels(path);
  paint({{3, 0, 20, 2}, {4, 0, 20, 9}}, edited);
  const auto date = std::filesystem::last_write_time(path);
  save_mask(path, edited);
  const bool is_newer = GENERATE(true, false);
  std::filesystem::last_write_time(path, date + std::chrono::minutes(is_newer ? 1 : -1));
  editor.save();
  CHECK(asks(Kind::replace));
  editor.answer(Answer::cancel);

  open("discs.png");
  CHECK(count() == (is_newer ? 3 : 2));
  CHECK(mask_of(0) == first);
  CHECK((mask_of(1)(5, 3) == foreground) == is_newer);
  editor.save();
  CHECK(asks(Kind::replace) == !is_newer);
  CHECK(load_labels(path) == edited);
}

TEST_CASE_METHOD(Bench, "a photo may have more objects than a byte can tell apart") {
  std::vector<app::SavedObject> objects;
  for (int i = 0; i < 1000; ++i) {
    const auto pixels =
        std::make_shared<const Spans>(spans_of(Rect{i % 40 * 4, i / 40 * 4, 3, 3}, foreground));
    objects.push_back({{Seeds(size), {}, pixels}, i + 1, "cell", true, pixels});
  }
  save_work(Files::of(scratch / "discs.png"), size, objects);
  CHECK(load_image(scratch / "discs.png.mask.png").row<std::uint16_t>(97)[157] == 1000);
  open("discs.png");
  CHECK_FALSE(editor.message().is_error);
  CHECK(count() == 1000);
  click({157, 97});
  CHECK(document().selected_index() == 999);
}

TEST_CASE_METHOD(Bench, "a folder keeps its classes, renames one everywhere, and is exported") {
  for (const char* name : {"e.png", "never-seen.png"}) {
    std::filesystem::copy(scratch / "discs.png", scratch / name);
  }
  open(".");
  editor.name_class();
  reply(" plun ");
  box_large();
  editor.finish_object();
  editor.step_through_pictures(1);
  settle();
  box_small();
  editor.name_class();
  reply("plum", Answer::other);
  CHECK(editor.classes() == std::vector<std::string>{"plum"});
  CHECK(editor.review().checked() == 1);
  CHECK(editor.review().size() == 2);

  const bool as_yolo = GENERATE(false, true);
  editor.export_set(as_yolo ? SetFormat::yolo : SetFormat::coco);
  reply((scratch / (as_yolo ? "set" : "set.json")).string());
  CHECK(test::mentions(editor.message().text, "never-seen.png"));
  const auto set = app::DataSet::open(scratch / (as_yolo ? "set/data.yaml" : "set.json"));
  CHECK(set->classes() == editor.classes());
  CHECK(set->pictures().size() == 2);
  REQUIRE(set->objects().size() == 2);
  CHECK(overlap(app::as_label_map(size, set->mask(0, size)), disc(large, 26)) > 0.9);
  CHECK(overlap(app::as_label_map(size, set->mask(1, size)), disc(small, 16)) > 0.85);
}

TEST_CASE_METHOD(Bench, "unsaved work is not dropped without asking") {
  box_both();
  editor.quit();
  CHECK(asks(Kind::unsaved_work));
  CHECK(editor.tools() == nullptr);
  const Answer answer = GENERATE(Answer::yes, Answer::other, Answer::cancel);
  editor.answer(answer);
  settle();
  CHECK(editor.finished() == (answer != Answer::cancel));
  CHECK(scratch.names().contains("discs.png.mask.png") == (answer == Answer::yes));
}

TEST_CASE_METHOD(Bench, "a failed save says why, stays open and can be tried again") {
  open("discs.png", "missing/mask.png");
  box_both();
  editor.quit();
  editor.answer(Answer::yes);
  settle();
  CHECK(editor.message().is_error);
  CHECK(test::mentions(editor.message().text, "missing/mask.png"));
  CHECK_FALSE(editor.finished());
  CHECK(document().unsaved());

  std::filesystem::create_directory(scratch / "missing");
  save();
  CHECK(scratch.names("missing") == std::set<std::string>{"mask.png", "mask.seeds.json"});
}

TEST_CASE_METHOD(Bench, "saving elsewhere asks before it replaces a file, and spares the image") {
  box_both();
  const auto save_as = [&](const std::string& name) {
    editor.save_as();
    reply((scratch / name).string());
  };
  save_as("discs.png");
  CHECK(asks(Kind::replace));
  editor.answer(Answer::yes);
  settle();
  CHECK(test::mentions(editor.message().text, "is the image itself"));
  save_as("new.jpg");
  CHECK(test::mentions(editor.message().text, "name it .png"));
  save_as("new.png");
  CHECK(load_labels(scratch / "new.png") == mask());
  CHECK_FALSE(document().unsaved());
}

TEST_CASE_METHOD(Bench, "a bad file, or a mask that would replace the image, loses nothing") {
  box_both();
  const LabelMap before = mask();
  scratch.write("bad.jpg", "not a picture");
  const bool bad_image = GENERATE(true, false);
  open(bad_image ? "bad.jpg" : "discs.png", bad_image ? "" : "discs.png");
  editor.answer(Answer::other);
  CHECK(mask() == before);
  CHECK(editor.message().is_error);
  CHECK(document().unsaved());
  CHECK(editor.tools() != nullptr);
}

TEST_CASE_METHOD(Bench, "saved work that cannot be read is replaced only when the user agrees") {
  scratch.write("discs.png.seeds.json", "{broken");
  open("discs.png");
  CHECK(test::mentions(editor.message().text, "discs.png.seeds.json"));
  box_both();
  save();
  CHECK(asks(Kind::replace));
  const bool agrees = GENERATE(true, false);
  editor.answer(agrees ? Answer::yes : Answer::cancel);
  settle();
  CHECK((scratch.read("discs.png.seeds.json") != "{broken") == agrees);
}

TEST_CASE_METHOD(Bench, "an export asks before it replaces anything but its own unchanged file") {
  box_both();
  const std::string name = "discs.png.probability.png";
  const auto export_asks = [&] {
    editor.export_output(app::output_kinds().front());
    return asks(Kind::replace);
  };
  scratch.write(name, "another program's");
  REQUIRE(export_asks());
  editor.answer(Answer::cancel);
  REQUIRE(export_asks());
  CHECK(scratch.read(name) == "another program's");
  editor.answer(Answer::yes);
  settle();
  CHECK(load_image_size(scratch / name) == size);
  CHECK_FALSE(export_asks());
  std::filesystem::last_write_time(
      scratch / name, std::filesystem::last_write_time(scratch / name) + std::chrono::minutes(1));
  CHECK(export_asks());
}

TEST_CASE_METHOD(Bench, "a folder is stepped through, past bad files and the editor's own") {
  box_both();
  for (const app::OutputKind& kind : app::output_kinds()) {
    editor.export_output(kind);
  }
  save();
  CHECK(load_image(scratch / "discs.png.cutout.png").rgba(large.x, large.y)[3] == 1);
  CHECK(scratch.names().size() == 9);
  scratch.write("e.JPG", "not a picture");
  std::filesystem::copy(scratch / "discs.png", scratch / "f.png");

  open(".");
  CHECK(editor.title() == "discs.png (1 of 3)");
  const auto step = [&](int direction) {
    editor.step_through_pictures(direction);
    settle();
  };
  step(1);
  CHECK(test::mentions(editor.message().text, "e.JPG"));
  step(1);
  step(1);
  CHECK(editor.title() == "f.png (3 of 3)");
  editor.step_through_pictures(-1);
  step(-1);
  CHECK(editor.title() == "discs.png (1 of 3)");
  editor.start_again();
  step(1);
  CHECK(asks(Kind::unsaved_work));
}

}  // namespace
}  // namespace strokecut::editor
