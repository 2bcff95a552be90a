#include <future>

#include "editor/bench.hpp"

namespace strokecut::editor {
namespace {

using test::mentions;
using test::overlap;

TEST_CASE_METHOD(Bench, "a box gives a mask and the brush; a stroke corrects it") {
  CHECK(tools().tool() == Tool::box);
  drag({30, 30}, {30, 30});
  drag({-9, -9}, {-2, 50});
  CHECK_FALSE(document().can_undo());

  drag({145, 88}, {12, 12});
  CHECK(document().step()->seeds.region()->box == Rect{12, 12, 134, 77});
  CHECK(tools().tool() == Tool::brush);
  CHECK(overlap(mask(), on_disc) > 0.95);
  CHECK(document().solve_seconds());
  strike_out_small();
  CHECK(overlap(mask(), test::disc(large, 26)) > 0.95);

  tools().choose(Tool::eraser);
  tools().set_brush_radius(60);
  drag(small, small);
  CHECK(overlap(mask(), on_disc) > 0.95);
}

TEST_CASE_METHOD(Bench, "undo and redo bring back the exact masks, however fast the edits came") {
  const auto edit = [&](int number) {
    return number == 0 ? box_both() : (number == 1 ? strike_out_small() : drag({85, 20}, {95, 22}));
  };
  std::vector<LabelMap> masks = {mask()};
  for (int number = 0; number < 3; ++number) {
    edit(number);
    masks.push_back(mask());
    CHECK_FALSE(masks.back() == at(masks, number));
  }
  for (int number = 2; number >= 0; --number) {
    editor.undo();
    CHECK(mask() == at(masks, number));
  }
  CHECK_FALSE(document().unsaved());
  editor.redo();
  CHECK(mask() == masks[1]);

  editor.clear();
  CHECK_FALSE(document().can_redo());
  for (int number = 0; number < 3; ++number) {
    edit(number);
  }
  CHECK(mask() == masks[3]);
  editor.undo();
  CHECK(mask() == masks[2]);
}

TEST_CASE_METHOD(Bench, "the mask follows a stroke, from the result before it began") {
  box_both();
  const LabelMap before = mask();
  tools().press(Button::right, on_canvas(small - Point{8, 0}));
  CHECK(mask()(small.x - 8, small.y) == background);
  tools().move(on_canvas(small + Point{8, 0}));
  const LabelMap previewed = mask();

  tools().cancel();
  CHECK(mask() == before);
  strike_out_small();
  CHECK(mask() == previewed);
  editor.undo();
  CHECK(mask() == before);
}

TEST_CASE_METHOD(Bench, "the history drops its oldest steps") {
  tools().choose(Tool::brush);
  for (int i = 0; i < Document::most_steps + 5; ++i) {
    drag({i % 50 * 3, i / 50 * 9}, {i % 50 * 3, i / 50 * 9}, Button::right);
    settle();
  }
  int undone = 0;
  for (; document().can_undo(); ++undone) {
    editor.undo();
  }
  CHECK(undone == Document::most_steps);
  CHECK(document().step()->seeds.marks().size() == 5);
}

TEST_CASE_METHOD(Bench, "a polygon is clicked, taken back a corner, and closed at its start") {
  tools().choose(Tool::polygon);
  const Polygon corners = {{10, 10}, {88, 10}, {88, 90}, {10, 90}};
  for (const Point corner : corners) {
    drag(corner, corner);
  }
  drag({5, 50}, {5, 50});
  editor.undo();
  drag(corners[0], corners[0]);
  CHECK(document().step()->seeds.region()->polygon == corners);
  CHECK(overlap(mask(), test::disc(large, 26)) > 0.95);
  CHECK(tools().tool() == Tool::brush);
}

TEST_CASE_METHOD(Bench, "another method keeps the strokes, and one that refuses keeps the mask") {
  box_both();
  strike_out_small();
  const Seeds seeds = document().step()->seeds;
  editor.choose_method("grabcut");
  CHECK(document().step()->seeds == seeds);
  CHECK(mask() == app::make_segmenter({"grabcut"}, editor.sheet()->image).run(seeds).labels);

  drag(large, large);
  const LabelMap two_labels = mask();
  tools().choose_label(label_on_key(2));
  drag(small - Point{0, 9}, small + Point{0, 9});
  CHECK(mask() == two_labels);
  CHECK(mentions(document().step()->failure, "Diffusion"));
  editor.choose_method("diffusion");
  CHECK(mask()(small.x, small.y) == 2);
  CHECK(mask()(large.x, large.y) == foreground);
}

TEST_CASE_METHOD(Bench, "zoom and pan keep strokes on the pixels under the pointer") {
  const double density = GENERATE(1.0, 2.0);
  editor.viewport().resize({800, 600}, density);
  const Position pivot = on_canvas({33, 71});
  editor.viewport().zoom_by(10 / editor.viewport().zoom(), pivot);
  tools().press(Button::middle, {300, 300});
  tools().move({340, 270});
  tools().release(Button::middle);

  tools().choose(Tool::brush);
  tools().set_brush_radius(20);
  tools().press(Button::left, {pivot.x + 40 + 20, pivot.y - 30});
  tools().release(Button::left);
  CHECK(std::get<Stroke>(*document().step()->seeds.marks().at(0)) ==
        Stroke{foreground, {{35, 71}}, 2 * density});
}

TEST_CASE_METHOD(Bench, "each view paints its own picture, with the mask where the pointer is") {
  editor.choose_method(app::method_names().at(GENERATE(0U, 1U, 2U)));
  box_both();
  Painter painter;
  std::vector<Plane<Pixel>> pictures;
  for (const View view : {View::overlay, View::outline, View::cut_out, View::probability,
                          View::superpixels, View::forest}) {
    editor.choose_view(view);
    settle();
    const Scene scene{editor.sheet()->photo, editor.viewport(),  view,
                      document().mask(),     document().layer(), document().step()};
    CHECK(painter.paint(scene));
    CHECK_FALSE(painter.paint(scene));
    CHECK(std::count(pictures.begin(), pictures.end(), painter.picture()) == 0);
    pictures.push_back(painter.picture());
  }
  CHECK_FALSE(document().layer()->regions.value().forest.empty());
  const auto veiled = [&](Point pixel) {
    const Position place = on_canvas(pixel);
    const Point shown{static_cast<int>(place.x), static_cast<int>(place.y)};
    return pictures[0](shown) != pictures[1](shown);
  };
  const LabelMap labels = mask();
  for (int x = 0; x < size.width; ++x) {
    CHECK(veiled({x, 45}) == (labels(x, 45) == background));
  }
}

TEST_CASE("a newer job cancels the older, and only its result is collected") {
  std::promise<void> begun;
  std::promise<void> ready;
  Worker worker([&] { ready.set_value(); });
  std::string outcome;
  const auto fail = [&](const std::string& cause) { outcome += cause; };
  worker.start(
      [&](const Progress& progress) -> Worker::Finish {
        begun.set_value();
        while (progress(0)) {
          std::this_thread::yield();
        }
        return [&] { outcome += "older"; };
      },
      fail);
  begun.get_future().wait();
  worker.start([](const Progress&) -> Worker::Finish { throw Error("newer"); }, fail);
  ready.get_future().wait();
  worker.collect();
  CHECK(outcome == "newer");
  CHECK_FALSE(worker.busy());
}

}  // namespace
}  // namespace strokecut::editor
