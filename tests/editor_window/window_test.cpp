// The real window, driven as a person would. It learns where things are from the screen alone.

#include "editor/window/window.hpp"

#include "common/seeds_json.hpp"
#include "editor_window/desktop.hpp"
#include "strokecut/io.hpp"
#include "strokecut/output/overlay.hpp"
#include "support/catch.hpp"

namespace strokecut::test {
namespace {

constexpr Size picture_size{300, 200};
constexpr Point large_disc{100, 100};
constexpr Point small_disc{215, 100};
/// A square outside the box, by which the zoomed picture is found.
constexpr Rect marker{270, 10, 15, 15};
constexpr Rgb green = {20, 200, 90};

bool on_large(int x, int y) { return disc(large_disc, 50)(x, y); }
bool on_either(int x, int y) { return on_large(x, y) || disc(small_disc, 30)(x, y); }

Point middle_of(Rect rect) { return {rect.x + rect.width / 2, rect.y + rect.height / 2}; }

std::string move_to(Point place) {
  return "mousemove " + std::to_string(place.x) + " " + std::to_string(place.y) + " ";
}

class Session {
 public:
  Session(const Desktop& desktop, const Scratch& files, const std::string& scale)
      : desktop_(desktop),
        files_(files),
        editor_(desktop.command({STROKECUT_EDITOR, (files / "discs.png").string(), "-o",
                                 (files / "mask.png").string(), "--scale", scale}),
                files / "log") {
    std::string window;
    wait_until("the window names the picture", [&] {
      window = desktop.xdotool("search --onlyvisible --name discs.png");
      return !window.empty();
    });
    desktop.xdotool("windowfocus --sync " + window);
    desktop.xdotool("key F2");  // The outline view leaves the picture's colours as they are.
    wait_until("the whole picture shows", [&] {
      shown_ = desktop.find(slate);
      return !shown_.empty() && std::abs(shown_.width * 2 - shown_.height * 3) < 6;
    });
  }

  /// While the picture is fitted to the window.
  void drag(
      int button, Point from, Point to, const std::function<void()>& before_release = [] {}) const {
    const auto on_screen = [&](Point pixel) {
      return shown_.corner() + Point{pixel.x * shown_.width / picture_size.width,
                                     pixel.y * shown_.height / picture_size.height};
    };
    const std::string number = std::to_string(button) + " ";
    desktop_.xdotool(move_to(on_screen(from)) + "mousedown " + number +
                     move_to(on_screen({(from.x + to.x) / 2, (from.y + to.y) / 2})) +
                     move_to(on_screen(to)));
    before_release();
    desktop_.xdotool("mouseup " + number);
  }

  void wait_until_outline_ends_at(int x) const {
    const Rgb8 line = label_colour(foreground);
    wait_until("the outline ends at " + std::to_string(x), [&] {
      const int right = desktop_.find({line[0], line[1], line[2]}).right();
      return std::abs((right - shown_.x) / zoom() - x) < 5;
    });
  }

  /// The editor takes its input in order, so this also waits for all before it.
  LabelMap save() const {                                 // NOLINT(modernize-use-nodiscard)
    std::filesystem::remove(files_ / "mask.seeds.json");  // The last to be written.
    desktop_.xdotool("key ctrl+s");
    wait_until("it has saved", [&] { return files_.names().contains("mask.seeds.json"); });
    return load_labels(files_ / "mask.png");
  }

  [[nodiscard]] double zoom() const { return 1.0 * shown_.width / picture_size.width; }

  bool quits_after(const std::string& keys) {
    desktop_.xdotool("key " + keys);
    return editor_.succeeds();
  }

 private:
  const Desktop& desktop_;
  const Scratch& files_;
  Process editor_;
  Rect shown_;
};

TEST_CASE("box, stroke, undo, redo, zoom and draw, save and reopen") {
  const std::string scale = GENERATE("1", "2");
  const Scratch files;
  save_image(files / "discs.png", paint(picture_size, [](int x, int y) {
               return marker.contains({x, y}) ? green : (on_either(x, y) ? orange : slate);
             }));
  const Desktop desktop;
  std::optional<Session> session(std::in_place, desktop, files, scale);

  session->drag(1, {30, 35}, {260, 170});
  session->wait_until_outline_ends_at(small_disc.x + 30);
  const LabelMap boxed = session->save();
  CHECK(overlap(boxed, on_either) > 0.97);

  session->drag(3, small_disc - Point{15, 0}, small_disc + Point{15, 0},
                [&] { session->wait_until_outline_ends_at(large_disc.x + 50); });
  const LabelMap corrected = session->save();
  CHECK(overlap(corrected, on_large) > 0.97);
  desktop.xdotool("key ctrl+z");
  CHECK(session->save() == boxed);
  desktop.xdotool("key ctrl+y");
  CHECK(session->save() == corrected);

  // Pans the marker to the middle, zooms in beside it, and clicks where it is then seen.
  const Rect fitted = desktop.find(green);
  const Point middle{700, 350};
  desktop.xdotool(move_to(middle_of(fitted)) + "mousedown 2 " + move_to(middle) + "mouseup 2 " +
                  move_to(middle + Point{-25, 25}) + "click --repeat 6 --delay 1 4");
  Rect zoomed;
  wait_until("the last step of the zoom shows", [&] {
    zoomed = desktop.find(green);
    // Five steps enlarge 3.1 times and six 3.8 times.
    return zoomed.width > 3.4 * marker.width * session->zoom() &&
           std::abs(zoomed.width - zoomed.height) < 2;
  });
  desktop.xdotool(move_to(middle_of(zoomed)) + "click 1");
  const LabelMap clicked = session->save();
  const Seeds seeds = app::load_seeds(files / "mask.seeds.json", picture_size).seeds;
  CHECK(std::get<Stroke>(*seeds.marks().back()).points == std::vector{middle_of(marker)});
  CHECK(clicked(middle_of(marker).x, middle_of(marker).y) == foreground);
  CHECK(session->quits_after("ctrl+q"));

  wait_until("the window is gone", [&] { return desktop.find(slate).empty(); });
  session.emplace(desktop, files, scale);
  CHECK(session->save() == clicked);
  CHECK(app::load_seeds(files / "mask.seeds.json", picture_size).seeds == seeds);

  // Leaving with unsaved work asks, and Enter saves it.
  session->drag(3, large_disc - Point{20, 0}, large_disc + Point{20, 0});
  CHECK(session->quits_after("ctrl+q Return"));
  CHECK(load_labels(files / "mask.png")(large_disc.x, large_disc.y) == background);
}

// xdotool cannot drag a file, so this gives SDL's event to a window with no screen.
TEST_CASE("a dropped file is opened") {
  const Scratch files;
  save_image(files / "dropped.png", scene(picture_size, on_either));
  SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "dummy", SDL_HINT_OVERRIDE);
  editor::Window window;
  SDL_Event event{};
  event.type = SDL_DROPFILE;
  event.drop.file = SDL_strdup((files / "dropped.png").c_str());
  SDL_PushEvent(&event);
  do {
    window.step();
  } while (window.editor().working());
  CHECK(window.editor().title() == "dropped.png");
}

}  // namespace
}  // namespace strokecut::test
