#pragma once

#include <filesystem>
#include <set>

namespace strokecut::app {

/// Files that must not be written to, however their paths are spelled.
class ProtectedFiles {
 public:
  void add(const std::filesystem::path& input);

  /// Throws if `output` is one of them.
  void check(const std::filesystem::path& output) const;

 private:
  std::set<std::filesystem::path> resolved_;
};

/// The path with links, `.` and `..` resolved as far as it exists.
std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace strokecut::app
