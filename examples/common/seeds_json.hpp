#pragma once

// A whole prompt as a file. docs/editor.md gives the format.

#include <filesystem>
#include <string>

#include "strokecut/prompt/seeds.hpp"

namespace strokecut::app {

inline constexpr int max_seeds_megabytes = 100;

struct SavedSeeds {
  Seeds seeds;
  std::string method;  ///< The one that the editor had chosen; may be empty.
};

void save_seeds(const std::filesystem::path& path, const SavedSeeds& saved);

/// Throws unless the file holds seeds for an image of that size.
SavedSeeds load_seeds(const std::filesystem::path& path, Size image_size);

}  // namespace strokecut::app
