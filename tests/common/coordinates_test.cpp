#include "common/coordinates.hpp"

#include "support/catch.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("a box is the same however it is spelled, and fractions round outwards") {
  for (const char* text :
       {"60,20,140,135", "60 20 140 135", "[60, 20, 140, 135]", "(60.0, 20.0, 140.0, 135.0)",
        "60;20;140;135", "[[ 60.  20. 140. 135.]]", "6e1,2e1,1.4e+02,+135",
        "60.5,20.25,139.1,134.7", "60,5 20,25 139,1 134,7", "60,5; 20; 139,5; 135",
        "60,0, 20,0, 140,0, 135,0", "60.1,20,139.9,135", "60.000,20.000,140.000,135.000",
        "200,155,-140,-135"}) {
    CAPTURE(text);
    CHECK(app::parse_box(text) == Rect{60, 20, 140, 135});
  }
  CHECK(app::parse_box("(60.5, 20), (199.5, 155)", app::BoxForm::two_corners) ==
        Rect{60, 20, 140, 135});
  CHECK(app::parse_box("0,0,1,1") == Rect{0, 0, 1, 1});
}

TEST_CASE("a box that is doubtful is an error that quotes it") {
  using Row = std::pair<std::string, std::string>;
  const auto [text, cause] = GENERATE(
      Row{"0.34,0.2,0.41,0.55", "shares"}, Row{"0,34 0,2 0,41 0,55", "shares"},
      Row{"60,5,20,5,140,135", "four numbers"}, Row{"(60,20),(200,155)", "two corners"},
      Row{"1,200 20 140 135", "1.200 or 1200"}, Row{"1.200;20;140;135", "1.200 or 1200"},
      Row{"nan,1,2,3", "\"nan\""}, Row{"10%,1,2,3", "\"10%\""}, Row{"1e30,1,2,3", "\"1e30\""});
  const std::string error = error_of([text = text] { app::parse_box(text); });
  CHECK(mentions(error, text));
  CHECK(mentions(error, cause));
}

TEST_CASE("a flat list is one stroke, and bars part clicks") {
  using Strokes = std::vector<std::vector<Point>>;
  for (const char* text : {"1,2,30,40", "1 2  30 40", "[1, 2, 30, 40]", "1.5,2.9,30,40.0"}) {
    CHECK(app::parse_strokes(text) == Strokes{{{1, 2}, {30, 40}}});
  }
  CHECK(app::parse_strokes("1,2 | (30, 40)|5 6 7 8") ==
        Strokes{{{1, 2}}, {{30, 40}}, {{5, 6}, {7, 8}}});
  for (const char* text : {"130,5 85,5", "130,5;85,5", "130,5, 85,5", "(1,2),(30,40)", "1 2, 30 40",
                           "[[1, 2], [30, 40]]", "1 2\n30 40", "130,5 85", "0.5,0.4", "1,2|", ""}) {
    CAPTURE(text);
    CHECK(mentions(error_of([&] { app::parse_strokes(text); }), "\"" + std::string(text) + "\""));
  }
}

TEST_CASE("a polygon's corners may come in pairs, unless they could be decimals") {
  for (const char* text : {"1,2,30,2,30,40", "1,2 30,2 30,40", "[[1, 2], [30, 2], [30, 40]]",
                           "1.5,2.0;30.2,2.0;30.0,40.9", "1 2, 30 2, 30 40"}) {
    CAPTURE(text);
    CHECK(app::parse_polygon(text) == Polygon{{1, 2}, {30, 2}, {30, 40}});
  }
  for (const char* text :
       {"1,5 2,5 30,5 2,5 30,5 40,5", "1,5 2 30,5 2 30 40", "[[1,2,30,2,30,40],[5,5,9,5,9,9]]"}) {
    CAPTURE(text);
    CHECK(mentions(error_of([&] { app::parse_polygon(text); }), "decimal commas or several rings"));
  }
}

}  // namespace
}  // namespace strokecut::test
