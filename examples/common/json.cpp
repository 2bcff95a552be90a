#include "common/json.hpp"

#include <string>

#include "common/text.hpp"
#include "strokecut/core/error.hpp"
#include "strokecut/io/input.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

/// Works on the text, in pieces, so that a file of nothing but brackets costs no memory.
class DepthCheck {
 public:
  void operator()(std::string_view text) {
    for (const char character : text) {
      if (in_string_) {
        in_string_ = escaped_ || character != '"';
        escaped_ = !escaped_ && character == '\\';
      } else if (character == '"') {
        in_string_ = true;
      } else if (character == ']' || character == '}') {
        --depth_;
      } else if ((character == '[' || character == '{') && ++depth_ > max_json_depth) {
        throw Error("the JSON is nested more than " + std::to_string(max_json_depth) + " deep");
      }
    }
  }

 private:
  int depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

/// Python writes NaN and Infinity, which JSON lacks, and integers of any length. To be written
/// again as they came, they are held as strings that begin with U+FDD0, a code that Unicode keeps
/// for a program's inner use.
constexpr std::string_view verbatim_opening = "\"\xEF\xB7\x90";

bool is_verbatim(std::string_view word) {
  word.remove_prefix(word.starts_with('-') ? 1 : 0);
  constexpr std::size_t safe_digits = 19;
  return word == "NaN" || word == "Infinity" ||
         (word.size() > safe_digits && word.find_first_not_of("0123456789") > word.size());
}

/// Empty if the text has no such number.
std::string with_verbatim_quoted(std::string_view text) {
  const auto is_in_word = [](char letter) {
    return letter > ' ' && letter != ',' && letter != ':' && letter != '"' && letter != '[' &&
           letter != ']' && letter != '{' && letter != '}';
  };
  std::string quoted;
  std::size_t copied = 0;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = begin + 1;
    if (text[begin] == '"') {
      while (end < text.size() && text[end] != '"') {
        end += text[end] == '\\' ? 2U : 1U;
      }
      ++end;
    } else if (is_in_word(text[begin])) {
      while (end < text.size() && is_in_word(text[end])) {
        ++end;
      }
      if (const std::string_view word = text.substr(begin, end - begin); is_verbatim(word)) {
        quoted.append(text.substr(copied, begin - copied)).append(verbatim_opening);
        quoted.append(word).append("\"");
        copied = end;
      }
    }
  }
  if (copied > 0) {
    quoted.append(text.substr(copied));
  }
  return quoted;
}

std::string with_verbatim_bare(std::string text) {
  std::string bare;
  std::size_t copied = 0;
  for (std::size_t found = text.find(verbatim_opening); found != std::string::npos;
       found = text.find(verbatim_opening, found + 1)) {
    const std::size_t begin = found + verbatim_opening.size();
    const std::string_view word =
        std::string_view(text).substr(begin, text.find('"', begin) - begin);
    if (is_verbatim(word) && (found == 0 || text[found - 1] != '\\')) {
      bare.append(text, copied, found - copied).append(word);
      copied = begin + word.size() + 1;
    }
  }
  if (copied == 0) {
    return text;
  }
  bare.append(text, copied);
  return bare;
}

/// The depth must have been checked.
Json parse_shallow(std::string_view text) {
  try {
    const std::string quoted = with_verbatim_quoted(text);
    return Json::parse(quoted.empty() ? text : quoted);
  } catch (const Json::exception& error) {
    // The text begins with the exception's id in brackets, and may end by quoting a long token.
    constexpr std::size_t longest = 200;
    const std::string_view cause = error.what();
    throw Error("it is not JSON:" + std::string(cause.substr(cause.find(']') + 1, longest)));
  }
}

}  // namespace

Json parse_json(std::string_view text) {
  DepthCheck()(text);
  return parse_shallow(text);
}

Json load_json(const std::filesystem::path& path, std::size_t most_megabytes) {
  const std::string text = load_text(path, most_megabytes, DepthCheck());
  return reading(path, [&] { return parse_shallow(text); });
}

Json load_json_or_null(const std::filesystem::path& path) {
  constexpr std::size_t most_megabytes = 2000;
  try {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) ? load_json(path, most_megabytes)
                                                           : Json();
  } catch (const Error&) {
    return {};
  }
}

bool is_json(std::string_view text) {
  const std::string quoted = with_verbatim_quoted(text);
  return Json::accept(quoted.empty() ? text : quoted);
}

std::string to_text(const Json& value) {
  return with_verbatim_bare(value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void save_json(const std::filesystem::path& path, const Json& value) {
  save_text(path, to_text(value) + "\n");
}

const Json& field(const Json& object, const char* name) {
  static const Json absent;
  const auto found = object.find(name);
  return found != object.end() ? *found : absent;
}

Json points_to_json(const std::vector<Point>& points) {
  Json list = Json::array();
  for (const Point point : points) {
    list.push_back({point.x, point.y});
  }
  return list;
}

}  // namespace strokecut::app
