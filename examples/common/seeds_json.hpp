#pragma once

// A picture's objects and their prompts as a file. docs/editor.md gives the format.

#include <filesystem>
#include <optional>
#include <vector>

#include "common/json.hpp"
#include "common/recipe.hpp"

namespace strokecut::app {

inline constexpr int max_seeds_megabytes = 100;

struct SavedSeeds {
  Size size;  ///< The image's.
  /// A file of version 1 gives one object without a mask, whose marks may have any labels.
  std::vector<SavedObject> objects;
};

void save_seeds(const std::filesystem::path& path, const SavedSeeds& saved);

/// Throws unless the file holds seeds, and they are for an image of that size if one is given.
SavedSeeds load_seeds(const std::filesystem::path& path, std::optional<Size> image_size);

/// The fields of an object that say how its mask was made.
Json recipe_to_json(const Recipe& recipe);
Recipe recipe_from_json(const Json& object, Size image_size);

}  // namespace strokecut::app
