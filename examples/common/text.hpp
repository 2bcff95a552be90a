#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace strokecut::app {

using BlockVisitor = std::function<void(std::string_view)>;

/// Shows a file's bytes in order, a small block at a time.
void for_each_block(const std::filesystem::path& path, const BlockVisitor& visit);

/// The same for UTF-8 text, without its byte order mark. Throws if the file is longer than
/// `most_megabytes`. Its errors, and those of `visit`, name the file.
void for_each_text_block(const std::filesystem::path& path, std::size_t most_megabytes,
                         const BlockVisitor& visit);

/// A UTF-8 file's text, without a byte order mark. Throws if it is longer than `most_megabytes`.
/// `check` sees every block first, so that a file which it refuses costs no memory.
std::string load_text(const std::filesystem::path& path, std::size_t most_megabytes,
                      const BlockVisitor& check = {});

/// The parts of `text` between any of the `separators`, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Without the spaces at both ends, non-breaking ones included.
std::string_view trimmed(std::string_view text);

/// With the ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// In quotes, and shortened if it is long: for messages.
std::string in_quotes(std::string_view text);

}  // namespace strokecut::app
