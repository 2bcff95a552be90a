#include "cli/command.hpp"
#include "common/data_set.hpp"
#include "common/polygons.hpp"

namespace strokecut::test {
namespace {

using app::DataSet;
using Names = std::set<std::string>;

bool has_shape(const DataSet& set, int object, const Shape& shape) {
  return overlap(app::cropped(set.mask(object, Workplace::size), Rect::of(Workplace::size)),
                 shape) > 0.85;
}

TEST_CASE("each row of a list of dots or boxes is an object, with its row as its id") {
  const Workplace here;
  const bool has_dots = GENERATE(true, false);
  here.write("list.csv", has_dots ? "\xEF\xBB\xBF Y;X;class\r\n36;72,4;b\r\n\r\n36;28;a\r\n"
                                  : "x,y,w,h,class\n56,20,33,33,b\n6,14,44,44,a\n");
  const Exit exit = here.succeed(
      std::string("segment two.png -o ids.png --coco c.json --overlay o.png --json ") +
      "--cutout '{label}.png' --crop --" + (has_dots ? "points" : "boxes") + " list.csv");
  CHECK(here.shows("ids.png", here.right, 1));
  CHECK(here.shows("ids.png", here.left, 2));
  CHECK(app::parse_json(exit.out)["objects"][1]["class"] == "a");
  CHECK(load_image_size(here / "1.png").width < load_image_size(here / "2.png").width);
  const auto set = DataSet::open(here / "c.json");
  CHECK(set->classes() == std::vector<std::string>{"b", "a"});
  CHECK(has_shape(*set, 1, here.left));
}

TEST_CASE("ids go past 255") {
  const Workplace here;
  std::string text = "x,y,w,h\n";
  for (int i = 0; i < 299; ++i) {
    text += "90,0,2,2\n";
  }
  here.write("list.csv", text + "6,14,44,44\n");
  here.succeed("segment two.png --boxes list.csv -o ids.png --method diffusion");
  CHECK(load_labels(here / "ids.png")(28, 36) == 300);
}

TEST_CASE("a list that could be misread is refused") {
  const Workplace here;
  std::string many = "x,y\n";
  for (int i = 0; i < 65'536; ++i) {
    many += "5,5\n";
  }
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"28,36\n", "header"},
           {"x,y\n28,36\n96,2\n", "row 3: the point 96,2 is outside"},
           {"x,y\n28,5,36,5\n", "more cells"},
           {"x,y\n0.3,0.5\n", "shares"},
           {"x,y\n28,\n", "both"},
           {"x,y,w,h\n6,14,44,44\n", "--boxes"},
           {"image,x,y\na,1,9\nb,1,9\n", "several images"},
           {many, "65535"}}) {
    here.write("list.csv", text);
    here.check_refused("segment two.png --points list.csv -o ids.png", cause);
  }
  here.check_refused("segment two.png --points list.csv --bg 1,1 -o ids.png", "other prompts");
}

TEST_CASE("a cut-out is cropped, and put on a colour") {
  const Workplace here;
  const std::string start = "segment one.png --box 6,14,44,44 ";
  here.succeed(start + "--cutout tight.png --crop");
  here.succeed(start + "--cutout on.jpg --crop --margin 30 --background 00ff00");
  const Size tight = load_image_size(here / "tight.png");
  CHECK((tight.width >= 31 && tight.width <= 44));
  CHECK(load_image_size(here / "on.jpg") == Rect::of(tight).grown(30).size());
  CHECK(load_image(here / "on.jpg").rgba(0, 0)[1] > 0.95);
  here.check_refused(start + "--cutout on.jpg", "on.jpg");
  here.check_refused(start + "-o m.png --crop", "--cutout");

  here.write("jobs.csv", "image,box\none.png,6 14 44 44\n");
  here.succeed("batch jobs.csv --out out --cutout");
  here.succeed("batch jobs.csv --out out --cutout --crop");
  CHECK(here.read("out/cutout/one.png") == here.read("tight.png"));
}

TEST_CASE("a job list gives one COCO file, with classes from a column") {
  const Workplace here;
  here.write("jobs.csv",
             "image,box,class\ntwo.png,54 18 36 36,pear\nabsent.png,1 1 9 9,pear\n"
             "one.png,6 14 44 44,\ntwo.png,6 14 44 44,apple\n");
  const std::string line = "strokecut batch jobs.csv --coco --out ";
  const Exit exit = here.shell(line + "out");
  CHECK(mentions(exit.err, "least certain of 3 masks"));
  CHECK(mentions(here.shell(line + "out").err, "least certain of 3 masks"));
  const auto set = DataSet::open(here / "out/jobs.json", here.path());
  CHECK(set->classes() == std::vector<std::string>{"apple", "pear", "object"});
  REQUIRE(set->pictures().size() == 2);
  CHECK(set->pictures()[0].name == "two.png");
  CHECK(set->pictures()[0].objects == std::vector{0, 2});
  CHECK((set->objects()[0].category == 1 && has_shape(*set, 0, here.right)));

  CHECK(mentions(here.shell(line + "parts --shard 2/2").err, "the last shard"));
  CHECK(here.shell(line + "parts --shard 1/2").status == 0);
  CHECK(here.read("parts/jobs.json") == here.read("out/jobs.json"));

  here.write("jobs.csv", "image,box\none.png,6 14 44 44\n");
  CHECK(mentions(here.succeed("batch jobs.csv --out out").err, "renamed out/jobs.json"));
}

TEST_CASE("a review of a COCO result outlasts later batches") {
  const Workplace here;
  here.write("boxes.json", R"({"own": ")" + std::string(1'000'000, 'x') + R"(",
      "images": [{"id": 1, "file_name": "two.png"}],
      "annotations": [{"id": 1, "image_id": 1, "bbox": [12, 20, 33, 33]},
                      {"id": 2, "image_id": 1, "bbox": [60, 24, 25, 25], "checked": true}]})");
  const std::string line = "strokecut batch boxes.json --images . --out out --overlay";
  CHECK(here.shell(line).status == 0);
  CHECK(load_image_size(here / "out/overlay/two.png") == Workplace::size);
  const auto set = DataSet::open(here / "out/boxes.json");
  CHECK(has_shape(*set, 0, here.left));
  CHECK(!set->objects()[1].has_mask);

  set->set_checked(0, true);
  set->save();  // Only to the journal.
  CHECK(mentions(here.shell(line + " --rle").err, "kept out/boxes.json"));
  CHECK(DataSet::open(here / "out/boxes.json")->objects()[0].checked);
  CHECK(here.shell(line + " --rle --overwrite").status == 0);
  CHECK(!DataSet::open(here / "out/boxes.json")->objects()[0].checked);
}

/// As Roboflow lays it out, with a picture that has no objects.
struct YoloBoxes : Workplace {
  YoloBoxes() {
    REQUIRE(shell("mkdir -p set/train/images set/train/labels set/valid/images set/valid/labels; "
                  "cp two.png truth.png set/train/images; cp one.png set/valid/images")
                .status == 0);
    write("set/data.yaml",
          "path: /elsewhere\ntrain: ../train/images\nval: ../valid/images\ntest: ../test/images\n"
          "names: ['big', 'small']\nown: {licence: CC BY 4.0} # Ours\n");
    write("set/train/labels/two.txt",
          "0 0.296875 0.506944 0.34375 0.458333\r\n1 0.755208 0.506944 0.260417 0.347222");
    write("set/valid/labels/one.txt", "0 0.296875 0.506944 0.34375 0.458333\n");
  }
};

TEST_CASE("a YOLO set of boxes becomes one of polygons") {
  const YoloBoxes here;
  const std::string line = "batch set/data.yaml --out out --overlay";
  CHECK(mentions(here.succeed(line).err, "train/two.png, line 2"));
  CHECK(here.read("out/data.yaml") ==
        "train: images/train\nval: images/val\n"
        "names: ['big', 'small']\nown: {licence: CC BY 4.0} # Ours\n");
  CHECK(here.names("out/labels/train") == Names{"truth.txt", "two.txt", "two.strokecut.json"});
  CHECK(here.names("out/overlay/val") == Names{"one.png"});
  CHECK(here.read("out/images/train/two.png") == here.read("two.png"));
  const auto set = DataSet::open(here / "out/data.yaml");
  REQUIRE(set->objects().size() == 3);
  CHECK((set->objects()[1].category == 1 && has_shape(*set, 1, here.right)));
  CHECK(set->objects()[2].predicted_iou > 0.5F);
  CHECK(mentions(here.succeed(line).err, "0 done, 3 up to date"));

  // A checked polygon stays, and a picture that moves does not stay in both splits.
  set->set_checked(1, true);
  set->save();
  const std::string checked = here.read("out/labels/train/two.txt");
  const Exit exit = here.shell(
      "mv set/train/images/truth.png set/valid/images; echo 0 .3 .5 .4 .5 "
      ">set/train/labels/two.txt;"
      "strokecut " +
      line);
  CHECK(mentions(exit.err, "kept out/labels/train/two.txt"));
  CHECK(here.read("out/labels/train/two.txt") == checked);
  CHECK(here.names("out/images/train") == Names{"truth.png.stale", "two.png"});
  here.check_refused("batch set/data.yaml --out set", "also an input");
  here.check_refused("batch set/data.yaml --out set/train/images/out", "among the set's pictures");
}

TEST_CASE("YOLO labels that were emptied, or given a new class, outlast a later batch") {
  const YoloBoxes here;
  const std::string line = "batch set/data.yaml --out out";
  here.succeed(line);
  CHECK(here.shell(": >out/labels/val/one.txt; sed -i 's/^1 /2 /' out/labels/train/two.txt")
            .err.empty());
  const std::string fixed = here.read("out/labels/train/two.txt");
  CHECK(mentions(here.succeed(line).err, "0 failed"));
  CHECK(here.read("out/labels/val/one.txt").empty());
  CHECK(here.read("out/labels/train/two.txt") == fixed);
}

TEST_CASE("a YOLO split may be a list of pictures, and share some with another") {
  const YoloBoxes here;
  here.write("set/some.txt", "./train/images/two.png\r\nvalid/images/one.png\r\n");
  here.write("set/data.yaml", "{train: [train/images], val: some.txt, nc: 2}");
  here.succeed("batch set/data.yaml --out out");
  std::multiset<std::string> splits;
  const auto set = DataSet::open(here / "out/data.yaml");
  for (const DataSet::Picture& picture : set->pictures()) {
    splits.insert(picture.split + " " + picture.file.filename().string());
  }
  CHECK(splits ==
        std::multiset<std::string>{"train truth.png", "train+val two.png", "val one.png"});
  CHECK(set->objects().size() == 3);
}

TEST_CASE("a bad line of YOLO labels is listed and left, and stops nothing") {
  const YoloBoxes here;
  here.write("set/valid/labels/one.txt",
             "0 28 36 33 33\n0 0,3 0,5 0,3 0,4\n0 .3 .5 0 .4\n7 .3 .5 .35 .46\n0 .3 .5 .35 .46\n");
  for (int run = 0; run < 2; ++run) {
    const Exit exit = here.shell("strokecut batch set/data.yaml --out out");
    CHECK(exit.status == 2);
    for (const char* cause :
         {"line 1: its shape \"28 36 33 33\" is not in shares", "line 2: its shape",
          "line 3: the box", "line 4: its class \"7\"", "1 failed"}) {
      CHECK(mentions(exit.err, cause));
    }
  }
  CHECK(here.read("out/labels/val/one.txt").starts_with("0 28 36 33 33\n0 0,3 0,5 0,3 0,4\n"));
  CHECK(has_shape(*DataSet::open(here / "out/data.yaml"), 6, here.left));
}

}  // namespace
}  // namespace strokecut::test
