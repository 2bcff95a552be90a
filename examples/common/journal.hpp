#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "common/json.hpp"

namespace strokecut::app {

/// Changes to a large file that are not yet in it: NAME.journal, with a line of JSON for each.
class Journal {
 public:
  explicit Journal(const std::filesystem::path& file);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// The changes to the file whose hash is `contents`, in order. A line that a crash cut short is
  /// dropped. Throws if they were made to other contents.
  std::vector<Json> read(const std::string& contents);

  /// Whether it holds changes.
  [[nodiscard]] bool is_begun() const { return whole_bytes_ > 0; }

  /// Returns when the change is on the disk. Throws if another program has written meanwhile.
  void append(const std::string& contents, const Json& change);

  /// To be called just before the file is replaced by one that has all the changes, and whose hash
  /// is `contents`. After a crash, read() can so tell on which side of that step it came.
  void announce(const std::string& contents);

  void remove();

 private:
  void check_unchanged() const;
  void append_line(const Json& line);

  std::filesystem::path path_;
  std::uintmax_t bytes_ = 0;        ///< As it was last seen.
  std::uintmax_t whole_bytes_ = 0;  ///< Of the lines that count.
};

}  // namespace strokecut::app
