#include "common/journal.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "common/paths.hpp"
#include "common/text.hpp"
#include "strokecut/io/input.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

constexpr const char* journal_format = "strokecut-journal";
constexpr int journal_version = 1;

std::uintmax_t size_of(const std::filesystem::path& file) {
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(file, absent);
  return absent ? 0 : size;
}

}  // namespace

Journal::Journal(const std::filesystem::path& file) : path_(resolved(file) += ".journal") {}

std::vector<Json> Journal::read(const std::string& contents) {
  if (size_of(path_) == 0) {
    return {};
  }
  return reading(path_, [&] {
    std::string text;
    for_each_block(path_, [&](std::string_view block) { text += block; });
    bytes_ = text.size();
    text.resize(text.rfind('\n') + 1);
    std::vector<Json> lines;
    for (const std::string_view line : split(text, "\n")) {
      lines.push_back(parse_json(line));
    }
    require(!lines.empty() && field(lines[0], "format") == journal_format &&
                field(lines[0], "version") == journal_version,
            "it is no journal that this version knows");
    if (field(lines.back(), "becomes") == contents) {
      return std::vector<Json>();
    }
    require(field(lines[0], "xxh128") == contents,
            "it holds changes to another version of the file beside it: restore that version, or "
            "delete the journal to drop them");
    whole_bytes_ = text.size();
    lines.erase(lines.begin());
    return lines;
  });
}

void Journal::check_unchanged() const {
  if (size_of(path_) != bytes_) {
    throw Error("cannot write " + path_.string() + ": it has changed since it was read");
  }
}

void Journal::append(const std::string& contents, const Json& change) {
  check_unchanged();
  if (!is_begun()) {
    save_json(path_,
              {{"format", journal_format}, {"version", journal_version}, {"xxh128", contents}});
    whole_bytes_ = bytes_ = size_of(path_);
  }
  append_line(change);
}

void Journal::announce(const std::string& contents) {
  check_unchanged();
  if (is_begun()) {
    append_line({{"becomes", contents}});
  }
}

void Journal::append_line(const Json& line) {
  const std::string text = to_text(line) + "\n";
  std::FILE* file = std::fopen(path_.c_str(), "ab");
  const bool is_stored = file != nullptr &&
                         ftruncate(fileno(file), static_cast<off_t>(whole_bytes_)) == 0 &&
                         std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                         std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  const int cause = errno;
  if (file != nullptr) {
    std::fclose(file);
  }
  bytes_ = size_of(path_);
  if (!is_stored) {
    throw WriteError("cannot write " + path_.string() + ": " +
                     std::generic_category().message(cause));
  }
  whole_bytes_ = bytes_;
}

void Journal::remove() {
  std::error_code ignored;  // One that stays is known by its last line to be done with.
  std::filesystem::remove(path_, ignored);
  bytes_ = size_of(path_);
  whole_bytes_ = 0;
}

}  // namespace strokecut::app
