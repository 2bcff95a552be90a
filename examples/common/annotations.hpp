#pragma once

// One picture's objects, and the files that show them all.

#include <filesystem>
#include <string>
#include <vector>

#include "common/data_set.hpp"
#include "common/notes.hpp"
#include "strokecut/result.hpp"

namespace strokecut::app {

/// The class of an object that was given none.
inline constexpr const char* default_class = "object";

struct Annotation {
  int id = 0;  ///< Its label, or its row in a list.
  std::string class_name;
  Spans mask;
  float predicted_iou = 1;
};

/// One for each label but the background, by rising id. The class of `foreground` is
/// `object_class`, and that of any other label is its number.
std::vector<Annotation> annotations_of(const Result& result, const std::string& object_class);

/// Labels under which overlay() shows each mask in a colour of its own, the smaller ones on top.
LabelMap in_colours(const std::vector<Spans>& masks, Size size);

/// A COCO file for one image, without the annotations that have no pixel.
void save_coco(const std::filesystem::path& file, const std::vector<Annotation>& annotations,
               const std::string& file_name, Size size, MaskForm form);

/// A LabelMe file with a polygon for each piece. An annotation's pieces have its id as `group_id`.
void save_labelme(const std::filesystem::path& file, const std::vector<Annotation>& annotations,
                  const std::filesystem::path& image, Size size);

}  // namespace strokecut::app
