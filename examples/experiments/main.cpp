#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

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
  try {
    root.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return root.exit(error) == 0 ? 0 : 2;
  }
  return 0;
}

}  // namespace
}  // namespace strokecut::experiments

int main(int count, char** arguments) {
  try {
    return strokecut::experiments::run(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "strokecut-experiments: %s\n", error.what());
    return dynamic_cast<const strokecut::Error*>(&error) != nullptr ? 2 : 1;
  }
}
