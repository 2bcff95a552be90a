#include "cli/protected_files.hpp"

#include <system_error>

#include "strokecut/core/error.hpp"

namespace strokecut::app {

std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code failure;
  const auto found = std::filesystem::weakly_canonical(std::filesystem::absolute(path), failure);
  return failure ? path : found;
}

void ProtectedFiles::add(const std::filesystem::path& input) {
  if (!input.empty()) {
    resolved_.insert(resolved(input));
  }
}

void ProtectedFiles::check(const std::filesystem::path& output) const {
  if (resolved_.contains(resolved(output))) {
    throw Error("cannot write " + output.string() + ": it is also an input");
  }
}

}  // namespace strokecut::app
