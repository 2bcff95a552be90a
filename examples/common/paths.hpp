#pragma once

#include <filesystem>
#include <string>

namespace strokecut::app {

/// A path that a list gives relative to `folder`, with slashes or backslashes. Empty stays empty.
std::filesystem::path path_within(const std::filesystem::path& folder, std::string text);

/// The absolute path with links, `.` and `..` resolved as far as it exists.
std::filesystem::path resolved(const std::filesystem::path& path);

/// A relative path that leads from `folder` to `file`, even if either is reached through a link.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace strokecut::app
