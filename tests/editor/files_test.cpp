#include "editor/bench.hpp"

namespace strokecut::editor {
namespace {

TEST_CASE_METHOD(Bench, "saving waits for the mask, and opening again restores all") {
  editor.choose_method("grabcut");
  box_both();
  strike_out_small();
  CHECK(editor.title() == "discs.png*");
  save();
  CHECK(editor.title() == "discs.png");
  const LabelMap saved = mask();
  const Seeds seeds = document().step()->seeds;
  CHECK(load_labels(scratch / "discs.png.mask.png") == saved);
  CHECK(app::load_seeds(scratch / "discs.png.seeds.json", size).seeds == seeds);

  editor.choose_method("diffusion");
  open("discs.png");
  editor.answer(Answer::discard);
  CHECK(mask() == saved);
  CHECK(document().step()->seeds == seeds);
  CHECK(document().step()->method == "grabcut");
  CHECK(tools().tool() == Tool::brush);
  CHECK_FALSE(document().unsaved());

  tools().choose(Tool::eraser);
  tools().set_brush_radius(60);
  drag(small, small);
  CHECK(test::overlap(mask(), on_disc) > 0.95);
}

TEST_CASE_METHOD(Bench, "a mask with no prompt is corrected, and outlasts the eraser") {
  const auto discs_as = [](Label id) {
    return LabelMap::from_ids(size, [&](int x, int y) { return on_disc(x, y) ? id : background; });
  };
  save_mask(scratch / "given.png", discs_as(GENERATE(Label{255}, Label{1})));
  open("discs.png", "given.png");
  strike_out_small();
  CHECK(test::overlap(mask(), test::disc(large, 26)) > 0.95);
  tools().choose(Tool::eraser);
  tools().set_brush_radius(60);
  drag(small, small);
  CHECK(mask() == discs_as(foreground));
}

TEST_CASE_METHOD(Bench, "unsaved work is not dropped without asking") {
  box_both();
  editor.quit();
  CHECK(editor.question() == Question::save_before_leaving);
  CHECK(editor.tools() == nullptr);
  const Answer answer = GENERATE(Answer::save, Answer::discard, Answer::cancel);
  editor.answer(answer);
  settle();
  CHECK(editor.finished() == (answer != Answer::cancel));
  CHECK(scratch.names().contains("discs.png.mask.png") == (answer == Answer::save));
}

TEST_CASE_METHOD(Bench, "a failed save says why, stays open and can be tried again") {
  open("discs.png", "missing/mask.png");
  box_both();
  editor.quit();
  editor.answer(Answer::save);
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
    editor.typed_path() = (scratch / name).string();
    editor.answer(Answer::save);
    settle();
  };
  save_as("discs.png");
  CHECK(editor.question() == Question::replace_unread_work);
  editor.answer(Answer::save);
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
  editor.answer(Answer::discard);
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
  CHECK(editor.question() == Question::replace_unread_work);
  const bool agrees = GENERATE(true, false);
  editor.answer(agrees ? Answer::save : Answer::cancel);
  settle();
  CHECK((scratch.read("discs.png.seeds.json") != "{broken") == agrees);
}

TEST_CASE_METHOD(Bench, "an export asks before it replaces anything but its own unchanged file") {
  box_both();
  const std::string name = "discs.png.probability.png";
  const auto asks = [&] {
    editor.export_output(app::output_kinds().front());
    settle();
    return editor.question() == Question::replace_export;
  };
  scratch.write(name, "another program's");
  REQUIRE(asks());
  editor.answer(Answer::cancel);
  REQUIRE(asks());
  CHECK(scratch.read(name) == "another program's");
  editor.answer(Answer::save);
  settle();
  CHECK(load_image_size(scratch / name) == size);
  CHECK_FALSE(asks());
  std::filesystem::last_write_time(
      scratch / name, std::filesystem::last_write_time(scratch / name) + std::chrono::minutes(1));
  CHECK(asks());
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
    editor.step_through_folder(direction);
    settle();
  };
  step(1);
  CHECK(test::mentions(editor.message().text, "e.JPG"));
  step(1);
  step(1);
  CHECK(editor.title() == "f.png (3 of 3)");
  editor.step_through_folder(-1);
  step(-1);
  CHECK(editor.title() == "discs.png (1 of 3)");
  editor.clear();
  step(1);
  CHECK(editor.question() == Question::save_before_leaving);
}

}  // namespace
}  // namespace strokecut::editor
