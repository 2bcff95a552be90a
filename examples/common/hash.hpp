#pragma once

// Hashes that are stored. All are XXH128 in 32 hexadecimal digits, as `xxh128sum` prints them.

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace strokecut::app {

/// The hash of bytes that come in pieces.
class Hasher {
 public:
  Hasher();
  void add(std::string_view bytes);
  [[nodiscard]] std::string text() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

std::string hash_of(std::string_view bytes);

/// Empty unless it is a regular file that can be read.
std::string hash_of_file(const std::filesystem::path& file);

/// Throws unless hash_of_file() is still `hash`.
void check_unchanged(const std::filesystem::path& file, const std::string& hash);

}  // namespace strokecut::app
