#include "common/paths.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "common/text.hpp"
#include "strokecut/io/input.hpp"
#include "strokecut/io/output_file.hpp"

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

bool is_present(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::exists(file, ignored);
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) {
    const std::string cause =
        "cannot make the folder " + folder.string() + ": " + failure.message();
    if (failure.value() == ENOSPC || failure.value() == EDQUOT || failure.value() == EIO) {
      throw WriteError(cause);
    }
    throw Error(cause);
  }
}

void save_copy(const std::filesystem::path& copy, const std::filesystem::path& original) {
  reading(original, [&] { open_input(original); });
  OutputFile file(copy);
  for_each_block(original, [&](std::string_view block) { file.write(block); });
  file.commit();
}

std::filesystem::path DistinctNames::operator()(const std::string& name) {
  std::filesystem::path path;
  for (const std::string_view part : split(name, "/\\")) {
    if (part != ".") {
      path /= (part.starts_with('.') ? "_" : "") + std::string(part);
    }
  }
  const std::string extension = path.extension().string();
  const std::string stem = path.empty() ? "_" : path.replace_extension().string();
  int& uses = uses_[lower_case(stem)];
  std::string distinct = stem;
  while (++uses > 1) {
    distinct = stem + "-" + std::to_string(uses);
    if (uses_.emplace(lower_case(distinct), 1).second) {
      break;
    }
  }
  return distinct + extension;
}

}  // namespace strokecut::app
