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

/// The depth must have been checked.
Json parse_shallow(std::string_view text) {
  try {
    return Json::parse(text);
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

void save_json(const std::filesystem::path& path, const Json& value) {
  save_text(path, value.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

Json points_to_json(const std::vector<Point>& points) {
  Json list = Json::array();
  for (const Point point : points) {
    list.push_back({point.x, point.y});
  }
  return list;
}

}  // namespace strokecut::app
