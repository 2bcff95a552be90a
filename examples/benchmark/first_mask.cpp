// From decoded pixels and a prompt to the mask, set-up included.

#include <cstdio>
#include <map>

#include "benchmark/commands.hpp"
#include "benchmark/measure.hpp"
#include "benchmark/opencv_peer.hpp"
#include "common/suite.hpp"

namespace strokecut::benchmark {
namespace {

struct FirstMasks {
  Series ms;
  Series iou;
  Series speed_up;
  std::vector<StageTime> stages;

  void add_stages(const Summary& summary) {
    for (const StageTime& stage : summary.stages) {
      const auto known = std::find_if(stages.begin(), stages.end(),
                                      [&](const StageTime& old) { return old.name == stage.name; });
      (known != stages.end() ? *known : stages.emplace_back(StageTime{stage.name})).seconds +=
          stage.seconds;
    }
  }

  void print_stages(const std::string& method) const {
    std::printf("%s, wall-clock ms per stage:", method.c_str());
    for (const StageTime& stage : stages) {
      std::printf("  %s %.2f", stage.name.c_str(), 1000 * stage.seconds / ms.count());
    }
    std::printf("\n");
  }
};

}  // namespace

void compare_first_masks(const Settings& settings) {
  FirstMasks peer;
  std::map<std::string, FirstMasks> ours;
  for (const app::Job& job : app::load_suite(settings.input, settings.every)) {
    const app::Case given = app::load_case(job);
    double peer_ms = 0;
    if (!settings.alone) {
      require(!given.own_ids, "OpenCV's grabCut separates only two labels: add --alone");
      OpenCvGrabCut grab_cut(given.image, given.seeds);
      peer_ms = processor_ms([&] { grab_cut.run(); });
      peer.ms.add(peer_ms);
      peer.iou.add(app::score(given, grab_cut.labels()).iou);
    }
    for (const std::string& method : settings.methods) {
      Result result;
      const double ms = processor_ms(
          [&] { result = app::make_segmenter({method}, given.image).run(given.seeds); });
      FirstMasks& tally = ours[method];
      tally.ms.add(ms);
      tally.iou.add(app::score(given, result.labels).iou);
      tally.speed_up.add(peer_ms / ms);
      tally.add_stages(result.summary);
    }
  }

  std::printf("%-10s %6s %7s %9s", "method", "cases", "iou", "mean ms");
  std::puts(settings.alone ? "" : "   times OpenCV: of the means   median    least");
  const auto print_row = [](const std::string& name, const FirstMasks& tally) {
    std::printf("%-10s %6d %7.4f %9.2f", name.c_str(), tally.ms.count(), tally.iou.mean(),
                tally.ms.mean());
  };
  if (!settings.alone) {
    print_row("OpenCV", peer);
    std::printf("\n");
  }
  for (const auto& [method, tally] : ours) {
    print_row(method, tally);
    if (!settings.alone) {
      std::printf(" %28.1f %8.1f %8.1f", peer.ms.mean() / tally.ms.mean(),
                  tally.speed_up.quantile(0.5), tally.speed_up.quantile(0));
    }
    std::printf("\n");
  }
  for (const auto& [method, tally] : ours) {
    tally.print_stages(method);
  }
}

}  // namespace strokecut::benchmark
