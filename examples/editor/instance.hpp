#pragma once

// One object in the editor. `Object` is the library's name for a solved one.

#include <memory>
#include <string>
#include <vector>

#include "editor/solver.hpp"

namespace strokecut::editor {

/// A prompt, and the mask that a worker's thread finds for it. Once solved, it never changes.
struct Cut {
  enum class Origin {
    stored,  ///< Read from a file.
    box,     ///< A data set's box. Its mask is only a proposal until it is checked.
    drawn,
  };

  app::Recipe recipe;
  Origin origin = Origin::drawn;
  SharedSolution mask = {};  ///< Until it is solved, and if that fails, the earlier mask.
  bool solved = false;
  std::shared_ptr<Cut> before = {};  ///< What the last mark corrects; dropped once it is solved.
  std::string failure = {};
};

struct Instance {
  int id = 0;
  std::string class_name;
  bool checked = false;
  std::shared_ptr<Cut> cut;

  [[nodiscard]] bool is_proposal() const { return cut->origin == Cut::Origin::box && !checked; }
};

/// An edit replaces one element, so two lists say the same if their pointers do.
using Instances = std::vector<std::shared_ptr<const Instance>>;

}  // namespace strokecut::editor
