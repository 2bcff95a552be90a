#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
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

  explicit Input(const std::filesystem::path& path) : file_(open_input(path)) {
    std::error_code not_regular;
    if (const auto size = std::filesystem::file_size(path, not_regular); !not_regular) {
      stored_size_ = size;
    }
  }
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

  /// The number of all bytes. A pipe is read to its end for that.
  std::uint64_t size() {
    if (!stored_size_) {
      peek(std::string_view::npos);
    }
    return stored_size_.value_or(known_.size());
  }

  /// Copies bytes from anywhere, and returns how many there were. It does not move on.
  std::size_t copy_from(std::uint64_t offset, char* destination, std::size_t count) {
    if (offset >= size()) {
      return 0;
    }
    if (!stored_size_) {
      return known_.copy(destination, count, static_cast<std::size_t>(offset));
    }
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(offset));
    file_.read(destination, static_cast<std::streamsize>(count));
    const auto copied = static_cast<std::size_t>(file_.gcount());
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(kept_.size()));
    return copied;
  }

 private:
  std::ifstream file_;
  std::optional<std::uint64_t> stored_size_;  ///< Of a regular file.
  std::string kept_;
  std::string_view known_;
  std::size_t position_ = 0;
};

inline constexpr const char* cut_short = "the file is cut short";

}  // namespace detail
}  // namespace strokecut
