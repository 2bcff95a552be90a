#include <future>

#include "editor/bench.hpp"
#include "strokecut/objects.hpp"
#include "strokecut/output/matte.hpp"

namespace strokecut::editor {
namespace {

using test::mentions;
using test::overlap;

TEST_CASE_METHOD(Bench, "a box gives a mask and the brush; a stroke corrects it") {
  CHECK(tools().tool() == Tool::box);
  click(large, Button::right);
  drag({-9, -9}, {-2, 50});
  CHECK_FALSE(document().can_undo());

  drag({145, 88}, {12, 12});
  CHECK(document().seeds().region()->box == Rect{12, 12, 134, 77});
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

  editor.delete_object();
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
  box_large();
  for (int i = 0; i < Document::most_steps + 5; ++i) {
    click({100 + i % 50, i / 50 * 9}, Button::right);
  }
  CHECK(overlap(mask(), test::disc(large, 26)) > 0.9);
  int undone = 0;
  for (; document().can_undo(); ++undone) {
    editor.undo();
  }
  CHECK(undone == Document::most_steps);
  CHECK(document().seeds().marks().size() == 5);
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
  CHECK(document().seeds().region()->polygon == corners);
  CHECK(overlap(mask(), test::disc(large, 26)) > 0.95);
  CHECK(tools().tool() == Tool::brush);
}

TEST_CASE_METHOD(Bench, "another method keeps the strokes") {
  box_both();
  strike_out_small();
  const Seeds seeds = document().seeds();
  editor.choose_method("grabcut");
  CHECK(document().seeds() == seeds);
  CHECK(mask() == app::make_segmenter({"grabcut"}, editor.sheet()->page.image).run(seeds).labels);
}

TEST_CASE_METHOD(Bench, "boxes and clicks give the library's masks for such neighbours") {
  const bool by_click = GENERATE(false, true);
  by_click ? click(large) : box_large();
  editor.finish_object();
  if (by_click) {
    tools().choose(Tool::brush);
  }
  by_click ? click(small) : box_small();

  std::vector<Seeds> prompts(2, Seeds(size));
  if (by_click) {
    prompts[0].add_click(foreground, large);
    prompts[1].add_click(foreground, small);
  } else {
    prompts[0].set_region(Rect{18, 18, 65, 65});
    prompts[1].set_region(Rect{94, 29, 43, 43});
  }
  const Image& image = editor.sheet()->page.image;
  CHECK(mask_of(0) == AnySegmenter("fusion", image).run(prompts[0]).labels);
  CHECK(spans_of(mask_of(1), background) == segment_objects(image, prompts)[1].spans());
  CHECK(document().seeds().neighbours().touching(Rect::of(size)) ==
        std::vector{prompts[0].bounds()});
}

TEST_CASE_METHOD(Bench, "an object stays as it is, whatever is done to the others") {
  box_large();
  const LabelMap first = mask();
  if (GENERATE(true, false)) {
    finish_object();
    CHECK(tools().tool() == Tool::box);
  } else {
    tools().choose(Tool::box);
  }
  box_small();
  REQUIRE(count() == 2);
  CHECK(overlap(mask(), test::disc(small, 16)) > 0.85);
  drag(large - Point{9, 0}, large + Point{9, 0}, Button::right);
  drag(large, large + Point{0, 9});
  editor.choose_class("plum");
  editor.choose_method("diffusion");
  CHECK(mask_of(0) == first);
  CHECK(object(0).class_name == "object");
  CHECK(object(1).class_name == "plum");

  const LabelMap second = mask();
  editor.delete_object();
  CHECK(count() == 1);
  editor.undo();
  CHECK(mask() == second);
  CHECK(mask_of(0) == first);
}

TEST_CASE_METHOD(Bench, "a click selects the smallest object there, and Shift redraws its box") {
  box_small();
  finish_object();
  box_both();
  drag(small - Point{8, 0}, small + Point{8, 0});
  drag(large - Point{8, 0}, large + Point{8, 0});
  finish_object();
  click(small);
  CHECK(document().selected_index() == 0);
  CHECK(object(0).checked);
  drag(large, large, Button::left, {.control = true});
  CHECK(document().selected_index() == 1);

  editor.step_through_objects(1);
  drag({18, 18}, {82, 82}, Button::left, {.shift = true});
  CHECK(count() == 2);
  CHECK(overlap(mask_of(0), test::disc(large, 26)) > 0.9);
  CHECK_FALSE(object(0).checked);

  editor.start_again();
  settle();
  editor.finish_object();
  CHECK(mentions(editor.message().text, "no pixel"));
  box_small();
  CHECK(count() == 2);
  CHECK(overlap(mask_of(0), test::disc(small, 16)) > 0.85);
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
  tools().move({pivot.x + 40 + 50, pivot.y - 30});
  tools().release(Button::left);
  CHECK(std::get<Stroke>(*document().seeds().marks().at(0)) ==
        Stroke{foreground, {{35, 71}, {38, 71}}, 2 * density});
}

TEST_CASE_METHOD(Bench, "each view paints its own picture, with the mask where the pointer is") {
  editor.choose_method(app::method_names().at(GENERATE(0U, 1U, 2U)));
  box_both();
  Painter painter;
  std::vector<Plane<Pixel>> pictures;
  for (const View view : {View::overlay, View::outline, View::on_light, View::on_dark,
                          View::probability, View::superpixels, View::forest}) {
    editor.choose_view(view);
    settle();
    const Scene scene = editor.scene();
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

TEST_CASE_METHOD(Bench, "the cut-out views show the library's matte") {
  const Image soft = test::paint(size, [](int x, int y) {
    const double share = std::clamp((28 - std::hypot(x - large.x, y - large.y)) / 4, 0.0, 1.0);
    return test::Rgb{50 + static_cast<int>(175 * share), 80, 120 - static_cast<int>(80 * share)};
  });
  save_image(scratch / "soft.png", soft);
  open("soft.png");
  box_large();
  const Image cut = cut_out(soft, mask());
  const bool on_dark = GENERATE(false, true);
  editor.choose_view(on_dark ? View::on_dark : View::on_light);
  settle();
  Painter painter;
  painter.paint(editor.scene());
  int soft_pixels = 0;
  for (int x = 0; x < size.width; ++x) {
    const auto [red, green, blue, alpha] = cut.rgba(x, large.y);
    const Position place = on_canvas({x, large.y});
    const Pixel shown = painter.picture()(static_cast<int>(place.x), static_cast<int>(place.y));
    const float expected = 255 * (alpha * red + (1 - alpha) * (on_dark ? 0.0F : 1.0F));
    CHECK(std::abs(static_cast<float>(shown >> 16U) - expected) < 2);
    soft_pixels += alpha > 0.1F && alpha < 0.9F ? 1 : 0;
  }
  CHECK(soft_pixels > 0);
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
