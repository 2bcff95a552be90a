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

std::string load_text(const std::filesystem::path& path, std::size_t most_megabytes,
                      const BlockVisitor& check) {
  const auto check_length = [&](std::uintmax_t bytes) {
    if (bytes > most_megabytes * 1'000'000) {
      throw Error("it is past the limit of " + std::to_string(most_megabytes) + " MB");
    }
  };
  const auto check_block = [&](std::string_view block) {
    require(block.find('\0') == std::string_view::npos, "it is not UTF-8 text: save it as UTF-8");
    check(block);
  };
  return reading(path, [&] {
    std::string text;
    std::error_code unsized;  // A pipe has no size, and can be read only once.
    if (const std::uintmax_t size = std::filesystem::file_size(path, unsized); !unsized) {
      check_length(size);
      for_each_block(path, check_block);
      text.reserve(size);
    }
    for_each_block(path, [&](std::string_view block) {
      if (unsized) {
        check_block(block);
      }
      check_length(text.append(block).size());
    });
    text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    return text;
  });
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
