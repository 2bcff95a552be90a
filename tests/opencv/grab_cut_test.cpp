#include "strokecut/opencv.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

/// One sequence of calls, made on cv::grabCut or on ours.
struct Session {
  decltype(&cv::grabCut) cut;
  cv::Mat image;
  cv::Mat mask = {};
  cv::Mat background_model = {};
  cv::Mat object_model = {};

  void call(int mode, int iterations = 3, cv::Rect rect = {}) {
    cut(image, mask, rect, background_model, object_model, iterations, mode);
  }

  [[nodiscard]] double overlap_with(const Shape& shape) const {
    return overlap(LabelMap::from_ids({mask.cols, mask.rows},
                                      [&](int x, int y) {
                                        return (mask.at<std::uint8_t>(y, x) & 1) != 0 ? foreground
                                                                                      : background;
                                      }),
                   shape);
  }
};

cv::Mat bgr_of(const Image& image) {
  cv::Mat bgr(image.size().height, image.size().width, CV_8UC3);
  std::copy_n(image.row<std::uint8_t>(0), bgr.total() * 3, bgr.data);
  cv::cvtColor(bgr, bgr, cv::COLOR_RGB2BGR);
  return bgr;
}

TEST_CASE("grabCut does what cv::grabCut does, in every mode") {
  const Shape ball = disc({70, 60}, 30);
  Session session{GENERATE(&cv::grabCut, &strokecut::grabCut), bgr_of(scene({160, 120}, ball))};
  const cv::Rect box(25, 15, 95, 90);

  SECTION("a rectangle, then more iterations") {
    session.call(cv::GC_INIT_WITH_RECT, 0, box);
    CHECK(cv::countNonZero(session.mask == cv::GC_PR_FGD) == box.area());
    session.call(cv::GC_EVAL);
    session.call(cv::GC_EVAL_FREEZE_MODEL);
    CHECK(session.overlap_with(ball) > 0.99);
    CHECK(cv::countNonZero(session.mask) == box.area());
    CHECK(session.object_model.size() == cv::Size(65, 1));
  }
  SECTION("strokes") {
    session.mask = cv::Mat(session.image.size(), CV_8UC1, cv::GC_PR_BGD);
    cv::line(session.mask, {60, 55}, {80, 65}, cv::GC_FGD, 3);
    cv::line(session.mask, {10, 10}, {150, 10}, cv::GC_BGD, 3);
    const cv::Mat sure = session.mask < cv::GC_PR_BGD;
    session.call(cv::GC_INIT_WITH_MASK);
    CHECK(session.overlap_with(ball) > 0.99);
    CHECK(cv::countNonZero(sure != (session.mask < cv::GC_PR_BGD)) == 0);
  }
  SECTION("a rough mask of probable values") {
    session.mask = cv::Mat(session.image.size(), CV_8UC1, cv::GC_PR_BGD);
    cv::circle(session.mask, {73, 58}, 33, cv::GC_PR_FGD, cv::FILLED);
    session.call(cv::GC_INIT_WITH_MASK);
    CHECK(session.overlap_with(ball) > 0.99);
  }
  SECTION("a rough mask, with the models of an earlier call") {
    session.call(cv::GC_INIT_WITH_RECT, 3, box);
    session.mask.setTo(cv::GC_PR_BGD);
    cv::circle(session.mask, {73, 58}, 33, cv::GC_PR_FGD, cv::FILLED);
    session.call(cv::GC_EVAL);
    CHECK(session.overlap_with(ball) > 0.99);
  }
  SECTION("the next frame of a film") {
    session.call(cv::GC_INIT_WITH_RECT, 3, box);
    const Shape moved = disc({76, 63}, 30);
    session.image = bgr_of(scene({160, 120}, moved));
    session.call(cv::GC_EVAL);
    CHECK(session.overlap_with(moved) > 0.99);
  }
  SECTION("a stray stroke of probable object") {
    session.call(cv::GC_INIT_WITH_RECT, 3, box);
    cv::circle(session.mask, {108, 92}, 6, cv::GC_PR_FGD, cv::FILLED);
    session.call(cv::GC_EVAL);
    CHECK(session.overlap_with(ball) > 0.99);
  }
  SECTION("a model of the wrong shape") {
    session.object_model = cv::Mat::zeros(1, 64, CV_64FC1);
    CHECK_THROWS_AS(session.call(cv::GC_INIT_WITH_RECT, 3, box), cv::Exception);
  }
  SECTION("bad masks") {
    CHECK_THROWS_AS(session.call(cv::GC_INIT_WITH_MASK), cv::Exception);
    session.mask = cv::Mat(session.image.size(), CV_8UC1, 255);
    CHECK_THROWS_AS(session.call(cv::GC_INIT_WITH_MASK), cv::Exception);
  }
}

TEST_CASE("Corrections last through the calls of OpenCV's tutorial and samples") {
  // Both parts are in the box and unlike the ground, so only a stroke can say that one is unwanted.
  const Shape ball = disc({60, 60}, 30);
  const Shape other = disc({104, 60}, 18);
  const Image picture = paint(
      {160, 120},
      [&](int x, int y) {
        return ball(x, y) ? orange : (other(x, y) ? Rgb{215, 170, 60} : slate);
      },
      6);
  Session session{GENERATE(&cv::grabCut, &strokecut::grabCut), bgr_of(picture)};
  // The tutorial; the C++ sample; the Python sample, which makes new models for every call.
  const auto [mode, keeps_models] = GENERATE(table<int, bool>(
      {{cv::GC_INIT_WITH_MASK, true}, {cv::GC_EVAL, true}, {cv::GC_INIT_WITH_MASK, false}}));
  CAPTURE(mode, keeps_models, session.cut == &cv::grabCut);
  const auto go_on = [&session, mode = mode, keeps_models = keeps_models] {
    if (!keeps_models) {
      session.background_model.setTo(0);
      session.object_model.setTo(0);
    }
    session.call(mode, 5);
  };

  session.call(cv::GC_INIT_WITH_RECT, 5, {20, 20, 112, 80});
  REQUIRE(session.overlap_with(ball) < 0.8);
  const cv::Mat first = session.mask.clone();
  go_on();
  CHECK(cv::countNonZero(session.mask != first) == 0);

  cv::line(session.mask, {104, 48}, {104, 72}, cv::GC_BGD, 15);
  go_on();
  CHECK(session.overlap_with(ball) > 0.97);
  const cv::Mat corrected = session.mask.clone();
  go_on();
  go_on();
  CHECK(cv::countNonZero(session.mask != corrected) == 0);
}

TEST_CASE("The object grows beyond the probable object") {
  const Shape ball = disc({70, 60}, 40);
  Session session{&strokecut::grabCut, bgr_of(scene({160, 120}, ball))};
  session.mask = cv::Mat(session.image.size(), CV_8UC1, cv::GC_PR_BGD);
  SECTION("a round patch") { cv::circle(session.mask, {60, 55}, 8, cv::GC_PR_FGD, cv::FILLED); }
  SECTION("a square patch") { session.mask(cv::Rect(55, 50, 20, 20)).setTo(cv::GC_PR_FGD); }
  session.call(cv::GC_INIT_WITH_MASK);
  CHECK(session.overlap_with(ball) > 0.99);
}

TEST_CASE("A stroke changes only its own patch of a finished mask") {
  const Shape ball = disc({50, 60}, 28);
  const Shape other = disc({118, 60}, 20);
  Session session{
      &strokecut::grabCut,
      bgr_of(scene({160, 120}, [&](int x, int y) { return ball(x, y) || other(x, y); }))};
  session.call(cv::GC_INIT_WITH_RECT, 1, {12, 20, 138, 80});
  REQUIRE(session.mask.at<std::uint8_t>(60, 110) == cv::GC_PR_FGD);
  // The eraser leaves a notch that solving anew would fill.
  const cv::Rect notch(30, 56, 6, 6);
  session.mask(notch).setTo(cv::GC_PR_BGD);
  // From outside the patch, so that no row has the patch on both sides of the stroke.
  session.mask(cv::Rect(114, 58, 30, 3)).setTo(cv::GC_BGD);
  session.call(cv::GC_EVAL);
  CHECK(session.overlap_with([&](int x, int y) {
    return ball(x, y) && !notch.contains({x, y});
  }) > 0.995);
}

}  // namespace
}  // namespace strokecut::test
