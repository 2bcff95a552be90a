// What follows the mask: writing it, each further output and each metric, against decoding the
// photo.

#include "common/outputs.hpp"

#include <cstdio>
#include <filesystem>
#include <functional>
#include <random>
#include <string>

#include "benchmark/commands.hpp"
#include "benchmark/measure.hpp"
#include "strokecut/io.hpp"
#include "strokecut/metrics/boundary.hpp"
#include "strokecut/metrics/partition.hpp"
#include "strokecut/output/matte.hpp"
#include "strokecut/output/outline.hpp"
#include "strokecut/output/overlay.hpp"
#include "strokecut/output/probability_image.hpp"
#include "strokecut/output/run_lengths.hpp"

namespace strokecut::benchmark {
namespace {

/// Whatever the photo shows, a cross makes the object large and its outline long.
Seeds cross_in_a_box(Size size) {
  Seeds seeds(size);
  const Rect box{size.width / 10, size.height / 10, size.width * 8 / 10, size.height * 8 / 10};
  seeds.set_region(box);
  seeds.add_stroke(foreground, {box.corner(), {box.right(), box.bottom()}}, box.height / 20.0);
  seeds.add_stroke(foreground, {{box.x, box.bottom()}, {box.right(), box.y}}, box.height / 20.0);
  return seeds;
}

class CostTable {
 public:
  explicit CostTable(const std::filesystem::path& photo)
      : decoding_ms_(least_processor_ms([&] { load_image(photo); })) {
    std::printf("%-28s %9s %14s\n", to_string(load_image_size(photo)).c_str(), "ms",
                "over decoding");
    print("load_image", decoding_ms_);
  }

  void add(const std::string& name, const std::function<void()>& job) const {
    print(name, least_processor_ms(job));
  }

  /// The value is kept, or the compiler could leave the work out.
  void add_metric(const std::string& name, const std::function<double()>& metric) const {
    [[maybe_unused]] volatile double kept = 0;
    add(name, [&] { kept = metric(); });
  }

 private:
  void print(const std::string& name, double ms) const {
    std::printf("%-28s %9.3f %14.3f\n", name.c_str(), ms, ms / decoding_ms_);
  }

  double decoding_ms_;
};

void time_outputs(const CostTable& table, const Image& image, const Result& result) {
  table.add("probability_image", [&] { probability_image(result); });
  table.add("alpha_matte", [&] { alpha_matte(image, result.labels); });
  table.add("cut_out", [&] { cut_out(image, result.labels); });
  table.add("overlay", [&] { overlay(image, result.labels); });
  table.add("run_lengths", [&] { run_lengths(result.labels); });
  table.add("outlines", [&] { outlines(result.labels, foreground, 1); });
}

void time_files(const CostTable& table, const app::OutputSource& source) {
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() /
      ("strokecut-benchmark-" + std::to_string(std::random_device()()));
  table.add("save_mask", [&] { save_mask(file, source.result.labels); });
  for (const app::OutputKind& kind : app::output_kinds()) {
    table.add("--" + std::string(kind.name), [&] { app::write_output(kind, file, source); });
  }
  std::filesystem::remove(file);
}

/// Each from the two masks, so its Overlap is included.
void time_metrics(const CostTable& table, const LabelMap& found, const LabelMap& truth) {
  const auto add = [&](const char* name, double (*metric)(const Overlap&)) {
    table.add_metric(name, [&] { return metric(Overlap(found, truth)); });
  };
  add("iou", [](const Overlap& overlap) { return iou(overlap); });
  add("dice", [](const Overlap& overlap) { return dice(overlap); });
  add("mean_iou", mean_iou);
  add("mean_dice", mean_dice);
  add("error_rate", error_rate);
  add("rand_index", rand_index);
  add("variation_of_information", variation_of_information);
  add("global_consistency_error", global_consistency_error);
  table.add_metric("probabilistic_rand_index", [&] {
    return probabilistic_rand_index(found, {&truth, 1});
  });
  table.add_metric("boundary_iou", [&] { return boundary_iou(found, truth); });
  table.add_metric("boundary_displacement_error",
                   [&] { return boundary_displacement_error(found, truth); });
}

}  // namespace

void measure_outputs(const Settings& settings) {
  const Image image = load_image(settings.input);
  const Seeds seeds = cross_in_a_box(image.size());
  const CostTable table(settings.input);
  Result result;
  table.add("first mask", [&] { result = app::make_segmenter({}, image).run(seeds); });
  time_outputs(table, image, result);
  time_files(table, {image, settings.input, result});
  // Another method's mask stands in for the truth.
  time_metrics(table, result.labels, app::make_segmenter({"nccut"}, image).run(seeds).labels);
}

}  // namespace strokecut::benchmark
