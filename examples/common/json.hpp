#pragma once

#include <cstddef>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include "strokecut/core/geometry.hpp"

namespace strokecut::app {

using Json = nlohmann::json;

/// Arrays and objects within each other. Copying or writing much deeper ones would overflow the
/// stack.
inline constexpr int max_json_depth = 100;

/// Throws an Error that gives the line and the cause.
Json parse_json(std::string_view text);

/// The same for a file, which its errors name.
Json load_json(const std::filesystem::path& path, std::size_t most_megabytes);

/// Writes one line, whole or not at all. Bytes of a name that are not UTF-8 become U+FFFD.
void save_json(const std::filesystem::path& path, const Json& value);

/// `[[x, y], ...]`.
Json points_to_json(const std::vector<Point>& points);

}  // namespace strokecut::app
