#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "strokecut/core/error.hpp"

namespace strokecut {

/// The file could be opened, but not written: a full disk, say.
class WriteError : public Error {
 public:
  using Error::Error;
};

/// A file that appears whole or not at all. The bytes go to a hidden draft beside it, which
/// commit() renames; until then, an older file of that name is untouched. A link is followed, and a
/// device or a pipe is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path) : path_(std::move(path)) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::file_status older = fs::status(path_, ignored);
    if (!fs::exists(older) || fs::is_regular_file(older)) {
      target_ = fs::exists(older) ? fs::canonical(path_) : path_;
      // A link may lead to a file that is yet to be made. A loop of links has another status.
      while (older.type() == fs::file_type::not_found && fs::is_symlink(target_, ignored)) {
        target_ = target_.parent_path() / fs::read_symlink(target_);
      }
      draft_ =
          target_.parent_path() / (draft_prefix(target_) + std::to_string(std::random_device()()));
    }
    stream_.open(draft_.empty() ? path_ : draft_, std::ios::binary);
    if (!stream_) {
      throw Error(complaint(errno));
    }
    if (fs::is_regular_file(older)) {
      fs::permissions(draft_, older.permissions(), ignored);
    }
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() {
    if (!draft_.empty()) {
      stream_.close();
      std::error_code ignored;
      std::filesystem::remove(draft_, ignored);
    }
  }

  void write(std::string_view bytes) {
    stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    check_stream();
  }

  void commit() {
    stream_.close();
    check_stream();
    if (!draft_.empty()) {
      std::error_code failure;
      std::filesystem::rename(draft_, target_, failure);
      if (failure) {
        throw WriteError(complaint(failure.value()));
      }
      draft_.clear();
    }
  }

  /// How the names of a file's drafts begin; a number follows. Only a killed program leaves one.
  static std::string draft_prefix(const std::filesystem::path& path) {
    return ".strokecut-" + std::to_string(std::filesystem::hash_value(path.filename())) + "-";
  }

 private:
  void check_stream() const {
    if (!stream_) {
      throw WriteError(complaint(errno));
    }
  }

  [[nodiscard]] std::string complaint(int cause) const {
    return "cannot write " + path_.string() + ": " + std::generic_category().message(cause);
  }

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  std::ofstream stream_;
};

/// Writes a file whole or not at all.
inline void save_text(const std::filesystem::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace strokecut
