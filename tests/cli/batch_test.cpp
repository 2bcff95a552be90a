#include "cli/command.hpp"
#include "common/coco.hpp"
#include "common/notes.hpp"
#include "strokecut/any_segmenter.hpp"

namespace strokecut::test {
namespace {

using Names = std::set<std::string>;

constexpr const char* three_jobs =
    "id,image,box\na,one.png,6 14 44 44\nb,two.png,54 18 36 36\nc,two.png,6 14 44 44\n";

TEST_CASE("batch writes a mask for each row, and goes on past bad ones") {
  const Workplace here;
  here.write("jobs.csv", std::string(three_jobs) +
                             "gone,absent.png,1 1 9 9\nodd,one.png,1 2 3\na,two.png,1 1 9 9\n"
                             "last,one.png,6 14 44 44\n");
  const Exit exit = here.shell("strokecut batch jobs.csv --out out --overlay --coco --memory 1");
  CHECK(exit.status == 2);
  CHECK(mentions(exit.err, "row 5 (gone): cannot read absent.png"));
  CHECK(mentions(exit.err, "row 6 (odd): the box"));
  CHECK(mentions(exit.err, "row 7 (a): row 2 has the same id"));
  CHECK(mentions(exit.err, "4 done, 0 up to date, 3 failed"));
  CHECK(here.names("out/overlay") == Names{"a.png", "b.png", "c.png", "last.png"});
  CHECK(here.names("out/coco").size() == 4);
  CHECK(here.shows("out/a.png", here.left));
  CHECK(here.shows("out/b.png", here.right));
}

TEST_CASE("no id leads out of the folder, or onto another row's file or an input") {
  const Workplace here;
  here.write("jobs.csv",
             "id;image;fg\n;one.png;28,36\n;one.png;28,36\none-2;one.png;28,36\n"
             "../up;one.png;28,36\n/root;one.png;28,36\na/b;one.png;28,36\na_b;one.png;28,36\n"
             "A_B;one.png;28,36\n=\"<x>\";one.png;28,36\n");
  here.succeed("batch jobs.csv --out out");
  CHECK(here.names("out") == Names{".strokecut", "one.png", "one-2.png", "one-3.png", "_.._up.png",
                                   "_root.png", "a_b.png", "a_b-2.png", "A_B-3.png", "=__x__.png"});

  const std::string image = here.read("two.png");
  here.write("jobs.csv", "id,image,fg\ntwo,one.png,28 36\nother,two.png,28 36\n");
  CHECK(mentions(here.shell("strokecut batch jobs.csv --out .").err, "also an input"));
  CHECK(here.read("two.png") == image);
}

TEST_CASE("a second run redoes only what is missing or has changed") {
  const Workplace here;
  const auto redone = [&](const std::string& options = "") {
    const std::string report = here.succeed("batch jobs.csv --out out " + options).err;
    return std::stoi(report.substr(report.find("rows: ") + 6));
  };
  here.write("jobs.csv", three_jobs);
  CHECK(redone() == 3);
  CHECK(redone("--threads 1") == 0);
  std::filesystem::remove(here / "out/b.png");
  CHECK(redone() == 1);
  save_image(here / "one.png", scene(Workplace::size, disc({28, 36}, 10)));
  CHECK(redone() == 1);
  CHECK(here.shows("out/a.png", disc({28, 36}, 10)));
  here.write("jobs.csv", "id,image,box\nb,two.png,6 14 44 44\nc,two.png,6 14 44 44\n");
  CHECK(redone() == 1);
  CHECK(here.shows("out/b.png", here.left));
  CHECK(redone("--alpha") == 2);
  CHECK(redone() == 0);
  CHECK(redone("--radius 9") == 2);
  CHECK(redone("--radius 9 --alpha") == 2);
}

TEST_CASE("an id that is too long for a file's name is a fault of its row alone") {
  const Workplace here;
  here.write("jobs.csv", three_jobs + std::string(300, 'x') + ",one.png,6 14 44 44\n");
  const Exit exit = here.shell("strokecut batch jobs.csv --out out");
  CHECK(exit.status == 2);
  CHECK(mentions(exit.err, "too long"));
  CHECK(mentions(exit.err, "3 done, 0 up to date, 1 failed"));
}

TEST_CASE("two clicks in a cell do not mark what lies between them") {
  const Workplace here;
  here.write("jobs.csv", "id;image;fg\na;two.png;28,36|72,36\nb;two.png;28,36 72,36\n");
  const Exit exit = here.shell("strokecut batch jobs.csv --out out");
  CHECK(load_labels(here / "out/a.png")(52, 36) == background);
  CHECK(load_labels(here / "out/a.png")(72, 36) == foreground);
  CHECK(mentions(exit.err, "row 3 (b): the stroke \"28,36 72,36\" may be"));
}

TEST_CASE("a box that yields no pixel is never a silent success") {
  const Workplace here;
  save_image(here / "clear.png", Image(Buffer<std::uint8_t>(4 * Workplace::size.area()),
                                       Workplace::size, layout::rgba));
  here.write("jobs.csv", "image,box\nclear.png,6 14 44 44\n");
  here.write("boxes.json", R"({"images": [{"id": 1, "file_name": "clear.png"}],
                               "annotations": [{"id": 1, "image_id": 1, "bbox": [6.5, 14, 0, 44]}]})");
  for (const std::string list : {"jobs.csv", "boxes.json --images .", "jobs.csv"}) {
    const Exit exit = here.shell("strokecut batch --out out " + list);
    CHECK(exit.status == 2);
    CHECK(mentions(exit.err, list == "jobs.csv" ? "no object was found" : "annotation 1: "));
  }
  CHECK(mentions(here.succeed("segment clear.png --box 6,14,44,44 -o m.png").err, "no object"));
}

app::Json coco_with_boxes() {
  return app::parse_json(R"({
    "info": {"year": 2024, "mean": NaN, "note": "é \"quoted\""},
    "images": [{"id": 7, "file_name": "two.png", "width": 96, "height": 72},
               {"id": "b", "file_name": "one.png"}, {"id": 9, "file_name": "unused.png"}],
    "categories": [{"id": 1, "name": "disc"}],
    "annotations": [
      {"id": 1, "image_id": 7, "bbox": [12.5, 20.9, 31.6, 31.2], "area": 985.92, "extra": [1]},
      {"id": 2, "image_id": "b", "bbox": [12, 20, 33, 33], "segmentation": []},
      {"id": 3, "image_id": 7, "bbox": [60, 24, 25, 25], "segmentation": [[60, 24, 85, 24, 85, 49, 60, 49]]},
      {"id": 4, "image_id": 9, "bbox": [0, 0, 9, 9], "segmentation": [[0, 0, 9, 0, 9, 9]]}]})");
}

TEST_CASE("a COCO file gets masks for its boxes, and keeps all else") {
  const Workplace here;
  app::Json expected = coco_with_boxes();
  here.write("boxes.json", "\xEF\xBB\xBF" + app::to_text(expected));
  const std::string line = "batch boxes.json --images . --out out";
  here.succeed(line);

  for (std::size_t i = 0; i < 3; ++i) {
    const Image image = load_image(here / (i == 1 ? "one.png" : "two.png"));
    Seeds seeds(image.size());
    seeds.set_tight_box(i < 2 ? Rect{12, 20, 33, 33} : Rect{60, 24, 25, 25});
    if (i != 1) {
      seeds.set_neighbours(Neighbours({{12, 20, 33, 33}, {60, 24, 25, 25}}));
    }
    const Result result = AnySegmenter("fusion", image).run(seeds);
    const LabelMap& labels = result.labels;
    CHECK(overlap(labels, i < 2 ? here.left : here.right) > 0.9);
    const app::Json mask =
        app::coco_mask(spans_of(labels, background), image.size(), app::MaskForm::polygons);
    expected["annotations"][i]["segmentation"] = mask["segmentation"];
    expected["annotations"][i]["area"] = mask["area"];
    expected["annotations"][i]["predicted_iou"] = app::in_thousandths(result.predicted_iou);
  }
  expected["images"][1].update({{"width", 96}, {"height", 72}});
  CHECK(app::parse_json(here.read("out/boxes.json")) == expected);

  CHECK(mentions(here.read("out/boxes.json"), "\"mean\":NaN"));

  // A run with the wrong folder costs none of the masks.
  CHECK(here.shell("strokecut batch boxes.json --images out --out out").status == 2);
  std::filesystem::remove(here / "out/boxes.json");
  CHECK(mentions(here.succeed(line).err, "0 done, 2 up to date"));
  CHECK(app::parse_json(here.read("out/boxes.json")) == expected);
}

TEST_CASE("faults in a COCO file are listed, and the other boxes get their masks") {
  const Workplace here;
  app::Json document = coco_with_boxes();
  document["annotations"][0]["bbox"] = {1, 2, "3"};
  document["images"][1]["width"] = GENERATE(app::Json(48), app::Json("48"));
  document["images"][0]["width"] = "96";
  document["annotations"].push_back({{"id", 5}, {"image_id", 404}, {"bbox", {1, 1, 9, 9}}});
  document["annotations"].push_back(12);
  document["annotations"].push_back({{"id", 6}, {"image_id", 7}, {"bbox", {0.1, 0.3, 0.3, 0.4}}});
  here.write("boxes.json", document.dump());
  for (int run = 0; run < 2; ++run) {
    const Exit exit = here.shell("strokecut batch boxes.json --images . --out out");
    CHECK(exit.status == 2);
    CHECK(mentions(exit.err, "image 7, annotation 1: its bbox"));
    CHECK(mentions(exit.err, "upright image is 96x72"));
    CHECK(mentions(exit.err, "image 404"));
    CHECK(mentions(exit.err, "annotation 6: its bbox \"[0.1,0.3,0.3,0.4]\" is in shares"));
    const app::Json written = app::parse_json(here.read("out/boxes.json"));
    CHECK(written["annotations"][0] == document["annotations"][0]);
    CHECK(written["annotations"][2]["segmentation"][0].size() > 16);
  }
}

TEST_CASE("a run with nothing to do says so") {
  const Workplace here;
  here.write("none.json", R"({"images": [], "annotations": []})");
  here.check_refused("batch none.json --images . --out out", "nothing to do");
  here.write("done.json",
             R"({"images": [], "annotations": [{"segmentation": [[0, 0, 9, 0, 9, 9]]}]})");
  CHECK(mentions(here.succeed("batch done.json --images . --out out").err, "nothing to do"));
  here.write("jobs.csv", three_jobs);
  CHECK(mentions(here.succeed("batch jobs.csv --out out --shard 4/4").err, "nothing to do"));
}

TEST_CASE("too little memory for a COCO file gives status 1 and one line") {
  const Workplace here;
  const std::string limit =
      "ulimit -v " + std::to_string(GENERATE(90, 110, 130)) + "000; strokecut ";
  if (here.shell(limit + "--version").status != 0) {
    WARN("skipped: a sanitizer needs more address space than the limit");
    return;
  }
  std::string text = R"({"images": [], "annotations": [)";
  for (int i = 0; i < 2'000'000; ++i) {
    text += "[0,0],";
  }
  here.write("large.json", text + "0]}");
  const Exit exit = here.shell(limit + "batch large.json --images . --out out");
  CHECK(exit.status == 1);
  CHECK(exit.err == "strokecut: out of memory\n");
}

TEST_CASE("a disk without inodes gives status 1") {
  const Workplace here;
  here.write("jobs.csv", three_jobs);
  std::filesystem::create_directory(here / "disk");
  const std::string on_disk = "unshare -rm sh -c 'mount -t tmpfs -o size=1m,nr_inodes=" +
                              std::to_string(GENERATE(1, 2, 3, 4, 5, 7)) + " none disk && ";
  if (here.shell(on_disk + "true'").status != 0) {
    WARN("skipped: this user may not mount a small disk");
    return;
  }
  const Exit exit = here.shell(on_disk + "strokecut batch jobs.csv --out disk/out'");
  CHECK(exit.status == 1);
  CHECK(mentions(exit.err, "No space left"));
}

TEST_CASE("batch refuses what it cannot begin") {
  const Workplace here;
  here.write("boxes.json", coco_with_boxes().dump());
  here.write("list.json", "[1]");
  here.write("jobs.csv", three_jobs);
  here.check_refused("batch boxes.json --out out", "--images");
  here.check_refused("batch boxes.json --images . --out .", "also an input");
  here.check_refused("batch list.json --images . --out out", "not a COCO file");
  here.check_refused("batch jobs.csv --out one.png", "cannot make the folder");
  for (const char* shard : {"0/2", "3/2", "1", "1/x"}) {
    here.check_refused(std::string("batch jobs.csv --out out --shard ") + shard, shard);
  }
}

TEST_CASE("shards together equal one run") {
  const Workplace here;
  here.write("jobs.csv", three_jobs);
  here.write("boxes.json", coco_with_boxes().dump());
  const std::string batch = GENERATE("batch jobs.csv --alpha", "batch boxes.json --images .");
  here.succeed(batch + " --out whole");

  CHECK(mentions(here.succeed(batch + " --out serial --shard 2/2").err, "1 done"));
  CHECK(!std::filesystem::exists(here / "serial/boxes.json"));
  here.succeed(batch + " --out serial --shard 1/2");
  CHECK(here.shell("diff -r whole serial").status == 0);

  if (here.shell("parallel --version | grep GNU").status != 0) {
    WARN("skipped: GNU parallel is not installed");
    return;
  }
  CHECK(here.shell("seq 4 | parallel -j4 strokecut " + batch + " --out out --shard {}/4").status ==
        0);
  CHECK(here.shell("diff -r whole out").status == 0);
}

}  // namespace
}  // namespace strokecut::test
