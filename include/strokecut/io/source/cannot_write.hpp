#pragma once

#include <filesystem>
#include <string>

namespace strokecut::detail {

inline std::string cannot_write(const std::filesystem::path& path, const std::string& cause) {
  return "cannot write " + path.string() + ": " + cause;
}

}  // namespace strokecut::detail
