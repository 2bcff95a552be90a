#include "common/yolo_config.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/coordinates.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "strokecut/core/error.hpp"

namespace strokecut::app {
namespace {

constexpr int most_classes = 100'000;

YAML::Node parse_yaml(const std::string& text) {
  try {
    return YAML::Load(text);
  } catch (const YAML::Exception& error) {
    throw Error("it is not YAML: line " + std::to_string(error.mark.line + 1) + ": " + error.msg);
  }
}

bool is_given(const YAML::Node& node) { return node.IsDefined() && !node.IsNull(); }

std::string text_in(const YAML::Node& node, const std::string& subject) {
  if (!node.IsScalar()) {
    throw Error(subject + " on line " + std::to_string(node.Mark().line + 1) +
                " is not plain text: put it in quotes");
  }
  return node.Scalar();
}

int count_in(const YAML::Node& node, const std::string& subject, int most) {
  const double number = number_in(text_in(node, subject)).value_or(-1);
  if (number < 0 || number > most || number != std::floor(number)) {
    throw Error(subject + " " + in_quotes(node.Scalar()) + " is not a whole number from 0 to " +
                std::to_string(most));
  }
  return static_cast<int>(number);
}

std::vector<std::string> names_in(const YAML::Node& config) {
  const YAML::Node listed = config["names"];
  const YAML::Node stated = config["nc"];
  require(is_given(listed) || is_given(stated), "it has neither names nor nc");
  const int count =
      is_given(stated) ? count_in(stated, "nc", most_classes) : static_cast<int>(listed.size());
  std::vector<std::string> names;
  names.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) {
    names.push_back("class_" + std::to_string(i));
  }
  if (!is_given(listed)) {
    return names;
  }
  require(!listed.IsScalar(), "its names are no list: write them as [cat, dog]");
  if (listed.size() != names.size()) {
    throw Error("nc is " + std::to_string(count) + ", but there are " +
                std::to_string(listed.size()) + " names");
  }
  std::set<int> seen;
  for (const auto& item : listed) {
    const int index = listed.IsMap() ? count_in(item.first, "the class number", count - 1)
                                     : static_cast<int>(seen.size());
    require(seen.insert(index).second, "a class number comes twice among its names");
    at(names, index) = text_in(listed.IsMap() ? item.second : YAML::Node(item), "the name");
  }
  return names;
}

}  // namespace

YoloConfig::YoloConfig(std::string text) : text_(std::move(text)) {
  YAML::Node parsed = parse_yaml(text_);
  const YAML::Node& config = parsed;
  require(config.IsMap(), "it is no YOLO data.yaml: it needs the keys train, val and names");
  std::set<std::string> keys;
  for (const auto& item : config) {
    if (!keys.insert(text_in(item.first, "the key")).second) {
      throw Error("it has the key " + in_quotes(item.first.Scalar()) + " twice");
    }
  }
  require(!keys.contains("kpt_shape"), "it is a set of keypoints, not of boxes or polygons");
  names_ = names_in(config);
  root_ = is_given(config["path"]) ? text_in(config["path"], "path") : "";
  for (const std::string name : split_names) {
    const YAML::Node value = config[name == "val" && !keys.contains(name) ? "validation" : name];
    if (is_given(value) && value.IsSequence()) {
      for (const auto& source : value) {
        sources_[name].push_back(text_in(source, name));
      }
    } else if (is_given(value) && !text_in(value, name).empty()) {
      sources_[name].push_back(value.Scalar());
    }
  }
  if (config.Style() == YAML::EmitterStyle::Flow) {  // replace() needs a line for each key.
    parsed.SetStyle(YAML::EmitterStyle::Block);
    text_ = YAML::Dump(parsed);
  }
}

void YoloConfig::replace(std::string_view key, const std::string& lines) {
  if (!text_.empty() && !text_.ends_with('\n')) {
    text_ += '\n';
  }
  std::vector<std::size_t> starts = {0};
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') {
      starts.push_back(i + 1);
    }
  }
  // The key's lines end where the next key begins, less any comments and blank lines.
  const int count = count_of(starts) - 1;
  int first = count;
  int end = count;
  int indent = 0;
  const YAML::Node config = parse_yaml(text_);
  require(config.IsMap() || config.IsNull(), "it cannot be rewritten: give each key its own line");
  for (const auto& item : config) {
    const YAML::Mark mark = item.first.Mark();
    const int line = std::clamp(mark.line, 0, count);
    end = first < line ? smaller(end, line) : end;
    first = item.first.Scalar() == key ? line : first;
    indent = mark.column;
  }
  const auto is_outside = [&](int line) {
    const std::string_view content = trimmed(
        std::string_view(text_).substr(at(starts, line), at(starts, line + 1) - at(starts, line)));
    return content.empty() || content.starts_with('#') || content == "...";
  };
  const bool is_new = first == count;
  while (end > (is_new ? 0 : first + 1) && is_outside(end - 1)) {
    --end;
  }
  std::string indented;
  for (const std::string_view line : split(lines, "\n")) {
    indented.append(static_cast<std::size_t>(indent), ' ').append(line).append("\n");
  }
  const std::size_t begin = at(starts, is_new ? end : first);
  text_.replace(begin, at(starts, end) - begin, indented);
  parse_yaml(text_);  // Another key may have referred to an anchor in these lines.
}

void YoloConfig::set_names(const std::vector<std::string>& names) {
  std::string lines = names.empty() ? "names: []" : "names:";
  for (int i = 0; i < count_of(names); ++i) {  // A JSON string is a YAML one.
    lines += "\n  " + std::to_string(i) + ": " + to_text(at(names, i));
  }
  replace("names", lines);
  if (const YAML::Node config = parse_yaml(text_); config["nc"].IsDefined()) {
    replace("nc", "nc: " + std::to_string(names.size()));
  }
  names_ = names;
}

void YoloConfig::set_splits(const std::set<std::string>& splits) {
  for (const char* key : {"download", "validation"}) {
    replace(key, "");
  }
  sources_.clear();
  for (const std::string& folder : splits) {
    for (const std::string_view name : split(folder, "+")) {
      sources_[std::string(name)].push_back("images/" + folder);
    }
  }
  // From the last, since an earlier key may hold an anchor that a later one refers to.
  for (int i = count_of(split_names) - 1; i >= 0; --i) {
    std::string line;
    if (const auto found = sources_.find(at(split_names, i)); found != sources_.end()) {
      const std::vector<std::string>& folders = found->second;
      line = found->first + ": " + (folders.size() == 1 ? folders[0] : to_text(folders));
    }
    replace(at(split_names, i), line);
  }
  replace("path", "");
  root_.clear();
}

}  // namespace strokecut::app
