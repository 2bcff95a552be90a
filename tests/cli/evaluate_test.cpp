#include "cli/command.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("evaluate gives the means of the masks' scores") {
  const Workplace here;
  // A trimap that settles every pixel is the mask, whatever the method.
  here.save_labels("wide.png", [](int x, int) { return x < 48 ? foreground : background; });
  here.save_labels("narrow.png", [](int x, int) { return x < 24 ? foreground : background; });
  here.write("suite.csv",
             "image,truth,trimap\none.png,wide.png,narrow.png\none.png,wide.png,wide.png\n");
  const app::Json both = app::parse_json(here.succeed("evaluate suite.csv --json").out);
  CHECK(both["cases"] == 2);
  CHECK_THAT(both["iou"].get<double>(), WithinAbs((1.0 / 2 + 1) / 2, 1e-9));
  CHECK_THAT(both["miou"].get<double>(), WithinAbs(((1.0 / 2 + 2.0 / 3) / 2 + 1) / 2, 1e-9));
  CHECK(both["bde"] == 12);
  CHECK(mentions(here.succeed("evaluate suite.csv --every 2").out, " 0.5\n"));
}

TEST_CASE("a truth's void border is not scored") {
  const Workplace here;
  here.save_labels("voc.png", [](int x, int) -> Label { return x < 44 ? 8 : (x < 50 ? 255 : 0); });
  here.save_labels("ids.png", [](int x, int) -> Label { return x < 48 ? 8 : 0; });
  here.save_labels("wide.png", [](int x, int) { return x < 48 ? foreground : background; });
  here.write("suite.csv",
             "image,truth,trimap,labels\none.png,voc.png,wide.png,\none.png,voc.png,,ids.png\n");
  const app::Json both =
      app::parse_json(here.succeed("evaluate suite.csv --unmarked 255 --json").out);
  CHECK(both["iou"] == 1);
  CHECK(both["miou"] == 1);
}

TEST_CASE("a simulated user corrects the mask") {
  const Workplace here;
  here.write("suite.csv", "image,truth,box\ntwo.png,truth.png,\"4,10,88,52\"\n");
  const std::string start = "evaluate suite.csv --json --corrections 2";

  const app::Json boxed = app::parse_json(here.succeed(start).out);
  REQUIRE(boxed["iou_after_clicks"].size() == 3);
  CHECK(boxed["iou_after_clicks"][0] == boxed["iou"]);
  CHECK(boxed["iou"] < 0.9);  // The box holds both discs, and the truth only one.
  CHECK(boxed["iou_after_clicks"][2] > 0.9);
  CHECK(boxed["clicks_to_90"] == (boxed["iou_after_clicks"][1] >= 0.9 ? 1 : 2));
  CHECK(boxed["harmful_share"] == 0);

  const app::Json unprompted = app::parse_json(here.succeed(start + " --from-nothing").out);
  CHECK(unprompted["iou_after_clicks"][0] == 0);
  CHECK(unprompted["iou_after_clicks"][1] == unprompted["iou"]);
  CHECK(unprompted["iou_after_clicks"][2] > 0.9);
}

TEST_CASE("evaluate names the row that it cannot score") {
  const Workplace here;
  here.write("suite.csv", "id,image,truth,box\ncat,one.png,absent.png,1 1 9 9\n");
  here.check_refused("evaluate suite.csv", "row 2 (cat): cannot read absent.png");
  here.check_refused("evaluate suite.csv --every 0", "--every");
}

}  // namespace
}  // namespace strokecut::test
