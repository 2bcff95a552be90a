// A click where the first mask is most plainly wrong, and the time to correct the mask by it.

#include <cstdio>
#include <map>
#include <optional>

#include "benchmark/commands.hpp"
#include "benchmark/measure.hpp"
#include "benchmark/opencv_peer.hpp"
#include "common/simulated_user.hpp"

namespace strokecut::benchmark {
namespace {

struct Corrections {
  Series first_ms;
  Series ms;
  Series share_of_first;
  Series iou_gained;

  void add(double first, double correction, double gain) {
    first_ms.add(first);
    ms.add(correction);
    share_of_first.add(correction / first);
    iou_gained.add(gain);
  }
};

/// The case's prompt with one more click; none if the mask is right.
std::optional<Seeds> clicked(const app::Case& given, const LabelMap& mask) {
  const std::optional<app::Click> click = app::next_click(given, mask);
  if (!click) {
    return std::nullopt;
  }
  Seeds seeds = given.seeds;
  seeds.add_stroke(click->label, {click->at}, app::click_radius);
  return seeds;
}

void correct_with_opencv(const app::Case& given, Corrections& tally) {
  require(!given.own_ids, "OpenCV's grabCut separates only two labels: add --alone");
  OpenCvGrabCut grab_cut(given.image, given.seeds);
  const double first_ms = processor_ms([&] { grab_cut.run(); });
  const LabelMap first = grab_cut.labels();
  if (const auto seeds = clicked(given, first)) {
    grab_cut.paint(*seeds);
    const double ms = processor_ms([&] { grab_cut.iterate_once(); });
    tally.add(first_ms, ms,
              app::score(given, grab_cut.labels()).iou - app::score(given, first).iou);
  }
}

void correct_with(const std::string& method, const app::Case& given, Corrections& tally) {
  AnySegmenter segmenter = app::make_segmenter({method}, given.image);
  Result result;
  const double first_ms = processor_ms([&] { result = segmenter.run(given.seeds); });
  const double first_iou = app::score(given, result.labels).iou;
  if (const auto seeds = clicked(given, result.labels)) {
    const double ms = processor_ms([&] { result = segmenter.refine(*seeds, std::move(result)); });
    tally.add(first_ms, ms, app::score(given, result.labels).iou - first_iou);
  }
}

}  // namespace

void compare_corrections(const Settings& settings) {
  std::map<std::string, Corrections> tallies;
  for (const app::Job& job : app::load_suite(settings.input, settings.every)) {
    const app::Case given = app::load_case(job);
    if (!settings.alone) {
      correct_with_opencv(given, tallies["OpenCV"]);
    }
    for (const std::string& method : settings.methods) {
      correct_with(method, given, tallies[method]);
    }
  }

  std::printf("%-10s %6s %10s %9s %9s   share of first: of the means   median  largest%s\n",
              "method", "cases", "iou gained", "first ms", "refine ms",
              settings.alone ? "" : "   times OpenCV");
  for (const auto& [method, tally] : tallies) {
    std::printf("%-10s %6d %10.4f %9.2f %9.2f %30.3f %8.3f %8.3f", method.c_str(), tally.ms.count(),
                tally.iou_gained.mean(), tally.first_ms.mean(), tally.ms.mean(),
                tally.ms.mean() / tally.first_ms.mean(), tally.share_of_first.quantile(0.5),
                tally.share_of_first.quantile(1));
    if (!settings.alone) {
      std::printf(" %14.1f", tallies.at("OpenCV").ms.mean() / tally.ms.mean());
    }
    std::printf("\n");
  }
}

}  // namespace strokecut::benchmark
