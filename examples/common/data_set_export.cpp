// A data set in the other format.

#include <functional>

#include "common/coco.hpp"
#include "common/coco_set.hpp"
#include "common/data_set.hpp"
#include "common/notes.hpp"
#include "common/paths.hpp"
#include "common/yolo_config.hpp"
#include "common/yolo_labels.hpp"
#include "strokecut/io/load_image.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

namespace fs = std::filesystem;

/// An object with all that either format holds.
struct Whole {
  int category;
  Rect box;
  Spans mask;
  Json notes;
};

Whole whole_object(const DataSet& set, int object, Size size) {
  const DataSet::Entry& entry = at(set.objects(), object);
  require(entry.category >= 0, "it has none of the set's classes");
  require(!entry.is_crowd, "YOLO has no crowds");
  Whole whole{entry.category, {}, set.mask(object, size), Json::object()};
  whole.box = whole.mask.empty() ? set.box(object, size) : bounds_of(whole.mask);
  set_note(whole.notes, note::prompt, set.prompt(object));
  set_note(whole.notes, note::checked, entry.checked ? Json(true) : Json());
  if (entry.predicted_iou) {
    whole.notes[note::predicted_iou] = in_thousandths(*entry.predicted_iou);
  }
  return whole;
}

using PictureVisitor =
    std::function<void(const DataSet::Picture&, Size, const std::vector<Whole>&)>;

/// Returns a line for each picture and object that cannot be read.
std::vector<std::string> for_each_picture(const DataSet& set, const PictureVisitor& visit) {
  std::vector<std::string> faults;
  for (const DataSet::Picture& picture : set.pictures()) {
    Size size;
    try {
      require(picture.fault.empty(), picture.fault.c_str());
      size = load_image_size(picture.file);
      picture.check(size);
    } catch (const Error& error) {
      faults.push_back(picture.name + ": " + error.what());
      continue;
    }
    std::vector<Whole> objects;
    for (const int object : picture.objects) {
      try {
        objects.push_back(whole_object(set, object, size));
      } catch (const Error& error) {
        faults.push_back(picture.name + ", " + set.describe(object) + ": " + error.what());
      }
    }
    visit(picture, size, objects);
  }
  return faults;
}

void save_with_labels(const fs::path& copy, const fs::path& image, const YoloLines& lines) {
  const fs::path labels = labels_file_of(copy);
  make_folder(copy.parent_path());
  make_folder(labels.parent_path());
  if (resolved(copy) != resolved(image)) {
    save_copy(copy, image);
  }
  if (!lines.empty()) {
    save_side_file(side_file_of(labels), lines);
  }
  save_yolo_labels(labels, lines);
}

}  // namespace

std::vector<std::string> DataSet::export_coco(const fs::path& file) const {
  check_is_another(file);
  CocoSet target(MaskForm::polygons);
  std::vector<int> categories;
  for (const std::string& name : classes_) {
    categories.push_back(target.add_class(name.empty() ? "unnamed" : name));
  }
  std::vector<std::string> faults = for_each_picture(
      *this, [&](const Picture& picture, Size size, const std::vector<Whole>& objects) {
        const int index = target.add_picture(path_from(file_.parent_path(), picture.file), size);
        for (const auto& [category, box, mask, notes] : objects) {
          Json fields = coco_mask(mask, size, MaskForm::polygons);
          fields.update(notes);
          fields["bbox"] = {box.x, box.y, box.width, box.height};
          fields["area"] = mask.empty() ? box.size().area() : area_of(mask);
          target.add_annotation(index, at(categories, category), std::move(fields));
        }
      });
  target.write(file);
  return faults;
}

std::vector<std::string> DataSet::export_yolo(const fs::path& folder) const {
  check_is_another(folder / "data.yaml");
  if (is_present(folder / "data.yaml") || is_present(folder / "labels")) {
    throw Error(folder.string() + " holds a set already: choose another folder, or delete it");
  }
  make_folder(folder);
  std::set<std::string> splits;
  DistinctNames distinct;
  std::vector<std::string> faults = for_each_picture(
      *this, [&](const Picture& picture, Size size, const std::vector<Whole>& objects) {
        YoloLines lines;
        for (const auto& [category, box, mask, notes] : objects) {
          YoloLine& line = lines.emplace_back(YoloLine{std::to_string(category), {}, notes});
          mask.empty() ? line.set_box(box, size) : line.set_mask(mask, size);
        }
        const bool has_split = !picture.split.empty();
        splits.insert(has_split ? picture.split : "train");
        const fs::path name = distinct((has_split ? "" : "train/") + picture.name);
        save_with_labels(folder / "images" / name, picture.file, lines);
      });
  YoloConfig config;
  config.set_splits(splits);
  config.set_names(classes_);
  const bool lacks_val = !config.sources().contains("val");
  save_text(folder / "data.yaml", (lacks_val ? "val: images/train\n" : "") + config.text());
  return faults;
}

}  // namespace strokecut::app
