#include "cli/command.hpp"
#include "common/methods.hpp"
#include "common/seeds_json.hpp"
#include "support/encoders.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("segment gives the library's mask, with every method") {
  const Workplace here;
  Seeds seeds(Workplace::size);
  seeds.set_region(Rect{-5, 10, 58, 52});
  for (const std::string& name : app::method_names()) {
    const Exit exit =
        here.succeed("segment two.png --box -5,10,58,52 -o mask.png --json --method " + name);
    CHECK(load_labels(here / "mask.png") ==
          app::make_segmenter({name}, load_image(here / "two.png")).run(seeds).labels);
    CHECK(here.shows("mask.png", here.left));
    CHECK(app::parse_json(exit.out)["seconds"] > 0);
    CHECK(exit.err.empty());
  }
}

TEST_CASE("--paper and --weights reach the methods that have them") {
  const Workplace here;
  const std::string start = "segment two.png --box 6,14,44,44 -o mask.png ";
  here.succeed(start + "--method nccut --paper");
  CHECK(here.shows("mask.png", here.left));
  here.check_refused(start + "--method fusion --paper", "--paper does not apply");

  std::string zeros = "strokecut-fusion 2";
  for (int i = 0; i < fitted::Weights::count; ++i) {
    zeros += " 0";
  }
  here.write("zeros.txt", zeros);
  here.succeed(start + "--weights zeros.txt --probability zeros.png");
  here.succeed(start + "--probability built-in.png");
  CHECK(here.read("zeros.png") != here.read("built-in.png"));
  here.check_refused(start + "--weights zeros.txt --method grabcut", "--weights does not apply");
  here.check_refused(start + "--weights one.png", "cannot read one.png");

  here.write("jobs.csv", "image,box\none.png,6 14 44 44\n");
  here.succeed("batch jobs.csv --out out");
  CHECK(mentions(here.succeed("batch jobs.csv --out out --weights zeros.txt").err, "1 done"));
}

TEST_CASE("a hint, a tight box and a bare click each give the object, with a predicted IoU") {
  const Workplace here;
  const Size size = load_image_size(here / "two.png");
  save_mask(here / "rough.png", LabelMap::from_ids(size, [&](int x, int y) {
              return here.left(x - 3, y + 3) ? foreground : background;
            }));
  for (const std::string prompt : {"--hint rough.png", "--box 12,20,33,33 --tight", "--fg 28,36"}) {
    CAPTURE(prompt);
    here.succeed("segment two.png -o mask.png --coco coco.json --json " + prompt + " >report.json");
    CHECK(here.shows("mask.png", here.left));
    const app::Json predicted = app::parse_json(here.read("report.json"))["predicted_iou"];
    CHECK((predicted > 0.8 && predicted <= 1));
    CHECK(app::parse_json(here.read("coco.json"))["annotations"][0]["predicted_iou"] == predicted);
  }
  here.write("jobs.csv", "image,hint\ntwo.png,rough.png\n");
  here.succeed("batch jobs.csv --out out");
  CHECK(here.shows("out/two.png", here.left));

  save_mask(here / "blank.png", LabelMap(size));
  here.check_refused("segment two.png -o mask.png --hint blank.png", "shows no object");
  here.check_refused("segment two.png -o mask.png --hint rough.png --from-mask rough.png",
                     "one of");
}

TEST_CASE("segment takes every kind of prompt") {
  const Workplace here;
  const auto core = disc({28, 36}, 6);
  const auto rim = [](int x, int y) { return x > 52 || x < 4 || y < 4 || y > 67; };
  here.save_labels("trimap.png", [&](int x, int y) -> Label {
    return core(x, y) ? 255 : 128 * static_cast<Label>(!rim(x, y));
  });
  save_image(here / "painted.png", paint(Workplace::size, [&](int x, int y) {
               const Rgb ground = rim(x, y) ? Rgb{0, 0, 255} : Rgb{255, 255, 255};
               return core(x, y) ? Rgb{255, 0, 0} : ground;
             }));
  Seeds seeds(Workplace::size);
  seeds.set_region(Rect{6, 14, 44, 44});
  app::save_seeds(here / "seeds.json", {seeds.size(), {{{seeds}}}});

  const std::string prompt =
      GENERATE("--polygon 6,14,50,14,50,58,6,58", "--trimap trimap.png", "--scribbles painted.png",
               "--seeds seeds.json", "--fg 22,36,34,36 --bg 72,26,72,46 --bg 54,5,54,66,5,66",
               "--box 2,2,92,68 --fg 28,36 --bg 66,36,78,36 --radius 4", "--from-mask truth.png");
  here.succeed("segment two.png -o mask.png " + prompt);
  CAPTURE(prompt);
  CHECK(here.shows("mask.png", here.left));
}

TEST_CASE("the user's own ids come back") {
  const Workplace here;
  here.save_labels("labels.png", [](int x, int y) -> Label {
    return disc({28, 36}, 6)(x, y) ? 1000 : 255 * static_cast<Label>(y > 5 && x < 90);
  });
  here.succeed("segment one.png --labels labels.png --unmarked 255 -o mask.png");
  CHECK(here.shows("mask.png", here.left, 1000));
}

TEST_CASE("the later of two strokes wins, and the radius is in pixels") {
  const Workplace here;
  here.succeed("segment one.png --bg 80,9 --fg 80,9 --fg 28,36 --bg 28,36 --radius 2 -o mask.png");
  const LabelMap mask = load_labels(here / "mask.png");
  CHECK(mask(82, 9) == foreground);
  CHECK(mask(28, 38) == background);
}

TEST_CASE("a mask from elsewhere is corrected, not replaced") {
  const Workplace here;
  here.succeed("segment two.png --from-mask truth.png --fg 72,36 --radius 3 -o mask.png");
  CHECK(here.shows("mask.png", [&](int x, int y) { return here.left(x, y) || here.right(x, y); }));
}

TEST_CASE("a phone photo's coordinates and mask are those of the upright picture") {
  const Workplace here;
  const SampleAt upright = samples_of(load_image(here / "two.png"));
  here.write("phone.JPG",
             jpeg_file({72, 96}, {JCS_RGB, 95, false, exif_block(6)},
                       [&](int x, int y, int channel) { return upright(95 - y, x, channel); }));
  here.succeed("segment phone.JPG --box 54,18,36,36 -o mask.png");
  CHECK(load_image_size(here / "mask.png") == Workplace::size);
  CHECK(here.shows("mask.png", here.right));
}

TEST_CASE("segment says which colour became which label") {
  const Workplace here;
  save_image(here / "painted.png", paint(Workplace::size, [](int x, int y) {
               const Rgb ground = y < 6 ? Rgb{255, 0, 255} : Rgb{0, 0, 0};
               return disc({28, 36}, 6)(x, y) ? Rgb{255, 255, 0} : ground;
             }));
  const std::string start = "segment one.png --scribbles painted.png -o mask.png";
  CHECK(mentions(here.succeed(start).err, "#ffff00 is label 1, #ff00ff is label 2"));
  CHECK(here.shows("mask.png", here.left, 1));
  CHECK(mentions(here.succeed(start + " --fg-color yellow").err, "#ff00ff is background"));
  CHECK(mentions(here.succeed(start + " --bg-color '#FF00FF'").err, "#ffff00 is the object"));
  CHECK(here.shows("mask.png", here.left));
}

TEST_CASE("every further output is written, and a name stays text") {
  const Workplace here;
  std::filesystem::rename(here / "one.png", here / "<a href=\"é\">.png");
  here.succeed(
      "segment '<a href=\"é\">.png' --box 6,14,44,44 --probability p.png --alpha a.png "
      "--cutout c.png --overlay o.png --coco coco.json --labelme labelme.json");
  for (const char* name : {"p.png", "a.png", "c.png"}) {
    CHECK(overlap(load_mask(here / name), here.left) > 0.9);
  }
  CHECK(load_image(here / "p.png").sample_type() == SampleType::uint16);
  CHECK(load_image_size(here / "o.png") == Workplace::size);
  CHECK(app::parse_json(here.read("coco.json"))["images"][0]["file_name"] == "<a href=\"é\">.png");
  CHECK(app::parse_json(here.read("labelme.json"))["imagePath"] == "<a href=\"é\">.png");
}

TEST_CASE("colour outputs are written by their names, with the photo's profile and resolution") {
  const Workplace here;
  const Metadata metadata{icc_profile("RGB "), Resolution{254, 254}};
  save_image(here / "in.jpg", load_image(here / "one.png").with_metadata(metadata));
  here.succeed("segment in.jpg --box 6,14,44,44 --cutout c.png --overlay o.jpg");
  CHECK(here.read("o.jpg").starts_with("\xFF\xD8"));
  CHECK(load_image(here / "c.png").metadata() == metadata);
  CHECK(load_image(here / "o.jpg").metadata() == metadata);
}

TEST_CASE("the image may come from a pipe, and the mask go into one") {
  if (!std::filesystem::exists("/dev/fd")) {
    WARN("skipped: pipes have no names without /proc, as in a bare chroot");
    return;
  }
  const Workplace here;
  const Exit exit = here.shell(
      "cat one.png | strokecut segment /dev/stdin --box 6,14,44,44 -o /dev/stdout | cat");
  here.write("mask.png", exit.out);
  CHECK(here.shows("mask.png", here.left));
}

TEST_CASE("bad usage and input get one line and status 2, and nothing is written") {
  const Workplace here;
  save_mask(here / "small.png", LabelMap({8, 9}));
  here.write("deep.json", std::string(100'000, '['));
  std::filesystem::create_symlink("one.png", here / "link.png");
  const auto before = here.names();
  const std::string image = here.read("one.png");

  here.check_refused("", "segment, evaluate or batch");
  here.check_refused("segmnet", "segmnet");
  here.check_refused("segment 'no\nsuch.png' --fg 1,1 -o m.png", "no?such.png");
  const std::string start = "segment one.png -o m.png ";
  here.check_refused(start, "add a box");
  here.check_refused(start + "--bg 5,5", "only background");
  here.check_refused(start + "--box 1,2,3", "\"1,2,3\" is not four numbers");
  here.check_refused(start + "--box 1,2,3,4px", "\"4px\"");
  here.check_refused(start + "--box 1,2,3,99999999999", "\"99999999999\"");
  here.check_refused(start + "--box 200,0,10,10", "200,0,10,10 has no pixel in the 96x72");
  here.check_refused(start + "--box 1,1,9,9 --box 2,2,9,9", "--box");
  here.check_refused(start + "--polygon 1,2,3", "pairs");
  here.check_refused(start + "--fg 5,5 --radius -1", "radius");
  here.check_refused(start + "--fg 5,5 --method magic", "magic");
  here.check_refused(start + "--fg 5,5 --threads -1", "--threads");
  here.check_refused(start + "--fg 5,5 --fg-color puce", "puce");
  here.check_refused(start + "--seeds deep.json", "nested");
  for (const char* option : {"--trimap", "--labels", "--from-mask", "--scribbles"}) {
    here.check_refused(start + option + " small.png", "8x9 but the image is 96x72");
  }

  const std::string prompted = "segment one.png --trimap truth.png ";
  here.check_refused(prompted, "-o MASK.png");
  here.check_refused(prompted + "-o ./one.png", "also an input");
  here.check_refused(prompted + "-o link.png", "also an input");
  here.check_refused(prompted + "-o m.png --alpha truth.png", "also an input");
  here.check_refused(prompted + "-o m.png --overlay m.png", "two outputs");
  here.check_refused(prompted + "-o m.png --cutout absent/c.png", "no folder absent");
  here.check_refused(prompted + "-o m.jpg", "lossy");
  here.check_refused(prompted + "-o m.png --alpha a.jpg", "lossy");
  here.check_refused(prompted + "-o m.png --cutout c.jpg", "transparency");
  here.check_refused(prompted + "-o m.png --overlay o.bmp", ".png, .jpg");
  here.check_refused(prompted + "-o .", "folder");
  CHECK(here.names() == before);
  CHECK(here.read("one.png") == image);
}

TEST_CASE("a prompt's file that is past a limit is refused before the image is decoded") {
  const Workplace here;
  here.write("cut.png", here.read("one.png").substr(0, 200));
  here.write("deep.json", std::string(101, '['));
  here.write("huge.bmp", bmp_header({40'000, 40'000}));
  here.check_refused("segment cut.png -o m.png --fg 1,1", "cut short");
  here.check_refused("segment cut.png -o m.png --seeds deep.json", "nested");
  here.write("jobs.csv", "image,truth,trimap\ncut.png,truth.png,huge.bmp\n");
  here.check_refused("evaluate jobs.csv", "past the limit");
  CHECK(mentions(here.shell("strokecut batch jobs.csv --out out").err, "past the limit"));
}

TEST_CASE("a full disk gets status 1 and leaves the older output") {
  const Workplace here;
  here.write("overlay.png", "older");
  const auto before = here.names();
  const Exit exit =
      here.shell("ulimit -f 1; strokecut segment one.png --box 6,14,44,44 --overlay overlay.png");
  CHECK(exit.status == 1);
  CHECK(mentions(exit.err, "cannot write overlay.png"));
  CHECK(here.read("overlay.png") == "older");
  CHECK(here.names() == before);
}

TEST_CASE("too little memory is a clean error, and a refusal needs little") {
  const Workplace here;
  const std::string limit = "ulimit -v 100000; strokecut ";
  if (here.shell(limit + "--version").status != 0) {
    WARN("skipped: a sanitizer needs more address space than the limit");
    return;
  }
  here.write("large.pgm", "P5 15000 15000 255 ");
  std::filesystem::resize_file(here / "large.pgm", 230'000'000);
  Exit exit = here.shell(limit + "segment large.pgm --fg 1,1 -o m.png");
  CHECK(exit.status == 1);
  CHECK(mentions(exit.err, "out of memory"));

  here.write("huge.bmp", bmp_header({40'000, 40'000}));
  std::filesystem::resize_file(here / "huge.bmp", 230'000'000);
  exit = here.shell(limit + "segment huge.bmp --fg 1,1 -o m.png");
  CHECK(exit.status == 2);
  CHECK(mentions(exit.err, "past the limit"));
}

}  // namespace
}  // namespace strokecut::test
