// What users stored with earlier releases.

#include "cli/command.hpp"
#include "common/seeds_json.hpp"

namespace strokecut::test {
namespace {

constexpr const char* release_0_1 = STROKECUT_RELEASED_FOLDER "/0.1.0";

/// Holds a copy of the release's files.
struct Upgraded : Workplace {
  Upgraded() {
    std::filesystem::copy(release_0_1, path(), std::filesystem::copy_options::recursive);
  }

  /// Whether a file or folder is as the release left it.
  [[nodiscard]] bool is_unchanged(const std::string& name) const {
    return shell("diff -r -x .lock " + name + " '" + release_0_1 + "/" + name + "'").status == 0;
  }
};

/// The records hold values of std::hash, from libstdc++ with 64 bits.
bool hashes_as_the_release_did() {
#ifdef __GLIBCXX__
  return sizeof(std::size_t) == 8;
#else
  return false;
#endif
}

TEST_CASE("a prompt that 0.1 saved has the same marks") {
  Seeds expected({64, 48});
  expected.set_region(Polygon{{8, 4}, {54, 4}, {54, 44}, {8, 44}}, Rect{10, 5, 40, 38});
  expected.add(Spans{{6, 11, 20, background}});
  expected.add_stroke(foreground, {{26, 24}, {34, 24}}, 1.5);
  expected.erase({{30, 24}}, 2);
  const Upgraded here;
  const app::Recipe saved =
      app::load_seeds(here / "disc.seeds.json", Size{64, 48}).objects.at(0).recipe;
  CHECK(saved.seeds == expected);
  CHECK(saved.method == "nccut");
  here.succeed("segment disc.png --seeds disc.seeds.json -o mask.png");
  CHECK(here.shows("mask.png", disc({30, 24}, 13)));
}

TEST_CASE("weights that 0.1 wrote give the masks that they gave then") {
  const Upgraded here;
  const std::string start = "segment cup.png --weights weights.txt -o mask.png ";
  for (const auto& [prompt, mask] : {std::pair{"--box 16,2,106,97", "cup-boxed.png"},
                                     std::pair{"--fg 60,20,80,80 --bg 140,10", "cup-marked.png"}}) {
    here.succeed(start + prompt + " --radius 2");
    CHECK(load_mask(here / "mask.png") == load_mask(here / mask));
  }
}

TEST_CASE("a folder of masks that 0.1 wrote is up to date, and loses nothing") {
  const Upgraded here;
  const std::string line = "batch jobs.csv --out masks --cutout --labelme";
  const Exit exit = here.shell("strokecut " + line);
  CHECK(here.is_unchanged("masks"));
  CHECK(here.shows("masks/boxed.png", disc({30, 24}, 13)));
  if (!hashes_as_the_release_did()) {
    return;
  }
  CHECK(exit.status == 0);
  CHECK(mentions(exit.err, "0 done, 2 up to date"));

  std::filesystem::resize_file(here / "masks/disc.png", 50);
  CHECK(mentions(here.succeed(line).err, "1 done, 1 up to date"));
  CHECK(here.shows("masks/disc.png", disc({30, 24}, 13)));
  CHECK(mentions(here.succeed(line + " --overlay").err, "2 done"));
  CHECK(mentions(here.succeed(line + " --overlay").err, "2 up to date"));

  // Nothing tells whether its masks were fixed by hand.
  here.write("jobs.csv", "id,image,box\nboxed,disc.png,10 5 24 38\n");
  const Exit changed = here.shell("strokecut " + line);
  CHECK(changed.status == 2);
  CHECK(mentions(changed.err, "kept masks/boxed.png"));
  CHECK(here.is_unchanged("masks/boxed.png"));
  CHECK(here.is_unchanged("masks/cutout"));
  CHECK(mentions(here.succeed(line + " --overwrite").err, "1 done"));
}

TEST_CASE("a COCO result that 0.1 wrote keeps its masks, and any edit") {
  const Upgraded here;
  const std::string line = "batch boxes.json --images . --out masked";
  if (GENERATE(false, true)) {
    here.write("masked/boxes.json", "{\"edited\": 1}");
    CHECK(here.shell("strokecut " + line).status == 2);
    CHECK(here.read("masked/boxes.json") == "{\"edited\": 1}");
    std::filesystem::remove(here / "masked/boxes.json");
  }
  if (hashes_as_the_release_did()) {
    CHECK(mentions(here.succeed(line).err, "0 done, 1 up to date"));
    CHECK(here.is_unchanged("masked/boxes.json"));
  }
}

}  // namespace
}  // namespace strokecut::test
