#include <CLI/CLI.hpp>

#include "common/run_program.hpp"
#include "experiments.hpp"

namespace strokecut::experiments {
namespace {

int run(int count, char** arguments) {
  CLI::App root("Repeats the experiments of the papers that strokecut follows.");
  root.require_subcommand(1);
  Data data;
  for (const auto& paper : {diffusion_experiments(), nc_cut_experiments()}) {
    for (const Experiment& experiment : paper) {
      CLI::App* command = root.add_subcommand(experiment.name, experiment.summary);
      command->add_option("DATA", data.folder, "The folder of the suites")
          ->required()
          ->check(CLI::ExistingDirectory);
      command->add_option("--every", data.every, "Take every Nth case")->check(CLI::PositiveNumber);
      command->callback([&data, run = experiment.run] { run(data); });
    }
  }
  return app::parse_and_run(root, count, arguments);
}

}  // namespace
}  // namespace strokecut::experiments

int main(int count, char** arguments) {
  return strokecut::app::run_program("strokecut-experiments", strokecut::experiments::run, count,
                                     arguments);
}
