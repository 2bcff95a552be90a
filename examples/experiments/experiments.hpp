#pragma once

// The papers' experiments. Each prints a table in Markdown.

#include <filesystem>
#include <string>
#include <vector>

#include "common/suite.hpp"

namespace strokecut::experiments {

struct Data {
  std::filesystem::path folder;
  int every = 1;

  /// The cases of the suite `name`.csv.
  [[nodiscard]] std::vector<app::Case> load(const std::string& name) const {
    std::vector<app::Case> cases;
    for (const app::Job& job : app::load_suite(folder / (name + ".csv"), every)) {
      cases.push_back(app::load_case(job));
    }
    return cases;
  }
};

struct Experiment {
  std::string name;
  std::string summary;
  void (*run)(const Data&);
};

std::vector<Experiment> diffusion_experiments();
std::vector<Experiment> nc_cut_experiments();

}  // namespace strokecut::experiments
