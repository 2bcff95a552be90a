#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/data_set.hpp"
#include "common/yolo_config.hpp"
#include "common/yolo_labels.hpp"

namespace strokecut::app {

/// A data.yaml, with the pictures and labels that Ultralytics would find from it.
class YoloSet final : public DataSet {
 public:
  explicit YoloSet(const std::filesystem::path& file);

  [[nodiscard]] const YoloConfig& config() const { return config_; }
  /// The folders that were searched for pictures.
  [[nodiscard]] const std::vector<std::filesystem::path>& folders() const { return folders_; }
  /// One for each of the picture's objects.
  [[nodiscard]] YoloLines lines(int picture) const;

  [[nodiscard]] std::string describe(int object) const override;
  [[nodiscard]] Rect box(int object, Size size) const override;
  [[nodiscard]] Spans mask(int object, Size size) const override;
  [[nodiscard]] Json prompt(int object) const override;
  void save() override;
  void write_back() override { save(); }

 private:
  /// The hashes of a picture's two files, as they were read.
  struct Contents {
    std::string labels;
    std::string side_file;
  };

  int add_blank_object(int picture) override;
  [[nodiscard]] Json stored(int object) const override;
  void store(int object, const Json& stored) override;
  void store_mask(int object, Size size, const Spans& mask) override;
  void store_category(int object, int category) override;
  void store_note(int object, const char* name, const Json& value) override;
  void store_class(int /*category*/, const std::string& /*name*/) override {}  // save() compares.

  [[nodiscard]] std::filesystem::path locate(const std::string& source) const;
  void find_pictures();
  void read_labels(int picture);
  void save_labels(int picture);

  std::string config_contents_;
  YoloConfig config_;
  std::vector<std::filesystem::path> folders_;
  YoloLines lines_;  ///< For each object.
  std::vector<Contents> contents_;
};

}  // namespace strokecut::app
