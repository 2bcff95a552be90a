#include "cli/unfinished_files.hpp"

#include <optional>
#include <string>
#include <string_view>

#include "common/json.hpp"
#include "common/text.hpp"
#include "strokecut/core/error.hpp"

namespace strokecut::app {
namespace {

/// Without the zeros at the end. None if it is no regular file, or too large to be ours.
std::optional<std::string> written_bytes(const std::filesystem::path& file) {
  constexpr std::uintmax_t largest = 4'000'000'000;
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(file, failure);
  if (failure || size > largest) {
    return std::nullopt;
  }
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(size));
  try {
    for_each_block(file, [&](std::string_view block) { bytes += block; });
  } catch (const Error&) {
    return std::nullopt;
  }
  bytes.resize(bytes.find_last_not_of('\0') + 1);
  return bytes;
}

}  // namespace

Damage damage_of(const std::filesystem::path& file) {
  const std::optional<std::string> bytes = written_bytes(file);
  if (!bytes) {
    return Damage::none;
  }
  if (bytes->empty()) {
    return Damage::empty;
  }
  if (file.extension() == ".json") {
    return is_json(*bytes) ? Damage::none : Damage::unreadable;
  }
  constexpr std::string_view png_start = "\x89PNG\r\n\x1A\n";
  constexpr std::string_view png_end = "IEND\xAE\x42\x60\x82";
  const bool is_png = png_start.starts_with(std::string_view(*bytes).substr(0, png_start.size()));
  return is_png && bytes->rfind(png_end) == std::string::npos ? Damage::cut_short : Damage::none;
}

bool is_start_of(const std::filesystem::path& part, const std::filesystem::path& whole) {
  const std::optional<std::string> start = written_bytes(part);
  return start && written_bytes(whole).value_or("").starts_with(*start);
}

}  // namespace strokecut::app
