#include "common/data_set.hpp"

#include <algorithm>
#include <utility>

#include "common/coco_set.hpp"
#include "common/notes.hpp"
#include "common/paths.hpp"
#include "common/yolo_set.hpp"
#include "strokecut/io/load_image.hpp"

namespace strokecut::app {

void DataSet::Picture::check(Size size) const {
  require(fault.empty(), fault.c_str());
  const auto differs = [](int stated, int actual) { return stated != 0 && stated != actual; };
  if (differs(stated_size.width, size.width) || differs(stated_size.height, size.height)) {
    throw Error("the COCO file gives its size as " + to_string(stated_size) +
                " but the upright image is " + to_string(size));
  }
}

bool DataSet::is_yolo(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

std::unique_ptr<DataSet> DataSet::open(const std::filesystem::path& file,
                                       const std::filesystem::path& images) {
  if (is_yolo(file)) {
    return std::make_unique<YoloSet>(file);
  }
  return std::make_unique<CocoSet>(file, images.empty() ? file.parent_path() : images);
}

std::unique_ptr<DataSet> DataSet::for_photos(const std::filesystem::path& file,
                                             const std::filesystem::path& images,
                                             const std::vector<std::filesystem::path>& photos) {
  auto set = is_present(file) ? std::make_unique<CocoSet>(file, images)
                              : std::make_unique<CocoSet>(MaskForm::polygons, file, images);
  std::set<std::filesystem::path> known;
  for (const Picture& picture : set->pictures()) {
    known.insert(std::filesystem::path(picture.name).lexically_normal());
  }
  for (const std::filesystem::path& photo : photos) {
    const std::string name = path_from(images, resolved(photo.parent_path()) / photo.filename());
    if (known.insert(name).second) {
      Size size;
      try {
        size = load_image_size(photo);
      } catch (const Error&) {  // Opening the picture will give the cause.
      }
      set->add_picture(name, size);
    }
  }
  return set;
}

Neighbours DataSet::neighbours(int picture, Size size) const {
  std::vector<Rect> boxes;
  for (const int object : at(pictures_, picture).objects) {
    try {
      boxes.push_back(intersection(box(object, size), Rect::of(size)));
    } catch (const Error&) {  // Reading the object gives the cause.
    }
  }
  return Neighbours(boxes);
}

int DataSet::enter(const Entry& entry) {
  at(pictures_, entry.picture).objects.push_back(count_of(objects_));
  objects_.push_back(entry);
  return count_of(objects_) - 1;
}

DataSet::Entry& DataSet::to_change(int object) {
  require(object >= 0 && object < count_of(objects_) && !at(objects_, object).removed,
          "there is no such object");
  changed_.insert(object);
  return at(objects_, object);
}

void DataSet::check_category(int category) const {
  require(category >= 0 && category < count_of(classes_), "there is no such class");
}

int DataSet::add_object(int picture, int category, Size size, const Spans& mask,
                        std::optional<float> predicted_iou) {
  require(picture >= 0 && picture < count_of(pictures_), "there is no such picture");
  at(pictures_, picture).check(size);
  check_category(category);
  require(!mask.empty(), "an object's mask needs a pixel");
  const int object = add_blank_object(picture);
  set_category(object, category);
  set_mask(object, size, mask, predicted_iou);
  return object;
}

void DataSet::set_mask(int object, Size size, const Spans& mask,
                       std::optional<float> predicted_iou) {
  require(!mask.empty(), "an object's mask needs a pixel");
  Entry& entry = to_change(object);
  store_mask(object, size, mask);
  store_note(object, note::predicted_iou,
             predicted_iou ? Json(in_thousandths(*predicted_iou)) : Json());
  entry.has_mask = true;
  entry.predicted_iou = predicted_iou;
}

void DataSet::set_category(int object, int category) {
  check_category(category);
  Entry& entry = to_change(object);
  store_category(object, category);
  entry.category = category;
}

void DataSet::set_checked(int object, bool checked) {
  Entry& entry = to_change(object);
  store_note(object, note::checked, checked ? Json(true) : Json());
  entry.checked = checked;
}

void DataSet::set_prompt(int object, const Json& prompt) {
  to_change(object);
  store_note(object, note::prompt, prompt);
}

void DataSet::remove_object(int object) {
  Entry& entry = to_change(object);
  entry.removed = true;
  std::erase(at(pictures_, entry.picture).objects, object);
}

void DataSet::restore_object(int object) {
  if (std::exchange(at(objects_, object).removed, false)) {
    std::vector<int>& listed = at(pictures_, to_change(object).picture).objects;
    listed.insert(std::lower_bound(listed.begin(), listed.end(), object), object);
  }
}

void DataSet::put_back(int object, const Snapshot& earlier) {
  Entry& entry = to_change(object);
  store(object, earlier.stored);
  entry = earlier.entry;
}

std::optional<int> DataSet::find_class(const std::string& name) const {
  const auto first = std::find(classes_.begin(), classes_.end(), name);
  if (std::count(first, classes_.end(), name) > 1) {
    for (const Entry& entry : objects_) {
      if (entry.category >= 0 && at(classes_, entry.category) == name) {
        return entry.category;
      }
    }
  }
  return first != classes_.end() ? std::optional(static_cast<int>(first - classes_.begin()))
                                 : std::nullopt;
}

int DataSet::add_class(const std::string& name) {
  require(!name.empty(), "a class needs a name");
  if (const std::optional<int> known = find_class(name)) {
    return *known;
  }
  store_class(count_of(classes_), name);
  classes_.push_back(name);
  return count_of(classes_) - 1;
}

void DataSet::rename_class(int category, const std::string& name) {
  check_category(category);
  require(!name.empty(), "a class needs a name");
  if (at(classes_, category) == name) {
    return;
  }
  if (find_class(name)) {
    throw Error("there is a class " + in_quotes(name) + " already");
  }
  store_class(category, name);
  at(classes_, category) = name;
}

void DataSet::check_is_another(const std::filesystem::path& file) const {
  if (!file_.empty() && resolved(file) == resolved(file_)) {
    throw Error("cannot export to " + file.string() + ": it is the set's own file");
  }
}

}  // namespace strokecut::app
