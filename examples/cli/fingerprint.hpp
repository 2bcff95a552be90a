#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "cli/commands.hpp"
#include "common/hash.hpp"

namespace strokecut::app {

/// A hash of all that a result depends on. While it is the same, the result need not be made again.
class Fingerprint {
 public:
  /// Begins with the program's version and the settings that can change a mask.
  explicit Fingerprint(const Settings& settings);

  Fingerprint& add(std::string_view text);
  /// Adds the bytes, not the date, so a copied folder is still up to date. Returns their hash.
  std::string add_file(const std::filesystem::path& file);
  /// The same if that hash is known.
  void add_file(const std::filesystem::path& file, const std::string& hash);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace strokecut::app
