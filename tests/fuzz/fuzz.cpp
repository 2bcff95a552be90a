// libFuzzer's entry. STROKECUT_FUZZ names the target; .ci/fuzz builds and runs them all.
// An Error is a right answer to bad input. Any other exception, crash or broken promise is a fault.

#include <cstdlib>
#include <map>
#include <string>
#include <string_view>

#include "cli/commands.hpp"
#include "common/data_set.hpp"
#include "common/hash.hpp"
#include "common/jobs.hpp"
#include "common/object_list.hpp"
#include "common/seeds_json.hpp"
#include "common/text.hpp"
#include "strokecut/io.hpp"
#include "support/files.hpp"
#include "support/promises.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

constexpr Size picture_size = {24, 18};

const Image& picture() {
  static const Image image = scene(picture_size, disc({12, 9}, 6));
  return image;
}

const Scratch& folder() {
  static const Scratch scratch;
  return scratch;
}

void fuzz_prompt(std::string_view text) {
  const std::string rest(text.substr(1));
  app::PromptText prompt;
  if (text[0] == 'b') {
    prompt.box = rest;
  } else if (text[0] == 'p') {
    prompt.polygon = rest;
  } else {
    prompt.strokes = {{foreground, rest}};
  }
  app::load_prompt(prompt, picture());
}

void fuzz_jobs(std::string_view text) { app::load_jobs(folder().write("jobs.csv", text)); }

void fuzz_seeds(std::string_view text) {
  app::load_seeds(folder().write("seeds.json", text), picture_size);
}

void fuzz_objects(std::string_view text) {
  const auto kind = text.find('w') < text.size() ? app::ListOf::boxes : app::ListOf::points;
  const auto list = app::ObjectList::load(folder().write("objects.csv", text), kind);
  if (list.prompts(picture_size, {}).size() != list.objects.size()) {
    std::abort();
  }
}

/// For a set whose one picture is images/a.png.
app::BatchCommand batch_of(const std::filesystem::path& list) {
  app::BatchCommand command;
  command.settings.threads = 1;
  command.list = list;
  command.out = folder() / "out";
  command.outputs = {"overlay"};
  std::filesystem::remove_all(command.out);
  if (std::filesystem::create_directory(folder() / "images")) {
    std::filesystem::create_directory(folder() / "labels");
    save_image(folder() / "images/a.png", picture());
  }
  return command;
}

void fuzz_coco(std::string_view text) {
  app::BatchCommand command = batch_of(folder().write("coco.json", text));
  command.images = folder() / "images";
  app::batch_coco(command);
}

/// Tildes part data.yaml, the labels and their side file. Without slashes or `..`, its
/// paths stay within the scratch folder or the current one.
void fuzz_yolo(std::string_view text) {
  const std::vector<std::string_view> parts = app::split(text, "~");
  if (parts.size() != 3 || parts[0].find_first_of("/\\") < parts[0].size() ||
      parts[0].find("..") < parts[0].size()) {
    return;
  }
  const app::BatchCommand command = batch_of(folder().write("data.yaml", parts[0]));
  folder().write("labels/a.txt", parts[1]);
  folder().write("labels/a.strokecut.json", parts[2]);
  app::batch_yolo(command);
  const auto set = app::DataSet::open(command.list);
  set->add_class("new");
  set->save();
}

void fuzz_journal(std::string_view text) {
  const std::string coco = R"({"images": [{"id": 1}], "annotations": [{"image_id": 1}]})";
  const app::Json header = {
      {"format", "strokecut-journal"}, {"version", 1}, {"xxh128", app::hash_of(coco)}};
  folder().write("set.json.journal", app::to_text(header).append("\n").append(text));
  const auto set = app::DataSet::open(folder().write("set.json", coco));
  for (const int object : set->pictures()[0].objects) {
    set->set_mask(object, picture_size, set->mask(object, picture_size));
  }
  set->write_back();
}

/// Numbers from the input's bytes; zeros once they run out.
struct Dice {
  std::string_view bytes;

  int below(int end) {
    const int byte = bytes.empty() ? 0 : static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(bytes.empty() ? 0 : 1);
    return byte % end;
  }
  Point near(Size size) { return {below(size.width + 8) - 4, below(size.height + 8) - 4}; }
};

Image blocks_of(Dice& dice) {
  const Size size{1 + dice.below(80), 1 + dice.below(60)};
  constexpr std::array layouts = {layout::grey, layout::rgb, layout::rgba, layout::grey_alpha};
  const Layout layout = at(layouts, dice.below(4));
  const int block = 1 + dice.below(24);
  const int noise = 1 + dice.below(256);
  std::array<int, 13> levels = {};
  std::generate(levels.begin(), levels.end(), [&] { return dice.below(256); });
  Random random(1);
  Buffer<std::uint8_t> samples(size.area() * layout.channels);
  for (int i = 0; i < samples.size(); ++i) {
    const int pixel = i / layout.channels;
    const int index =
        pixel % size.width / block + 3 * (pixel / size.width / block) + i % layout.channels;
    samples[i] = static_cast<std::uint8_t>(at(levels, index % 13) + random.below(noise));
  }
  return Image(std::move(samples), size, layout);
}

void edit(Seeds& seeds, Dice& dice) {
  const Point a = dice.near(seeds.size());
  const Point b = dice.near(seeds.size());
  const int kind = dice.below(8);
  if (kind == 0) {
    seeds.set_region(Rect::from_edges(a.x, a.y, b.x, b.y));
  } else if (kind == 1) {
    seeds.erase({a, b}, dice.below(20));
  } else {
    constexpr std::array<Label, 6> labels = {foreground, foreground, background,
                                             background, 7,          999};
    seeds.add_stroke(at(labels, kind - 2), {a, b}, dice.below(12) / 2.0);
  }
}

void fuzz_session(std::string_view bytes) {
  Dice dice{bytes};
  const auto names = app::method_names();
  const app::MethodChoice method{at(names, dice.below(count_of(names))), dice.below(8) == 7};
  const Image image = blocks_of(dice);
  AnySegmenter segmenter = app::make_segmenter(method, image);
  Seeds seeds(image.size());
  Result result = Result::from_mask(LabelMap(image.size()));
  for (int step = 0; step < 6 && !dice.bytes.empty(); ++step) {
    try {
      edit(seeds, dice);
      const int call = dice.below(4);
      const Result previous = call == 1 ? Result::from_mask(result.labels) : result;
      result = call == 0 ? segmenter.run(seeds) : segmenter.refine(seeds, previous);
      if (broken_promises(seeds, previous.labels, result) + improper_pixels(result) > 0) {
        std::abort();
      }
    } catch (const Error&) {  // The segmenter must still work afterwards.
    }
  }
}

}  // namespace
}  // namespace strokecut::test

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  namespace test = strokecut::test;
  static const auto target =
      std::map<std::string, void (*)(std::string_view)>{
          {"prompt", test::fuzz_prompt},   {"jobs", test::fuzz_jobs},
          {"seeds", test::fuzz_seeds},     {"coco", test::fuzz_coco},
          {"objects", test::fuzz_objects}, {"yolo", test::fuzz_yolo},
          {"journal", test::fuzz_journal}, {"session", test::fuzz_session}}
          .at(std::getenv("STROKECUT_FUZZ"));
  try {
    if (size > 0) {
      target({data, size});
    }
  } catch (const strokecut::Error&) {
  }
  return 0;
}
