#include "common/text.hpp"

#include <algorithm>
#include <fstream>

#include "strokecut/core/error.hpp"
#include "strokecut/io/input.hpp"

namespace strokecut::app {

void for_each_block(const std::filesystem::path& path, const BlockVisitor& visit) {
  std::ifstream stream = open_input(path);
  for (std::string block(1 << 16, '\0'); stream;) {
    stream.read(block.data(), static_cast<std::streamsize>(block.size()));
    require(!stream.bad(), "the system failed to read it");
    visit({block.data(), static_cast<std::size_t>(stream.gcount())});
  }
}

void for_each_text_block(const std::filesystem::path& path, std::size_t most_megabytes,
                         const BlockVisitor& visit) {
  const auto check_length = [&](std::uintmax_t bytes) {
    if (bytes > most_megabytes * 1'000'000) {
      throw Error("it is past the limit of " + std::to_string(most_megabytes) + " MB");
    }
  };
  reading(path, [&] {
    std::error_code unsized;  // A pipe has no size.
    const std::uintmax_t size = std::filesystem::file_size(path, unsized);
    check_length(unsized ? 0 : size);
    std::uintmax_t seen = 0;
    for_each_block(path, [&](std::string_view block) {
      require(block.find('\0') == std::string_view::npos, "it is not UTF-8 text: save it as UTF-8");
      const bool has_mark = seen == 0 && block.starts_with("\xEF\xBB\xBF");
      check_length(seen += block.size());
      visit(block.substr(has_mark ? 3 : 0));
    });
  });
}

std::string load_text(const std::filesystem::path& path, std::size_t most_megabytes,
                      const BlockVisitor& check) {
  std::string text;
  std::error_code ignored;  // A pipe can be read only once.
  const bool checks_first = check && std::filesystem::is_regular_file(path, ignored);
  if (checks_first) {
    std::size_t size = 0;
    for_each_text_block(path, most_megabytes, [&](std::string_view block) {
      check(block);
      size += block.size();
    });
    text.reserve(size);
  }
  for_each_text_block(path, most_megabytes, [&](std::string_view block) {
    if (check && !checks_first) {
      check(block);
    }
    text += block;
  });
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = text.find_first_not_of(separators); begin < text.size();) {
    parts.push_back(text.substr(begin, text.find_first_of(separators, begin) - begin));
    begin = text.find_first_not_of(separators, begin + parts.back().size());
  }
  return parts;
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\xC2\xA0"}) {
      text.remove_prefix(text.starts_with(space) ? space.size() : 0);
      text.remove_suffix(text.ends_with(space) ? space.size() : 0);
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(), [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
  return lower;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  return "\"" + std::string(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

}  // namespace strokecut::app
