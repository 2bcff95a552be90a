#include "common/json.hpp"

#include <string>

#include "common/text.hpp"
#include "strokecut/core/error.hpp"
#include "strokecut/io/input.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

/// Follows the text in pieces, so that a file of nothing but brackets costs no memory.
class DepthCheck {
 public:
  void operator()(std::string_view text) {
    for (const char character : text) {
      take(character);
    }
  }

  void take(char character) {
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

  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] bool in_string() const { return in_string_; }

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

/// Cuts the entries of some lists out of a JSON object's text, and parses each on its own.
class ListCutter {
 public:
  explicit ListCutter(const ListVisitors& visitors) : visitors_(visitors) {}

  void take(char character) {
    const bool was_in_string = nesting_.in_string();
    nesting_.take(character);
    const int depth = nesting_.depth();
    if (character == '\n') {
      ++line_;
    }
    if (visit_ == nullptr) {
      rest_ += character;
      if (depth == 1 && nesting_.in_string()) {
        name_ = was_in_string ? std::move(name_) + character : "";
      } else if (depth == 2 && character == '[' && !was_in_string && visitors_.contains(name_)) {
        visit_ = &visitors_.at(name_);
        is_first_ = true;
      }
    } else if (depth == 1) {
      if (!is_first_ || !entry_.empty()) {
        end_entry();
      }
      rest_ += character;
      visit_ = nullptr;
    } else if (depth == 2 && character == ',' && !was_in_string) {
      end_entry();
    } else {
      add_to_entry(character);
    }
  }

  /// The object, with those lists empty.
  [[nodiscard]] Json rest() const {
    require(visit_ == nullptr, "it is not JSON: it ends within a list");
    return parse_shallow(rest_);
  }

 private:
  void add_to_entry(char character) {
    if (character == '\n') {
      rest_ += character;  // Errors in the rest then give the right line.
    }
    if (entry_.empty()) {
      if (std::string_view(" \t\r\n").find(character) != std::string_view::npos) {
        return;
      }
      entry_line_ = line_;
    }
    entry_ += character;
  }

  void end_entry() {
    Json entry;
    try {
      entry = parse_shallow(entry_);
    } catch (const Error& error) {
      throw Error("in the entry of " + name_ + " that begins on line " +
                  std::to_string(entry_.empty() ? line_ : entry_line_) + ", " + error.what());
    }
    (*visit_)(std::move(entry));
    entry_.clear();
    is_first_ = false;
  }

  const ListVisitors& visitors_;
  const ListVisitors::mapped_type* visit_ = nullptr;  ///< Null outside those lists.
  DepthCheck nesting_;
  std::string rest_;
  std::string name_;  ///< The latest string in the object itself.
  std::string entry_;
  bool is_first_ = true;
  int line_ = 1;
  int entry_line_ = 1;
};

}  // namespace

Json parse_json(std::string_view text) {
  DepthCheck()(text);
  return parse_shallow(text);
}

Json load_json(const std::filesystem::path& path, std::size_t most_megabytes) {
  const std::string text = load_text(path, most_megabytes, DepthCheck());
  return reading(path, [&] { return parse_shallow(text); });
}

Json load_json_in_pieces(const std::filesystem::path& path, std::size_t most_megabytes,
                         const ListVisitors& visitors) {
  ListCutter cutter(visitors);
  for_each_text_block(path, most_megabytes, [&](std::string_view block) {
    for (const char character : block) {
      cutter.take(character);
    }
  });
  return reading(path, [&] { return cutter.rest(); });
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
