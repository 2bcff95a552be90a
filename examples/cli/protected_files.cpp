#include "cli/protected_files.hpp"

#include "common/paths.hpp"
#include "strokecut/core/error.hpp"

namespace strokecut::app {

void ProtectedFiles::add(const std::filesystem::path& input) {
  if (!input.empty()) {
    resolved_.insert(resolved(input).string());
  }
}

bool ProtectedFiles::contains(const std::filesystem::path& file) const {
  return resolved_.contains(resolved(file).string());
}

void ProtectedFiles::check(const std::filesystem::path& output) const {
  if (contains(output)) {
    throw Error("cannot write " + output.string() + ": it is also an input");
  }
}

}  // namespace strokecut::app
