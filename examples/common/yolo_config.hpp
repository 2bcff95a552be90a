#pragma once

// The data.yaml of a YOLO set.

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace strokecut::app {

inline constexpr std::array<const char*, 4> split_names = {"train", "val", "test", "minival"};

class YoloConfig {
 public:
  /// Without splits or classes.
  YoloConfig() = default;
  /// Throws an Error that gives the line and the cause.
  explicit YoloConfig(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// The value of `path`.
  [[nodiscard]] const std::string& root() const { return root_; }
  /// For each split that has any, its folders and its files that list pictures.
  [[nodiscard]] const std::map<std::string, std::vector<std::string>>& sources() const {
    return sources_;
  }

  // These change only the lines of their own keys, so comments and other keys stay.

  void set_names(const std::vector<std::string>& names);
  /// Makes it describe the folder that it is in, whose pictures are in `images/SPLIT` for each of
  /// `splits`. Those in `train+val` belong to both.
  void set_splits(const std::set<std::string>& splits);

 private:
  /// No lines take the key away.
  void replace(std::string_view key, const std::string& lines);

  std::string text_;
  std::vector<std::string> names_;
  std::string root_;
  std::map<std::string, std::vector<std::string>> sources_;
};

}  // namespace strokecut::app
