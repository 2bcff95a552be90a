#include "common/text.hpp"

#include <algorithm>

#include "strokecut/core/error.hpp"
#include "strokecut/io/input.hpp"

namespace strokecut::app {

std::string load_text(const std::filesystem::path& path, std::size_t most_megabytes) {
  return detail::reading(path, [&] {
    const std::size_t most_bytes = most_megabytes * 1'000'000;
    detail::Input input(path);
    const bool known_too_long =
        std::filesystem::is_regular_file(path) && std::filesystem::file_size(path) > most_bytes;
    if (known_too_long || input.peek(most_bytes + 1).size() > most_bytes) {
      throw Error("it is past the limit of " + std::to_string(most_megabytes) + " MB");
    }
    input.take(input.peek(3) == "\xEF\xBB\xBF" ? 3 : 0);
    const std::string_view text = input.take(most_bytes);
    require(text.find('\0') == std::string_view::npos, "it is not UTF-8 text: save it as UTF-8");
    return std::string(text);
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

std::filesystem::path path_within(const std::filesystem::path& folder, std::string text) {
  std::replace(text.begin(), text.end(), '\\', '/');
  return text.empty() ? std::filesystem::path() : folder / text;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  return "\"" + std::string(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

}  // namespace strokecut::app
