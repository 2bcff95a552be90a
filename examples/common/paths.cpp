#include "common/paths.hpp"

#include <algorithm>
#include <system_error>

namespace strokecut::app {

std::filesystem::path path_within(const std::filesystem::path& folder, std::string text) {
  std::replace(text.begin(), text.end(), '\\', '/');
  return text.empty() ? std::filesystem::path() : folder / text;
}

std::filesystem::path resolved(const std::filesystem::path& path) {
  const auto whole = std::filesystem::absolute(path.empty() ? "." : path);
  std::error_code failure;
  const auto found = std::filesystem::weakly_canonical(whole, failure);
  return failure ? whole : found;
}

std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  // The system takes `..` from where a linked folder really is. Links after the last `..` do no
  // harm and are kept, since they move with the user's folders.
  std::filesystem::path target;
  for (const std::filesystem::path& part : std::filesystem::absolute(file)) {
    target = part == ".." ? resolved(target / part) : target / part;
  }
  return target.lexically_normal().lexically_proximate(resolved(folder)).generic_string();
}

}  // namespace strokecut::app
