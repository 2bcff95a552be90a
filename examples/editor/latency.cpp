// Measures the time from a stroke to the updated picture, in the editor's real window.

#include <algorithm>
#include <exception>
#include <iomanip>
#include <iostream>
#include <span>
#include <stdexcept>
#include <vector>

#include "common/stopwatch.hpp"
#include "editor/window/window.hpp"
#include "strokecut/core/random.hpp"

namespace strokecut::editor {
namespace {

/// Shows frames until the editor has nothing left to do.
void settle(Window& window) {
  while (window.editor().working()) {
    window.step();
  }
}

/// The milliseconds from the end of a drag until its mask has been presented. The drag comes all at
/// once, so no preview has done any of the work.
double time_drag(Window& window, Button button, Position from, Position to) {
  Editor& editor = window.editor();
  const Size size = editor.sheet()->page.image.size();
  const auto on_canvas = [&](Position share) {
    return editor.viewport().to_canvas({share.x * size.width, share.y * size.height});
  };
  const app::Stopwatch stopwatch;
  editor.tools()->press(button, on_canvas(from));
  editor.tools()->move(on_canvas(to));
  editor.tools()->release(button);
  settle(window);
  return stopwatch.seconds() * 1000;
}

double ranked(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  return at(values, static_cast<int>(share * (count_of(values) - 1)));
}

void measure(const char* path) {
  Window window;
  Editor& editor = window.editor();
  editor.open({path});
  settle(window);
  if (editor.sheet() == nullptr) {
    throw std::runtime_error(editor.message().text);
  }
  editor.sheet()->saves_itself = false;
  editor.select(Document::none);
  const double box = time_drag(window, Button::left, {0.1, 0.1}, {0.9, 0.9});

  Random random(1);
  std::vector<double> totals;
  std::vector<double> solves;
  const Size size = editor.sheet()->page.image.size();
  for (int stroke = 0; stroke < 21; ++stroke) {
    // Each contradicts the mask where it begins, and is then undone.
    const Position from{0.15 + 0.65 * random.uniform(), 0.15 + 0.65 * random.uniform()};
    const bool on_object = editor.sheet()->document.selected()->cut->mask->contains(
        {static_cast<int>(from.x * size.width), static_cast<int>(from.y * size.height)});
    totals.push_back(time_drag(window, on_object ? Button::right : Button::left, from,
                               {from.x + 0.05, from.y + 0.03}));
    solves.push_back(editor.sheet()->document.solve_seconds().value_or(0) * 1000);
    editor.undo();
  }
  std::cout << std::fixed << std::setprecision(1) << to_string(size) << ", "
            << editor.sheet()->document.method() << ": box " << box << " ms; stroke "
            << ranked(totals, 0.5) << " ms (median), " << ranked(totals, 1)
            << " ms (worst); solving alone " << ranked(solves, 0.5) << " ms (median)\n";
}

}  // namespace
}  // namespace strokecut::editor

int main(int argc, char** argv) try {
  if (argc < 2) {
    std::cerr << "usage: strokecut-editor-latency IMAGE...\n";
    return 2;
  }
  for (const char* path : std::span(argv + 1, argv + argc)) {
    strokecut::editor::measure(path);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "strokecut-editor-latency: " << error.what() << '\n';
  return 1;
}
