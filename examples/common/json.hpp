#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "strokecut/core/geometry.hpp"

namespace strokecut::app {

using Json = nlohmann::json;

/// Arrays and objects within each other. Copying or writing much deeper ones would overflow the
/// stack.
inline constexpr int max_json_depth = 100;

/// Throws an Error that gives the line and the cause. NaN, Infinity and integers too long for 64
/// bits become strings, which to_text() turns back.
Json parse_json(std::string_view text);

/// The same for a file, which its errors name.
Json load_json(const std::filesystem::path& path, std::size_t most_megabytes);

/// For each name of a list, what is called with its entries.
using ListVisitors = std::map<std::string, std::function<void(Json)>>;

/// The same for a large object, which is never whole in memory: the entries of the named lists go
/// to their visitors, and the result has those lists empty.
Json load_json_in_pieces(const std::filesystem::path& path, std::size_t most_megabytes,
                         const ListVisitors& visitors);

/// Null if the file is missing or damaged.
Json load_json_or_null(const std::filesystem::path& path);

/// Whether parse_json() would find no fault in the syntax.
bool is_json(std::string_view text);

/// One line. Bytes of a name that are not UTF-8 become U+FFFD.
std::string to_text(const Json& value);

/// Writes that line, whole or not at all.
void save_json(const std::filesystem::path& path, const Json& value);

/// Null if `object` has no such field, or is no object.
const Json& field(const Json& object, const char* name);

/// `[[x, y], ...]`.
Json points_to_json(const std::vector<Point>& points);

}  // namespace strokecut::app
