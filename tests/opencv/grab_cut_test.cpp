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
  SECTION("bad masks") {
    CHECK_THROWS_AS(session.call(cv::GC_INIT_WITH_MASK), cv::Exception);
    session.mask = cv::Mat(session.image.size(), CV_8UC1, 255);
    CHECK_THROWS_AS(session.call(cv::GC_INIT_WITH_MASK), cv::Exception);
  }
}

TEST_CASE("A sure stroke corrects the patch of the starting mask that it is on") {
  const Shape ball = disc({50, 60}, 28);
  const Shape other = disc({118, 60}, 20);
  Session session{
      &strokecut::grabCut,
      bgr_of(scene({160, 120}, [&](int x, int y) { return ball(x, y) || other(x, y); }))};
  session.mask = cv::Mat(session.image.size(), CV_8UC1, cv::GC_PR_BGD);
  for (int i = 0; i < 160 * 120; ++i) {
    session.mask.data[i] |=
        static_cast<std::uint8_t>(ball(i % 160, i / 160) || other(i % 160, i / 160));
  }
  cv::circle(session.mask, {118, 60}, 4, cv::GC_BGD, cv::FILLED);
  session.call(cv::GC_INIT_WITH_MASK);
  CHECK(session.overlap_with(ball) == 1);
}

}  // namespace
}  // namespace strokecut::test
