#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace strokecut::app {

/// Files that must not be written to, however their paths are spelled.
class ProtectedFiles {
 public:
  void add(const std::filesystem::path& input);

  [[nodiscard]] bool contains(const std::filesystem::path& file) const;
  /// Throws if `output` is one of them.
  void check(const std::filesystem::path& output) const;

 private:
  std::set<std::string> resolved_;
};

}  // namespace strokecut::app
