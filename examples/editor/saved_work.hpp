#pragma once

// A photo's objects in the two files beside it: all about them as seeds, and an image of their ids.

#include <string>
#include <vector>

#include "common/recipe.hpp"
#include "editor/files.hpp"

namespace strokecut::editor {

struct SavedWork {
  std::vector<app::SavedObject> objects;
  Dates read;         ///< The files of which `objects` hold everything.
  std::string fault;  ///< Why a file is there but is not among them.
};

/// A prompt with several labels gives an object for each. So does a mask without a prompt, and what
/// another program has changed in a saved mask is taken over. `image` may be null; then a prompt
/// with several labels and no mask is left unsolved.
SavedWork load_work(const Files& files, Size size, const Image* image);

void save_work(const Files& files, Size size, const std::vector<app::SavedObject>& objects);

}  // namespace strokecut::editor
