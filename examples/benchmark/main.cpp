#include <CLI/CLI.hpp>
#include <opencv2/core.hpp>

#include "benchmark/commands.hpp"
#include "common/run_program.hpp"

namespace strokecut::benchmark {
namespace {

int run(int count, char** arguments) {
  CLI::App root("Times strokecut beside its peers, on one thread each and with set-up included.",
                "strokecut-benchmark");
  root.require_subcommand(1);
  Settings settings;
  const auto add_command = [&](const char* name, const char* purpose, const char* input,
                               void (*command)(const Settings&)) {
    CLI::App* added = root.add_subcommand(name, purpose);
    added->add_option(input, settings.input)->required()->check(CLI::ExistingPath);
    return added->callback([&settings, command] { command(settings); });
  };
  CLI::App* masks = add_command("first-mask", "Against five iterations of OpenCV's grabCut",
                                "suite", compare_first_masks);
  CLI::App* refine =
      add_command("refine", "One click, against the first mask and one more iteration of grabCut",
                  "suite", compare_corrections);
  CLI::App* slico =
      add_command("slico", "Against OpenCV's, on a folder that holds images/ and regions/",
                  "folder", compare_superpixels);
  CLI::App* flow = add_command("max-flow", "Against libmaxflow, on NcCut's full-size graphs",
                               "suite", compare_max_flow);
  root.add_subcommand("hard-cuts", "Against libmaxflow, on spirals, mazes and other hard graphs")
      ->callback(compare_hard_cuts);
  CLI::App* scaling = add_command("scaling", "Sizes, threads, labels, slow corners and cancelling",
                                  "photo", measure_scaling);
  add_command("outputs", "The mask's file, the other outputs and the metrics, against decoding",
              "photo", measure_outputs);
  add_command("matte", "Its error from a trimap and from a box, on photos with a true matte",
              "folder", compare_mattes);
  for (CLI::App* command : {masks, refine, slico, flow}) {
    command->add_option("--every", settings.every, "Take only every Nth case")
        ->check(CLI::PositiveNumber);
  }
  for (CLI::App* command : {masks, refine, scaling}) {
    command->add_option("--method", settings.methods, "Only these, separated by commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(app::method_names()));
  }
  for (CLI::App* command : {masks, refine}) {
    command->add_flag("--alone", settings.alone, "Leave out OpenCV");
  }

  cv::setNumThreads(0);
  return app::parse_and_run(root, count, arguments);
}

}  // namespace
}  // namespace strokecut::benchmark

int main(int count, char** arguments) {
  return strokecut::app::run_program("strokecut-benchmark", strokecut::benchmark::run, count,
                                     arguments);
}
