#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "strokecut/core/error.hpp"
#include "strokecut/core/numeric.hpp"

namespace strokecut {

/// Opens a file for its bytes, or throws the cause. reading() adds the name.
inline std::ifstream open_input(const std::filesystem::path& path) {
  std::error_code ignored;
  require(!std::filesystem::is_directory(path, ignored), "it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw Error(std::generic_category().message(errno));
  }
  return file;
}

/// Returns `action()`, and puts the file's name before the text of any Error.
template <class Action>
auto reading(const std::filesystem::path& path, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error("cannot read " + path.string() + ": " + error.what());
  }
}

namespace detail {

/// The bytes of a file, a pipe or a piece of memory. A file is read only as far as it is asked for,
/// so that refusing a huge one by its header costs nothing.
class Input {
 public:
  explicit Input(std::span<const std::byte> memory)
      : known_(reinterpret_cast<const char*>(memory.data()), memory.size()) {}

  explicit Input(const std::filesystem::path& path) : file_(open_input(path)) {}
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() = default;

  /// The next `count` bytes, or all that are left. They are valid until the next call.
  std::string_view peek(std::size_t count) {
    constexpr std::size_t block = 1 << 16;
    while (known_.size() - position_ < count && file_.is_open() && file_.good()) {
      const std::size_t size = kept_.size();
      kept_.resize(size + block);
      file_.read(&kept_[size], block);
      kept_.resize(size + static_cast<std::size_t>(file_.gcount()));
      known_ = kept_;
    }
    return known_.substr(position_, count);
  }

  /// As peek(), and moves past them.
  std::string_view take(std::size_t count) {
    const std::string_view bytes = peek(count);
    position_ += bytes.size();
    return bytes;
  }

  void rewind() { position_ = 0; }

 private:
  std::ifstream file_;
  std::string kept_;
  std::string_view known_;
  std::size_t position_ = 0;
};

inline constexpr const char* cut_short = "the file is cut short";

}  // namespace detail
}  // namespace strokecut
