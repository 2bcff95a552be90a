#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/protected_files.hpp"

namespace strokecut::app {

/// A batch's output folder, which other runs may be using at the same time.
class OutputFolder {
 public:
  /// While it lives, no other thread or process holds a lock of the same name.
  class Lock {
   public:
    Lock(const OutputFolder& folder, const std::string& name);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    int descriptor_;
  };

  /// Makes the folder, and those within it that the command needs.
  explicit OutputFolder(const BatchCommand& command);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path record_file(const std::string& name) const;
  /// Those that were there at the start.
  [[nodiscard]] const std::vector<std::string>& record_names() const { return record_names_; }

  /// How a record spells the path of an input: from this folder, so that both may move together.
  [[nodiscard]] std::string way_to(const std::filesystem::path& input) const;
  /// way_to() the command's list.
  [[nodiscard]] const std::string& list() const { return list_; }

  /// Removes what a killed run left of a file. The caller must hold the lock for it.
  void remove_drafts(const std::filesystem::path& file) const;

  ProtectedFiles inputs;

 private:
  void survey(const std::filesystem::path& folder);

  std::filesystem::path path_;
  std::string list_;
  std::vector<std::string> record_names_;
  std::multimap<std::string, std::filesystem::path> drafts_;  ///< By their folder and prefix.
};

}  // namespace strokecut::app
