#pragma once

// A CSV file with a row for each object of one picture.

#include <filesystem>
#include <string>
#include <vector>

#include "common/prompt.hpp"

namespace strokecut::app {

enum class ListOf { points, boxes };

struct ListedObject {
  int row = 0;             ///< As a spreadsheet numbers it.
  Rect place;              ///< Its box, or the pixel of its dot.
  std::string class_name;  ///< Empty if the list gives none.
};

struct ObjectList {
  std::filesystem::path file;
  ListOf kind = ListOf::points;
  std::vector<ListedObject> objects;

  /// docs/command-line.md lists the columns. A bad row is an error, since rows give the ids.
  static ObjectList load(const std::filesystem::path& file, ListOf kind);

  /// One for each object. Throws, naming the row, if one is outside the image.
  [[nodiscard]] std::vector<Seeds> prompts(Size image, const PromptOptions& options) const;
};

}  // namespace strokecut::app
