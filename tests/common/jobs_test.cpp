#include "common/jobs.hpp"

#include "support/catch.hpp"
#include "support/files.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("a job list saved by a spreadsheet is the same as the clean one") {
  const Scratch folder;
  const std::string text = GENERATE(
      "id,image,box\na,in/a.png,\"1,2,3,4\"\n\"b \"\"é\"\"\",b c.png,\"5,6,7,8\"\n",
      "\xEF\xBB\xBFID;Image;Box\r\na;in\\a.png;1,2,3,4\r\n;;\r\n\r\n\"b \"\"é\"\"\";b "
      "c.png;5,6,7,8",
      "sep=;\nid;image;box;;\na;in/a.png;1,2,3,4;;\nb \"é\";b c.png;5,6,7,8;;\n",
      "My jobs\r\rbox\tnote\timage\tid\r1,2,3,4\t\"two\nlines\"\tin/a.png\ta\r5,6,7,8\t\tb "
      "c.png\tb \"é\"",
      "\"id\";\"image\";\"box\"\n\"a\";\"in/a.png\";\"1,2,3,4\"\nb \"é\";b c.png;5,6,7,8\n",
      " id , image , box\n a , in/a.png\xC2\xA0, \"1,2,3,4\" \nb \"é\",b c.png,\"5,6,7,8\"\n");
  CAPTURE(text);
  const std::vector<app::Job> jobs = app::load_jobs(folder.write("jobs.csv", text));
  REQUIRE(jobs.size() == 2);
  CHECK(jobs[0].id == "a");
  CHECK(jobs[0].image == folder / "in/a.png");
  CHECK(jobs[0].prompt.box == "1,2,3,4");
  CHECK(jobs[1].id == "b \"é\"");
  CHECK(jobs[1].image == folder / "b c.png");
  CHECK(jobs[1].prompt.box == "5,6,7,8");
  CHECK((jobs[0].fault + jobs[1].fault).empty());
}

TEST_CASE("a faulty row is named and spoils no other") {
  const Scratch folder;
  const auto jobs = app::load_jobs(folder.write(
      "jobs.csv", "image,box\n\na.png,1,2,3,4\n,1 2 3 4\nc.png,1 2 3 4\n\xE9.png,1 2 3 4"));
  REQUIRE(jobs.size() == 4);
  CHECK(jobs[0].description() == "row 3 (a.png)");
  CHECK(mentions(jobs[0].fault, "quotes"));
  CHECK(mentions(jobs[1].fault, "no image"));
  CHECK(jobs[2].fault.empty());
  CHECK(mentions(jobs[3].fault, "UTF-8"));
}

TEST_CASE("a list that cannot be understood is refused with the cause") {
  const Scratch folder;
  const auto error_for = [&](std::string_view text) {
    return error_of([&] { app::load_jobs(folder.write("jobs.csv", text)); });
  };
  CHECK(mentions(error_for(""), "jobs.csv: it has no header"));
  CHECK(mentions(error_for("file,box\na,b"), "column \"image\""));
  CHECK(mentions(error_for("image,box\n"), "no rows"));
  CHECK(mentions(error_for("image,box,Box\na,b,c"), "two columns \"box\""));
  CHECK(mentions(error_for("image,box\na,b\nc,\"1,2"), "row 3 opens a quote"));
  CHECK(mentions(error_for(std::string_view("\xFF\xFEi\0m\0", 6)), "UTF-8"));

  std::string rows = "image\n";
  for (int i = 0; i <= app::max_job_rows; ++i) {
    rows += "a\n";
  }
  CHECK(mentions(error_for(rows), "limit of 1048576 lines"));
  std::filesystem::resize_file(folder / "jobs.csv", app::max_job_list_megabytes * 1'000'000UL + 1);
  CHECK(mentions(error_of([&] { app::load_jobs(folder / "jobs.csv"); }), " MB"));
}

}  // namespace
}  // namespace strokecut::test
