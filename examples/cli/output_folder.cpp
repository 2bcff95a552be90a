#include "cli/output_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <limits>

#include "common/hash.hpp"
#include "common/json.hpp"
#include "common/outputs.hpp"
#include "common/paths.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

constexpr const char* records_folder = ".strokecut";

}  // namespace

// Each name locks one byte of an empty file, and the system lets go when its holder dies. In a
// read-only folder, or on a file system without locks, the run goes on without.
OutputFolder::Lock::Lock(const OutputFolder& folder, const std::string& name)
    : descriptor_(open(folder.record_file(".lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
  struct flock range = {};
  range.l_type = F_WRLCK;
  range.l_start = static_cast<off_t>(std::stoull(hash_of(name).substr(0, 16), nullptr, 16) %
                                     std::numeric_limits<off_t>::max());
  range.l_len = 1;
  while (fcntl(descriptor_, F_OFD_SETLKW, &range) != 0 && errno == EINTR) {
  }
}

OutputFolder::Lock::~Lock() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

OutputFolder::OutputFolder(const BatchCommand& command) : path_(command.out) {
  make_folder(path_);
  make_folder(path_ / records_folder);
  survey(path_);
  survey(path_ / records_folder);
  for (const OutputKind& kind : output_kinds()) {
    if (command.outputs.contains(kind.name)) {
      make_folder(path_ / kind.name);
    }
    survey(path_ / kind.name);
  }
  if (DataSet::is_yolo(command.list)) {
    survey(path_ / "images");
    survey(path_ / "labels");
  }
  list_ = way_to(command.list);
  inputs.add(command.list);
  inputs.add(command.settings.weights_file);
}

void OutputFolder::survey(const std::filesystem::path& folder) {
  const bool holds_records = folder == path_ / records_folder;
  std::error_code absent;
  std::filesystem::recursive_directory_iterator entry(folder, absent);
  for (; !absent && entry != end(entry); entry.increment(absent)) {
    const std::filesystem::path& file = entry->path();
    std::string name = file.filename().string();
    if (folder == path_) {
      entry.disable_recursion_pending();
    }
    if (name.starts_with('.')) {
      drafts_.emplace((file.parent_path() / name.substr(0, name.rfind('-') + 1)).string(), file);
    } else if (holds_records) {
      record_names_.push_back(std::move(name));
    }
  }
}

std::filesystem::path OutputFolder::record_file(const std::string& name) const {
  return path_ / records_folder / name;
}

std::string OutputFolder::way_to(const std::filesystem::path& input) const {
  if (input.empty()) {
    return {};
  }
  // Through JSON, so that a name that is not UTF-8 equals the stored one.
  return parse_json(to_text(path_from(path_, resolved(input.parent_path()) / input.filename())));
}

void OutputFolder::remove_drafts(const std::filesystem::path& file) const {
  const auto found =
      drafts_.equal_range((file.parent_path() / OutputFile::draft_prefix(file)).string());
  for (auto draft = found.first; draft != found.second; ++draft) {
    std::error_code ignored;
    std::filesystem::remove(draft->second, ignored);
  }
}

}  // namespace strokecut::app
