#include "strokecut/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "strokecut/io/source/cannot_write.hpp"

namespace strokecut {
namespace detail {

/// Throws for errno, unless a system call succeeded.
template <class Failure>
void check_call(bool succeeded, const std::filesystem::path& path) {
  if (succeeded) {
    return;
  }
  const int cause = errno;
  const std::string text = cannot_write(path, std::generic_category().message(cause));
  if (cause == ENOSPC || cause == EDQUOT || cause == EIO) {
    throw WriteError(text);
  }
  throw Failure(text);
}

inline std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// The descriptor of this process that a name such as /dev/fd/1 stands for.
inline std::optional<int> descriptor_named(const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  int number = 0;
  const auto [end, failure] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (failure == std::errc() && *end == '\0') {
    for (const char* folder : {"/dev/fd", "/proc/self/fd"}) {
      std::error_code ignored;
      if (folder_of(path) == folder ||
          std::filesystem::equivalent(folder_of(path), folder, ignored)) {
        return number;
      }
    }
  }
  return std::nullopt;
}

/// Where an output's name leads. Making one checks that it can be written.
struct Destination {
  std::filesystem::path target;  ///< After all links. It need not exist.
  std::optional<int> descriptor;
  std::optional<struct stat> older;

  explicit Destination(const std::filesystem::path& path) : target(path) {
    namespace fs = std::filesystem;
    if (struct stat status{}; ::stat(path.c_str(), &status) == 0) {
      older = status;
    } else {
      check_call<Error>(errno == ENOENT, path);  // This also refuses a loop of links.
    }
    std::error_code ignored;
    while (!(descriptor = descriptor_named(target)) && fs::is_symlink(target, ignored)) {
      target = target.parent_path() / fs::read_symlink(target);
    }
    if (descriptor) {
      return;
    }
    const auto may_write = [](const fs::path& file) {
      return ::faccessat(AT_FDCWD, file.c_str(), W_OK, AT_EACCESS) == 0;
    };
    if (older && S_ISDIR(older->st_mode)) {
      throw Error(cannot_write(path, "it is a folder"));
    }
    // A rename ignores the older file's mode, and the system lets root ignore it too.
    if (older && ((older->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || !may_write(path))) {
      throw Error(cannot_write(path, "it is read-only"));
    }
    if (!is_stream()) {
      if (!fs::is_directory(folder_of(target), ignored)) {
        throw Error(cannot_write(path, "there is no folder " + folder_of(target).string()));
      }
      check_call<Error>(target.has_filename() && may_write(folder_of(target)), path);
    }
  }

  [[nodiscard]] bool is_stream() const { return older && !S_ISREG(older->st_mode); }
};

inline std::filesystem::path new_draft_name(const std::filesystem::path& target) {
  return target.parent_path() /
         (OutputFile::draft_prefix(target) + std::to_string(std::random_device()()));
}

/// Only root may give a file away, but any member of the older file's group may keep that.
inline void inherit_owner_and_mode(int descriptor, const struct stat& older) {
  [[maybe_unused]] const bool kept =
      ::fchown(descriptor, older.st_uid, older.st_gid) == 0 ||
      ::fchown(descriptor, static_cast<uid_t>(-1), older.st_gid) == 0;
  ::fchmod(descriptor, older.st_mode & 0777U);  // Some file systems have no modes.
}

}  // namespace detail

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  const detail::Destination destination(path_);
  if (destination.descriptor) {
    // A duplicate shares the position, so the bytes follow what a redirected stream already holds.
    descriptor_ = ::fcntl(*destination.descriptor, F_DUPFD_CLOEXEC, 0);
  } else if (destination.is_stream()) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
  } else {
    target_ = destination.target;
    open_draft();
  }
  detail::check_call<Error>(descriptor_ >= 0, path_);
  if (destination.older && !target_.empty()) {
    detail::inherit_owner_and_mode(descriptor_, *destination.older);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) {
    ::close(descriptor_);
  }
  if (!draft_.empty()) {
    ::unlink(draft_.c_str());
  }
}

void OutputFile::open_draft() {
#if defined(O_TMPFILE)
  if (::access("/proc/self/fd", X_OK) == 0) {  // commit() names the draft through that folder.
    descriptor_ =
        ::open(detail::folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
#endif
  if (descriptor_ < 0) {
    draft_ = detail::new_draft_name(target_);
    descriptor_ = ::open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  }
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    detail::check_call<WriteError>(count >= 0 || errno == EINTR, path_);
    bytes.remove_prefix(count > 0 ? static_cast<std::size_t>(count) : 0);
  }
}

void OutputFile::commit() {
  if (target_.empty()) {
    return close();
  }
  // Without this, a power cut can leave the new name on an empty file. EINVAL means that the file
  // system has no such call.
  detail::check_call<WriteError>(::fsync(descriptor_) == 0 || errno == EINVAL, path_);
  if (draft_.empty()) {
    const std::string unnamed = "/proc/self/fd/" + std::to_string(descriptor_);
    const auto link_to = [&](const std::filesystem::path& name) {
      return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_to(target_)) {
      return close();
    }
    // A link cannot replace an older file, but a rename can.
    draft_ = detail::new_draft_name(target_);
    detail::check_call<WriteError>(link_to(draft_), path_);
  }
  close();
  detail::check_call<WriteError>(::rename(draft_.c_str(), target_.c_str()) == 0, path_);
  draft_.clear();
}

void OutputFile::close() {
  detail::check_call<WriteError>(::close(std::exchange(descriptor_, -1)) == 0, path_);
}

void OutputFile::check(const std::filesystem::path& path) {
  static_cast<void>(detail::Destination(path));
}

std::string OutputFile::draft_prefix(const std::filesystem::path& path) {
  return ".strokecut-" + std::to_string(std::filesystem::hash_value(path.filename())) + "-";
}

void save_text(const std::filesystem::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace strokecut
