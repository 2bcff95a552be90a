#include "common/coco.hpp"

#include "support/catch.hpp"

namespace strokecut::test {
namespace {

app::Segmentation kind_of(const app::Json& mask, int crowd = 0) {
  return app::segmentation_of(
      {{"bbox", {10, 5, 20, 8}}, {"segmentation", mask}, {"iscrowd", crowd}});
}

app::Json runs_of(Rect box, Point hole = {-1, -1}) {
  const Spans mask = without(spans_of(box, foreground), {{hole.y, hole.x, hole.x + 1}});
  return app::coco_mask(mask, {90, 70}, app::MaskForm::run_lengths)["segmentation"];
}

TEST_CASE("a blank segmentation, or the box again, is no mask") {
  for (const char* text :
       {"null", "\"\"", "[]", "[[]]", "{}", "NaN", "false", R"({"size": [70, 90], "counts": ""})",
        R"({"size": [70, 90], "counts": []})", R"({"size": [70, 90], "counts": [6300]})",
        R"({"size": [70, 90], "counts": [6300, 0]})", R"({"size": [], "counts": null})"}) {
    CAPTURE(text);
    CHECK(kind_of(app::parse_json(text)) == app::Segmentation::none);
  }
  CHECK(kind_of(runs_of({})) == app::Segmentation::none);

  for (const char* text : {"[[10, 5, 30, 5, 30, 13, 10, 13]]", "[10, 5, 10, 13, 30, 13, 30, 5]",
                           "[[10, 5, 29, 5, 29, 12, 10, 12, 10, 5]]"}) {
    CAPTURE(text);
    CHECK(kind_of(app::parse_json(text)) == app::Segmentation::the_box);
    CHECK(kind_of(app::parse_json(text), 1) == app::Segmentation::mask);
  }
  CHECK(kind_of(runs_of({10, 5, 20, 8})) == app::Segmentation::the_box);
}

TEST_CASE("any other segmentation is a mask") {
  for (const char* text : {"[[10, 5, 30, 5, 30, 13]]", "[[10, 5, 30, 6, 30, 13, 10, 12]]",
                           "[[12, 7, 20, 7, 20, 11, 12, 11]]", "\"masks/1.png\"",
                           "[[10, 5, 30, 5, 30, 13, 10, 13], [1, 1, 3, 1, 3, 3]]",
                           R"({"size": [70, 90], "counts": [0, 6300]})", R"({"file": "1.png"})"}) {
    CAPTURE(text);
    CHECK(kind_of(app::parse_json(text)) == app::Segmentation::mask);
  }
  CHECK(kind_of(runs_of({10, 5, 20, 8}, {15, 9})) == app::Segmentation::mask);
}

TEST_CASE("numbers that JSON lacks are written again as they came") {
  const std::string text =
      R"({"a":[NaN,-Infinity,Infinity],"b":"NaN \" NaN \\","c":123456789012345678901234567890})";
  CHECK(app::to_text(app::parse_json(text)) == text);
  CHECK(mentions(error_of([] { app::box_of(app::parse_json(R"({"bbox": [1, NaN, 2, 3]})")); }),
                 "[1,NaN,2,3]"));
  CHECK(mentions(error_of([] { app::parse_json("[NaNa]"); }), "not JSON"));
}

}  // namespace
}  // namespace strokecut::test
