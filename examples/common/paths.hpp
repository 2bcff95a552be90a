#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace strokecut::app {

/// A path that a list gives relative to `folder`, with slashes or backslashes. Empty stays empty.
std::filesystem::path path_within(const std::filesystem::path& folder, std::string text);

/// The absolute path with links, `.` and `..` resolved as far as it exists.
std::filesystem::path resolved(const std::filesystem::path& path);

/// A relative path that leads from `folder` to `file`, even if either is reached through a link.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file);

bool is_present(const std::filesystem::path& file);

/// Makes the folder and those above it, or throws the cause.
void make_folder(const std::filesystem::path& folder);

/// Copies a file whole or not at all.
void save_copy(const std::filesystem::path& copy, const std::filesystem::path& original);

/// Turns the names that a file gives its pictures into paths that stay within a folder, are not
/// hidden, and differ from each other even without their extensions and capitals.
class DistinctNames {
 public:
  std::filesystem::path operator()(const std::string& name);

 private:
  std::map<std::string, int> uses_;
};

}  // namespace strokecut::app
