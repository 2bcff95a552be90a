// The real window, driven as a person would. It learns where things are from the screen alone.

#include "editor/window/window.hpp"

#include "common/seeds_json.hpp"
#include "editor_window/desktop.hpp"
#include "strokecut/io.hpp"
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
  Session(const Desktop& desktop, const Scratch& files, std::vector<std::string> words)
      : desktop_(desktop), files_(files), editor_(command_for(std::move(words)), files / "log") {
    wait_until("the window names a picture", [&] {
      window_ = desktop.xdotool("search --onlyvisible --name png");
      return !window_.empty();
    });
    desktop.xdotool("windowfocus --sync " + window_);
    desktop.xdotool("key F2");  // The outline view leaves the picture's colours as they are.
    wait_until("the whole picture shows", [&] {
      shown_ = desktop.find(slate);
      return !shown_.empty() && std::abs(shown_.width * 2 - shown_.height * 3) < 6;
    });
  }

  void wait_for_title(const std::string& title) const {
    wait_until("the title is " + title, [&] {
      return desktop_.xdotool("getwindowname " + window_) == title + " - strokecut\n";
    });
  }

  /// Presses the keys that open a question, and waits until its text is selected.
  void ask(const std::string& keys) const {
    constexpr Rgb highlight = {48, 104, 196};
    desktop_.xdotool("key " + keys);
    wait_until("the question takes the keys", [&] {
      // The default button has the same colour, and is less tall than the two together.
      return desktop_.find(highlight, shown_).height > 40;
    });
  }

  void name_class(const std::string& name) const {
    ask("c");
    desktop_.xdotool("type " + name);
    desktop_.xdotool("key Return");
    wait_until("the question is gone", [&] { return desktop_.find(slate) == shown_; });
  }

  void click(Point pixel) const { drag(1, pixel, pixel); }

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
    const editor::Pixel line = editor::class_colour(0);
    const auto part = [&](unsigned shift) { return static_cast<int>((line >> shift) & 255U); };
    wait_until("the outline ends at " + std::to_string(x), [&] {
      const int right = desktop_.find({part(16), part(8), part(0)}, shown_).right();
      return std::abs((right - shown_.x) / zoom() - x) < 5;
    });
  }

  /// The editor takes its input in order, so this also waits for all before it.
  LabelMap save() const {                          // NOLINT(modernize-use-nodiscard)
    std::filesystem::remove(files_ / "mask.png");  // The last to be written.
    desktop_.xdotool("key ctrl+s");
    wait_until("it has saved", [&] { return files_.names().contains("mask.png"); });
    return load_labels(files_ / "mask.png");
  }

  [[nodiscard]] double zoom() const { return 1.0 * shown_.width / picture_size.width; }

  bool quits_after(const std::string& keys) {
    desktop_.xdotool("key " + keys);
    return editor_.succeeds();
  }

  void kill() {
    editor_.kill_at_once();
    wait_until("the window is gone", [&] { return desktop_.find(slate).empty(); });
  }

 private:
  [[nodiscard]] std::vector<std::string> command_for(std::vector<std::string> words) const {
    words.insert(words.begin(), STROKECUT_EDITOR);
    return desktop_.command(std::move(words));
  }

  const Desktop& desktop_;
  const Scratch& files_;
  Process editor_;
  std::string window_;
  Rect shown_;
};

TEST_CASE("box, stroke, undo, redo, zoom and draw, save and reopen") {
  const std::string scale = GENERATE("1", "2");
  const Scratch files;
  save_image(files / "discs.png", paint(picture_size, [](int x, int y) {
               return marker.contains({x, y}) ? green : (on_either(x, y) ? orange : slate);
             }));
  const Desktop desktop;
  const std::vector<std::string> words = {files / "discs.png", "-o", files / "mask.png", "--scale",
                                          scale};
  const auto saved_seeds = [&] {
    return app::load_seeds(files / "mask.seeds.json", picture_size).objects.at(0).recipe.seeds;
  };
  std::optional<Session> session(std::in_place, desktop, files, words);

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
  const Seeds seeds = saved_seeds();
  CHECK(std::get<Stroke>(*seeds.marks().back()).points == std::vector{middle_of(marker)});
  CHECK(clicked(middle_of(marker).x, middle_of(marker).y) == foreground);
  CHECK(session->quits_after("ctrl+q"));

  wait_until("the window is gone", [&] { return desktop.find(slate).empty(); });
  session.emplace(desktop, files, words);
  CHECK(session->save() == clicked);
  CHECK(saved_seeds() == seeds);

  // Leaving with unsaved work asks, and Enter saves it.
  session->drag(3, large_disc - Point{20, 0}, large_disc + Point{20, 0});
  CHECK(session->quits_after("ctrl+q Return"));
  CHECK(load_labels(files / "mask.png")(large_disc.x, large_disc.y) == background);
}

TEST_CASE("three objects of two classes in two photos outlast a kill, and are exported whole") {
  const Scratch files;
  std::filesystem::create_directory(files / "photos");
  for (const char* name : {"photos/a.png", "photos/b.png"}) {
    save_image(files / name, scene(picture_size, on_either, 0));
  }
  const auto saved_in = [&](const std::string& photo) {
    return app::load_seeds(files / ("photos/" + photo + ".seeds.json"), picture_size).objects;
  };
  const Desktop desktop;
  const std::vector<std::string> words = {files / "photos", "--scale", "1"};
  std::optional<Session> session(std::in_place, desktop, files, words);

  session->name_class("orange");
  session->drag(1, {40, 40}, {160, 160});
  desktop.xdotool("key Return");
  session->name_class("plum");
  session->click(small_disc);
  desktop.xdotool("key Return Right");
  session->wait_for_title("b.png (2 of 2)");
  desktop.xdotool("key 1");
  session->drag(1, {178, 63}, {252, 137});
  desktop.xdotool("key Return");
  wait_until("the third is saved",
             [&] { return files.names("photos").contains("b.png.mask.png"); });
  session->wait_for_title("b.png (2 of 2)");
  session->drag(1, {40, 40}, {160, 160});  // This one is never finished.
  session->wait_for_title("b.png* (2 of 2)");
  session->kill();

  session.emplace(desktop, files, words);
  session->ask("ctrl+shift+e");
  CHECK(session->quits_after("Return ctrl+q"));

  const auto set = app::DataSet::open(files / "photos/export.coco.json");
  CHECK(set->classes() == std::vector<std::string>{"orange", "plum"});
  REQUIRE(set->objects().size() == 3);
  const std::array drawn = {saved_in("a.png").at(0), saved_in("a.png").at(1),
                            saved_in("b.png").at(0)};
  for (int i = 0; i < 3; ++i) {
    const app::DataSet::Entry& entry = at(set->objects(), i);
    CHECK(at(set->pictures(), entry.picture).name == (i < 2 ? "a.png" : "b.png"));
    CHECK(entry.category == (i == 1 ? 1 : 0));
    CHECK(entry.checked);
    const LabelMap exported = app::as_label_map(picture_size, set->mask(i, picture_size));
    const LabelMap saved = app::as_label_map(picture_size, *at(drawn, i).mask);
    CHECK(overlap(exported, i == 0 ? Shape(on_large) : disc(small_disc, 30)) > 0.9);
    CHECK(overlap(exported, [&](int x, int y) { return saved(x, y) == foreground; }) > 0.98);
  }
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
