#pragma once

// One picture's labels in YOLO's text, and the side file that holds what that has no room for.

#include <filesystem>
#include <string>
#include <vector>

#include "common/json.hpp"
#include "strokecut/core/spans.hpp"

namespace strokecut::app {

/// A class's number, and a box's centre and size or a polygon's corners, in shares of the picture.
/// Both stay text, so that a line which is not changed is written as it was read.
struct YoloLine {  // NOLINT(bugprone-exception-escape): an empty Json throws nothing
  std::string category;
  std::string shape;
  Json notes = {};  ///< The fields of common/notes.hpp.
  int number = 0;   ///< Of the line in the file that it was read from.

  /// -1 unless it is a whole number below `classes`.
  [[nodiscard]] int class_among(int classes) const;
  /// Whether it is a polygon, and not merely the corners of a box.
  [[nodiscard]] bool has_mask() const;
  /// These throw the cause if the shape is neither a box nor a polygon.
  [[nodiscard]] Rect box(Size size) const;
  [[nodiscard]] Spans mask(Size size) const;

  void set_box(Rect box, Size size);
  void set_mask(const Spans& mask, Size size);
};

using YoloLines = std::vector<YoloLine>;

/// As Ultralytics finds it: the last folder `images` becomes `labels`, and the extension `.txt`.
std::filesystem::path labels_file_of(const std::filesystem::path& image);
/// `cat.strokecut.json` for `cat.txt`.
std::filesystem::path side_file_of(std::filesystem::path labels);

/// With the notes from the side file. There are none if the file is missing.
YoloLines load_yolo_lines(const std::filesystem::path& labels);

/// Writes each box as a polygon of four corners. Ultralytics refuses a file that has both kinds.
void turn_boxes_to_polygons(YoloLines& lines);

void save_yolo_labels(const std::filesystem::path& file, const YoloLines& lines);
/// Notes are stored under the hash of their line, so they lapse if another program changes it.
void save_side_file(const std::filesystem::path& file, const YoloLines& lines);

}  // namespace strokecut::app
