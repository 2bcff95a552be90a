#pragma once

#include <condition_variable>
#include <mutex>

#include "editor/editor.hpp"
#include "strokecut/io.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"

namespace strokecut::editor {

/// An Editor with no window, on a picture of two orange discs.
class Bench {
 public:
  static constexpr Size size{160, 100};
  static constexpr Point large{50, 50};
  static constexpr Point small{115, 50};

  static bool on_disc(int x, int y) {
    return test::disc(large, 26)(x, y) || test::disc(small, 16)(x, y);
  }

  Bench() {
    save_image(scratch / "discs.png", test::scene(size, on_disc));
    editor.viewport().resize({800, 600});
    open("discs.png");
  }

  /// Waits until the editor has nothing left to do.
  void settle() {
    for (editor.update(); editor.working(); editor.update()) {
      std::unique_lock lock(mutex_);
      woken_.wait(lock, [this] { return std::exchange(due_, false); });
    }
  }

  void open(const std::string& name, const std::string& output = {}) {
    editor.open({scratch / name, output.empty() ? std::filesystem::path() : scratch / output});
    settle();
  }

  void save() {
    editor.save();
    settle();
  }

  Position on_canvas(Point pixel) {
    return editor.viewport().to_canvas(Position::centre_of(pixel));
  }

  /// Does not wait for the mask.
  void drag(Point from, Point to, Button button = Button::left, Modifiers modifiers = {}) {
    tools().press(button, on_canvas(from), modifiers);
    tools().move(on_canvas(to));
    tools().release(button);
  }
  void click(Point pixel, Button button = Button::left) { drag(pixel, pixel, button); }
  void box_both() { drag({12, 12}, {145, 88}); }
  void box_large() { drag({18, 18}, {82, 82}); }
  void box_small() { drag({94, 29}, {136, 71}); }
  void strike_out_small() { drag(small - Point{8, 0}, small + Point{8, 0}, Button::right); }

  void finish_object() {
    editor.finish_object();
    settle();
  }

  /// Types the text into the question that is open, and answers it.
  void reply(const std::string& typed, Answer answer = Answer::yes) {
    settle();
    REQUIRE(editor.question() != nullptr);
    editor.question()->typed = typed;
    editor.answer(answer);
    settle();
  }

  bool asks(Question::Kind kind) {
    settle();
    return editor.question() != nullptr && editor.question()->kind == kind;
  }

  /// The selected object's mask, or else all objects', once it is ready.
  LabelMap mask() {
    settle();
    return union_of(document().subject(), editor.sheet()->photo.size()).result().labels;
  }

  LabelMap mask_of(int index) {
    settle();
    return object(index).cut->mask->result().labels;
  }

  const Instance& object(int index) { return *document().objects().at(std::size_t(index)); }
  int count() { return count_of(document().objects()); }
  Tools& tools() { return editor.sheet()->tools; }
  Document& document() { return editor.sheet()->document; }

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  bool due_ = false;

 public:
  test::Scratch scratch;
  Editor editor{[this] {
    const std::lock_guard lock(mutex_);
    due_ = true;
    woken_.notify_one();
  }};
};

}  // namespace strokecut::editor
