#include "common/jobs.hpp"

#include "common/coordinates.hpp"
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

TEST_CASE("the columns may have the names that other tools give them") {
  const Scratch folder;
  const std::string text = GENERATE(
      "image,x,y,w,h\na.png,60,20,140,135", "File Name,BBox\na.png,60 20 140 135",
      "filename,width,height,class,xmin,ymin,xmax,ymax\na.png,640,480,cup,60,20,200,155",
      "Photo\n\nimage_path;X_min (px);Y_min (px);X_max (px);Y_max (px)\na.png;60,5;20;199,5;155",
      "img,x1,y1,x2,y2,score\na.png,60.0,20.0,200.0,155.0,0.93",
      "path,left,top,width,height\na.png,60,20,140,135", "file,xyxy\na.png,[60 20 200 155]",
      "image,bbox_x,bbox_y,bbox_width,bbox_height,image_width\na.png,60,20,140,135,640",
      "image,xmin,xmax,ymin,ymax,box\na.png,60,200,20,155,\"60,20,140,135\"",
      "image;file;box;background;label;box_score;note_box\na.png;b;60,20,140,135;white;3;0,9;1 2 3 "
      "4");
  CAPTURE(text);
  const app::Job job = app::load_jobs(folder.write("jobs.csv", text)).at(0);
  REQUIRE(job.fault.empty());
  CHECK(job.image == folder / "a.png");
  CHECK(app::parse_box(job.prompt.box) == Rect{60, 20, 140, 135});
  CHECK(job.prompt.strokes.empty());
}

TEST_CASE("several columns may hold clicks") {
  const Scratch folder;
  const auto jobs = app::load_jobs(
      folder.write("jobs.csv", "image,Background,fg,fg2,Click 3\na.png,1 1,2 2,,4 4"));
  CHECK(jobs.at(0).prompt.strokes == decltype(app::PromptText::strokes){{foreground, "2 2"},
                                                                        {foreground, "4 4"},
                                                                        {background, "1 1"}});
}

TEST_CASE("a cell that looks like a prompt is never skipped in silence") {
  using Row = std::array<std::string, 3>;
  const auto [titles, cells, named] = GENERATE(
      Row{"bg_points", "5 5", "\"5 5\" in the column \"bg_points\""},
      Row{"bxo", "1 2 3 4", "\"bxo\""}, Row{"x,y", "5,5", "\"x\""},
      Row{"width,height,x,y", "640,480,5,5", "\"x\""}, Row{"cx,cy,w,h", "5,5,2,2", "\"cx\""},
      Row{"click_x,click_y", "5,5", "\"click_x\""}, Row{"strokes", "a.PNG", "\"strokes\""},
      Row{"x,y,w,h", "1,2,,4", "x,y,w,h \"1,2,,4\""}, Row{"x,y,w,h", "1,2,3,n/a", "h \"n/a\""},
      Row{"x,y,w,h", "0.1,0.2,0.3,0.4", "shares"},
      Row{"box,x,y,w,h", "1 2 3 4,1,2,3,5", "two boxes"});
  const Scratch folder;
  const auto jobs =
      app::load_jobs(folder.write("jobs.csv", "image,fg," + titles + "\na.png,9 9," + cells));
  INFO(jobs.at(0).fault);
  CHECK(mentions(jobs.at(0).fault, named));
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
  CHECK(mentions(error_for("thing,box\na,b"), "column \"image\""));
  CHECK(mentions(error_for("image,box\n"), "no rows"));
  CHECK(mentions(error_for("image,box,Box\na,b,c"), "two columns \"box\""));
  CHECK(mentions(error_for("path,filename,box\na,b,c"), "two columns \"image\""));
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
