#pragma once

// Each command measures one thing beside a peer, taking turns case by case, and prints a table.

#include <filesystem>
#include <string>
#include <vector>

#include "common/methods.hpp"

namespace strokecut::benchmark {

struct Settings {
  /// A suite, a folder or a photo, as the command needs.
  std::filesystem::path input;
  int every = 1;
  std::vector<std::string> methods = app::method_names();
  /// Without OpenCV's grabCut, which takes minutes on large photos.
  bool alone = false;
};

void compare_first_masks(const Settings& settings);
void compare_corrections(const Settings& settings);
void compare_superpixels(const Settings& settings);
void compare_max_flow(const Settings& settings);
void compare_hard_cuts();
void compare_mattes(const Settings& settings);
void measure_outputs(const Settings& settings);
void measure_scaling(const Settings& settings);

}  // namespace strokecut::benchmark
