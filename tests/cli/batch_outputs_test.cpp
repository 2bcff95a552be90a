// Which files a batch may replace, and what it leaves behind.

#include "cli/command.hpp"

namespace strokecut::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* left_job = "id,image,box\na,two.png,6 14 44 44\n";
constexpr const char* right_job = "id,image,box\na,two.png,54 18 36 36\n";
constexpr const char* one_box = R"({"images": [{"id": 1, "file_name": "two.png"}],
    "annotations": [{"id": 1, "image_id": 1, "bbox": [12, 20, 33, 33], "name": "cup"}]})";

/// Status 2, with the file's name and the remedy, and the file as it was.
void check_spared(const Workplace& here, const std::string& arguments, const std::string& file) {
  const std::string before = here.read(file);
  const Exit exit = here.shell("strokecut " + arguments);
  CAPTURE(arguments, exit.err);
  CHECK(exit.status == 2);
  CHECK(mentions(exit.err, "kept " + file));
  CHECK(mentions(exit.err, "--overwrite"));
  CHECK(here.read(file) == before);
}

std::string many_jobs(int count) {
  std::string jobs = "image,box\n";
  for (int i = 0; i < count; ++i) {
    jobs += "two.png,6 14 44 " + std::to_string(44 + i % 9) + "\n";
  }
  return jobs;
}

TEST_CASE("a file that the job did not write is replaced only with --overwrite") {
  const Workplace here;
  const std::string file = GENERATE("out/a.png", "out/cutout/a.png", "out/labelme/a.json");
  fs::create_directories((here / file).parent_path());
  here.write(file, GENERATE(0, 1) == 0 ? here.read("one.png") : "{\"cut\": ");
  here.write("jobs.csv", left_job);
  const std::string line = "batch jobs.csv --out out --cutout --labelme";
  check_spared(here, line, file);
  check_spared(here, line, file);
  here.succeed(line + " --overwrite");
  here.succeed("batch jobs.csv --out clean --cutout --labelme");
  CHECK(here.shell("diff -r clean out").status == 0);
}

TEST_CASE("another list's outputs are spared, even under the same list name and id") {
  const Workplace here;
  const std::string other = GENERATE("other.csv", "tuesday/jobs.csv");
  fs::create_directory(here / "tuesday");
  fs::copy(here / "two.png", here / "tuesday");
  here.write("jobs.csv", left_job);
  here.succeed("batch jobs.csv --out out");
  here.write(other, left_job);
  CHECK(mentions(here.succeed("batch --out out " + other).err, "1 up to date"));
  here.write(other, right_job);
  check_spared(here, "batch --out out --cutout " + other, "out/a.png");
  CHECK(here.names("out/cutout").empty());
  here.succeed("batch --out out --overwrite " + other);
  CHECK(here.shows("out/a.png", here.right));
  check_spared(here, "batch jobs.csv --out out", "out/a.png");
}

TEST_CASE("a list that is written anew spares the mask of another image of the same name") {
  const Workplace here;
  fs::create_directory(here / "tuesday");
  fs::copy(here / "two.png", here / "tuesday/one.png");
  const std::string start = GENERATE("image,box\n", "id,image,box\none,");
  here.write("jobs.csv", start + "one.png,6 14 44 44\n");
  here.succeed("batch jobs.csv --out out");
  here.write("jobs.csv", start + "tuesday/one.png,54 18 36 36\n");
  check_spared(here, "batch jobs.csv --out out", "out/one.png");
}

TEST_CASE("a mask that was fixed by hand stays, and is a fault only once its row changes") {
  const Workplace here;
  here.write("jobs.csv", left_job);
  here.succeed("batch jobs.csv --out out");
  here.save_labels("out/a.png", [](int x, int) { return x < 9 ? foreground : background; });
  const std::string fixed = here.read("out/a.png");
  CHECK(mentions(here.succeed("batch jobs.csv --out out").err, "kept out/a.png"));
  CHECK(here.read("out/a.png") == fixed);
  check_spared(here, "batch jobs.csv --out out --method nccut", "out/a.png");
  here.write("jobs.csv", right_job);
  check_spared(here, "batch jobs.csv --out out", "out/a.png");
  here.succeed("batch jobs.csv --out out --overwrite");
  CHECK(here.shows("out/a.png", here.right));
  CHECK(mentions(here.succeed("batch jobs.csv --out out --overwrite").err, "1 up to date"));
}

TEST_CASE("a COCO result is spared if it was edited, or is another file's") {
  const Workplace here;
  const std::string line = "batch boxes.json --images . --out out";
  here.write("boxes.json", one_box);
  here.succeed(line);
  const std::string made = here.read("out/boxes.json");

  fs::create_directory(here / "valid");
  REQUIRE(here.shell("sed s/cup/pot/ boxes.json > valid/boxes.json").status == 0);
  check_spared(here, "batch valid/boxes.json --images . --out out", "out/boxes.json");

  REQUIRE(here.shell("sed -i s/cup/mug/ out/boxes.json").status == 0);
  CHECK(mentions(here.succeed(line).err, "kept out/boxes.json"));
  check_spared(here, line + " --method nccut", "out/boxes.json");
  REQUIRE(here.shell("truncate -s -3 out/boxes.json").status == 0);  // A slip in the edit.
  check_spared(here, line, "out/boxes.json");
  here.succeed(line + " --overwrite");
  CHECK(here.read("out/boxes.json") == made);

  REQUIRE(here.shell("sed -i s/cup/jug/ boxes.json").status == 0);
  CHECK(mentions(here.succeed(line).err, "0 done, 1 up to date"));
  CHECK(mentions(here.read("out/boxes.json"), "jug"));
}

TEST_CASE("what a crash left empty, cut short or unrecorded is made again") {
  const Workplace here;
  here.write("jobs.csv", left_job);
  here.write("boxes.json", one_box);
  const auto run = [&](const std::string& folder) {
    here.succeed("batch jobs.csv --cutout --labelme --out " + folder);
    here.succeed("batch boxes.json --images . --out " + folder);
  };
  run("whole");
  run("out");
  for (const std::string file : {"a.png", "cutout/a.png", "labelme/a.json", "boxes.json",
                                 ".strokecut/a", ".strokecut/boxes.json"}) {
    const std::string whole = here.read("out/" + file);
    const std::string half = whole.substr(0, whole.size() / 2);
    for (const std::string& left : {std::string(), half, half + std::string(half.size(), '\0')}) {
      here.write("out/" + file, left);
      run("out");
      CAPTURE(file, left.size());
      CHECK(here.shell("diff -r whole out").status == 0);
    }
  }
  fs::resize_file(here / "out/a.png", 40);
  here.write("jobs.csv", right_job);
  run("out");
  CHECK(here.shows("out/a.png", here.right));
}

TEST_CASE("an older output that is not made again is set aside") {
  const Workplace here;
  here.write("jobs.csv", left_job);
  here.succeed("batch jobs.csv --out out --cutout");
  const std::string cutout = here.read("out/cutout/a.png");
  here.write("jobs.csv", right_job);
  CHECK(mentions(here.succeed("batch jobs.csv --out out").err, "renamed out/cutout/a.png"));
  CHECK(here.names("out/cutout") == std::set<std::string>{"a.png.stale"});
  CHECK(here.read("out/cutout/a.png.stale") == cutout);

  const std::string bad_row = GENERATE("a,two.png,1 2 3", "a,gone.png,6 14 44 44", "a,,1 1 9 9");
  here.write("jobs.csv", "id,image,box\n" + bad_row);
  CHECK(here.shell("strokecut batch jobs.csv --out out").status == 2);
  CHECK(!fs::exists(here / "out/a.png"));
  CHECK(here.shows("out/a.png.stale", here.right));

  here.write("jobs.csv", left_job);
  here.succeed("batch jobs.csv --out out --cutout");
  here.succeed("batch jobs.csv --out clean --cutout");
  CHECK(here.shell("diff -r clean out").status == 0);

  here.write("jobs.csv", "id,image,box\nb,two.png,6 14 44 44\n");
  CHECK(mentions(here.succeed("batch jobs.csv --out out").err, "no longer has: out/a.png"));
}

TEST_CASE("a full disk, or a row that reads its own older mask, leaves that mask in place") {
  const Workplace here;
  here.write("jobs.csv", left_job);
  here.succeed("batch jobs.csv --out out");
  here.write("jobs.csv", right_job);
  CHECK(mentions(
      here.shell("(ulimit -f 0; strokecut batch jobs.csv --out out; echo status $?) 2>&1 | cat")
          .out,
      "status 1"));
  CHECK(here.shows("out/a.png", here.left));
  here.write("jobs.csv", "id,image,from-mask,bg\na,two.png,out/a.png,5 5\n");
  CHECK(
      mentions(here.shell("strokecut batch jobs.csv --out out --overwrite").err, "also an input"));
  CHECK(here.shows("out/a.png", here.left));
}

TEST_CASE("a job is the same after its folders move") {
  const Workplace here;
  REQUIRE(here.shell("mkdir -p old deep/er && cp two.png old").status == 0);
  here.write("old/jobs.csv", left_job);
  here.succeed("batch old/jobs.csv --out old/out");
  const auto [move, list, out] = GENERATE(table<std::string, std::string, std::string>(
      {{"mv old new", "new/jobs.csv", "new/out"},
       {"mv old/out deep/er", "old/jobs.csv", "deep/er/out"},
       {"mv old/jobs.csv old/final.csv && strokecut batch old/final.csv --out old/out",
        "old/final.csv", "old/out"}}));
  REQUIRE(here.shell(move).status == 0);
  here.write(list, right_job);
  here.succeed("batch " + list + " --out " + out);
  CHECK(here.shows(out + "/a.png", here.right));
}

TEST_CASE("names that clash stay with their images when rows come and go") {
  const Workplace here;
  REQUIRE(here.shell("mkdir a b c && cp one.png a/x.png && cp two.png b/x.png && "
                     "cp two.png c/X.png")
              .status == 0);
  const std::string a = "a/x.png,6 14 44 44\n";
  const std::string b = "b/x.png,54 18 36 36\n";
  const std::string c = "c/X.png,6 14 44 45\n";
  const auto run = [&](const std::string& rows, const std::string& options = "") {
    here.write("jobs.csv", "image,box\n" + rows);
    return here.succeed("batch jobs.csv --out out " + options).err;
  };
  run(a);
  CHECK(mentions(run(b + a), "1 done, 1 up to date"));
  CHECK(mentions(run(c + b + a + c, "--shard 2/3"), "0 done"));
  CHECK(mentions(run(c + b + a + c, "--shard 4/4"), "written as X-4.png"));
  CHECK(mentions(run(c + b + a + c), "written as X-3.png"));
  CHECK(mentions(run(b), "0 done, 1 up to date"));
  CHECK(here.shows("out/x.png", here.left));
  CHECK(here.shows("out/x-2.png", here.right));
  CHECK(app::parse_json(here.read("out/.strokecut/x-2"))["image"] == "../b/x.png");
}

TEST_CASE("a record's hashes are XXH128") {
  const Workplace here;
  std::string image = "P5 16 16 255 ";
  for (int i = 0; i < 256; ++i) {
    image += Rect{5, 5, 6, 6}.contains(Point{i % 16, i / 16}) ? 'z' : '!';
  }
  here.write("a.pgm", image);
  here.write("jobs.csv", "image,fg\na.pgm,8 8\n");
  here.succeed("batch jobs.csv --out out");
  const std::string from_xxh128sum = "b80b6029623cab77643862526eff97fd";
  CHECK(app::parse_json(here.read("out/.strokecut/a"))["xxh128"] == from_xxh128sum);
}

TEST_CASE("a batch that is started twice does each row once") {
  const Workplace here;
  here.write("jobs.csv", many_jobs(12));
  here.succeed("batch jobs.csv --alpha --out whole");
  const std::string line = "strokecut batch jobs.csv --alpha --out out";
  REQUIRE(here.shell(line + " 2>first & " + line + " 2>second && wait $!").status == 0);
  const auto done = [&](const std::string& log) {
    return std::stoi(here.read(log).substr(here.read(log).find("rows: ") + 6));
  };
  CHECK(done("first") + done("second") == 12);
  CHECK(here.shell("diff -r whole out").status == 0);
}

TEST_CASE("a run that is stopped is completed by the next, and leaves no drafts") {
  const Workplace here;
  here.write("jobs.csv", many_jobs(30));
  here.succeed("batch jobs.csv --cutout --out whole");
  const std::string signal = GENERATE("INT", "TERM", "KILL");
  // A shell has its background jobs ignore INT, so the signal comes from the background.
  const Exit exit =
      here.shell("sh -c '(until [ -e out/two-3.png ] || ! kill -0 $$; do :; done; kill -" + signal +
                 " $$) & exec strokecut batch jobs.csv --cutout --out out'");
  CAPTURE(signal, exit.status, exit.err);
  if (signal == "KILL") {
    here.write("out/" + OutputFile::draft_prefix("two-30.png") + "7", "half of a mask");
  } else {  // Every row that was begun has its two files and its record, and there is no more.
    const std::size_t rows = here.names("out/cutout").size();
    CHECK(here.names("out").size() == rows + 2);
    CHECK(here.names("out/.strokecut").size() == rows + 1);
  }
  here.succeed("batch jobs.csv --cutout --out out");
  CHECK(here.shell("diff -r whole out").status == 0);
}

TEST_CASE("LabelMe's path leads to the image from a linked folder, and after a move") {
  const Workplace here;
  REQUIRE(here.shell("mkdir -p far/away && ln -s far/away link").status == 0);
  const auto finds_image = [&](const std::string& file) {
    const std::string path = app::parse_json(here.read(file))["imagePath"];
    return fs::exists((here / file).parent_path() / path);
  };
  here.succeed("segment link/../../two.png --box 6,14,44,44 --labelme link/a.json");
  CHECK(finds_image("link/a.json"));
  here.write("jobs.csv", left_job);
  here.succeed("batch jobs.csv --out link/out --labelme");
  CHECK(finds_image("link/out/labelme/a.json"));
  fs::rename(here / "link/out", here / "out");
  here.succeed("batch jobs.csv --out out --labelme");
  CHECK(finds_image("out/labelme/a.json"));
}

}  // namespace
}  // namespace strokecut::test
