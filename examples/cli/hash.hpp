#pragma once

// Hashes that are stored. All are XXH128 in 32 hexadecimal digits, as `xxh128sum` prints them.

#include <filesystem>
#include <string>
#include <string_view>

#include "cli/commands.hpp"

namespace strokecut::app {

std::string hash_of(std::string_view bytes);

/// Empty unless it is a regular file that can be read.
std::string hash_of_file(const std::filesystem::path& file);

/// A hash of all that a result depends on. While it is the same, the result need not be made again.
class Fingerprint {
 public:
  /// Begins with the program's version and the settings that can change a mask.
  explicit Fingerprint(const Settings& settings);

  Fingerprint& add(std::string_view text);
  /// Adds the bytes, not the date, so a copied folder is still up to date. Returns their hash.
  std::string add_file(const std::filesystem::path& file);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace strokecut::app
