#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "strokecut/core/error.hpp"

namespace strokecut {

/// The name was right, but the system could not store the file: a full disk, say.
class WriteError : public Error {
 public:
  using Error::Error;
};

/// A file that appears whole or not at all. The bytes go to a draft in the same folder, which
/// commit() flushes to the disk and then names. Until then an older file is untouched, and it
/// passes on its owner and mode. A read-only file is refused, and a symbolic link is followed.
///
/// A pipe, a device or an open descriptor such as /dev/stdout is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Each call goes to the system, so pass large pieces.
  void write(std::string_view bytes);
  void commit();

  /// Throws if the path is a folder, is read-only, or lies in a folder that is missing or
  /// read-only. It changes nothing, so a program can check all its outputs before it starts work.
  static void check(const std::filesystem::path& path);

  /// How the names of a file's drafts begin; a number follows. Where the file system allows, a
  /// draft has no name until commit(), so that even a killed program leaves none.
  static std::string draft_prefix(const std::filesystem::path& path);

 private:
  void open_draft();
  void close();

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< What the draft replaces; empty if there is no draft.
  std::filesystem::path draft_;   ///< Empty while the draft has no name.
  int descriptor_ = -1;
};

/// Writes a file whole or not at all.
void save_text(const std::filesystem::path& path, std::string_view text);

}  // namespace strokecut
