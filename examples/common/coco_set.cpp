#include "common/coco_set.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "common/coco.hpp"
#include "common/hash.hpp"
#include "common/notes.hpp"
#include "common/paths.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

/// Makes `last` at least `id`, so that a new id is no old one.
void pass(std::int64_t& last, const Json& id) {
  constexpr double largest = 9e18;
  if (id.is_number() && id > last && id < largest) {
    last = id.get<std::int64_t>();
  }
}

/// Without the picture and the category.
DataSet::Entry entry_of(const Json& annotation) {
  return {.has_mask = segmentation_of(annotation) == Segmentation::mask,
          .checked = field(annotation, note::checked) == true,
          .predicted_iou = predicted_iou_in(annotation),
          .is_crowd = is_crowd(annotation)};
}

std::string tight_text(const Json& value) {
  std::string text = to_text(value);
  text.shrink_to_fit();
  return text;
}

}  // namespace

CocoSet::CocoSet(const std::filesystem::path& file, std::filesystem::path images)
    : DataSet(file), folder_(std::move(images)), journal_(file) {
  read();
}

CocoSet::CocoSet(MaskForm form, const std::filesystem::path& file, std::filesystem::path images)
    : DataSet(file),
      folder_(std::move(images)),
      form_(form),
      rest_{{"info", {{"description", "Made with strokecut"}}},
            {"images", Json::array()},
            {"annotations", Json::array()},
            {"categories", Json::array()}},
      journal_(file) {}

void CocoSet::read() {
  stamp_ = stamp();
  contents_ = stamp_.first <= max_coco_megabytes * 1'000'000ULL ? hash_of_file(file_) : "";
  // The journal has annotations by their places in the list, and null for a removed one.
  Json newer = Json::object();
  Json categories;
  for (const Json& change : contents_.empty() ? std::vector<Json>() : journal_.read(contents_)) {
    for (const auto& item : field(change, "annotations").items()) {
      newer[item.key()] = item.value();
    }
    categories = change.contains("categories") ? change["categories"] : categories;
  }

  std::vector<Json> image_ids;
  std::vector<Json> category_ids;
  const auto take_annotation = [&](Json annotation) {
    pass(last_annotation_id_, field(annotation, "id"));
    const auto change = newer.find(std::to_string(annotations_.size()));
    if (change != newer.end()) {
      annotation = *change;
    }
    pass(last_annotation_id_, field(annotation, "id"));
    image_ids.push_back(field(annotation, "image_id"));
    category_ids.push_back(field(annotation, "category_id"));
    annotations_.push_back(tight_text(annotation));
    objects_.push_back(entry_of(annotation));
    objects_.back().removed = change != newer.end() && change->is_null();
  };
  rest_ = load_json_in_pieces(file_, max_coco_megabytes,
                              {{"annotations", take_annotation},
                               {"images", [&](const Json& image) { enter_picture(image); }}});
  const auto was_cut = [&](const char* name) { return field(rest_, name) == Json::array(); };
  if (!was_cut("images") || !was_cut("annotations")) {
    throw Error(file_.string() + " is not a COCO file: it needs images and annotations");
  }
  while (newer.contains(std::to_string(annotations_.size()))) {
    take_annotation({});
  }
  if (categories.is_array()) {
    rest_["categories"] = std::move(categories);
  }
  link(image_ids, category_ids);
}

int CocoSet::enter_picture(const Json& image) {
  const Json& name = field(image, "file_name");
  Picture picture{{}, name.is_string() ? name.get<std::string>() : ""};
  picture.file = path_within(folder_, picture.name);
  picture.stated_size = stated_size(image);
  picture.fault = picture.name.empty() ? "it has no file_name" : "";
  pictures_.push_back(std::move(picture));
  images_.push_back(tight_text(image));
  image_ids_.push_back(field(image, "id"));
  pass(last_image_id_, image_ids_.back());
  return count_of(pictures_) - 1;
}

void CocoSet::link(const std::vector<Json>& image_ids, const std::vector<Json>& category_ids) {
  std::map<Json, int> picture_of;
  for (int i = 0; i < count_of(pictures_); ++i) {
    if (const auto [first, is_new] = picture_of.emplace(image_id(i), i); !is_new) {
      at(pictures_, first->second).fault = at(pictures_, i).fault = "several images have this id";
    }
  }
  std::map<Json, int> category_of;
  if (field(rest_, "categories").is_array()) {
    for (const Json& category : rest_["categories"]) {
      const Json& name = field(category, "name");
      category_of.emplace(field(category, "id"), count_of(classes_));
      classes_.push_back(name.is_string() ? name.get<std::string>()
                                          : to_text(field(category, "id")));
      pass(last_category_id_, field(category, "id"));
    }
  }
  for (int object = 0; object < count_of(objects_); ++object) {
    Entry& entry = at(objects_, object);
    if (entry.removed) {
      continue;
    }
    const auto [place, is_new] = picture_of.emplace(at(image_ids, object), count_of(pictures_));
    if (is_new) {
      enter_picture({{"id", place->first}});
      images_.back().clear();
      pictures_.back().fault = "annotations name it, but it is not among the images";
    }
    entry.picture = place->second;
    at(pictures_, entry.picture).objects.push_back(object);
    const auto category = category_of.find(at(category_ids, object));
    entry.category = category != category_of.end() ? category->second : -1;
    pass(last_category_id_, at(category_ids, object));
  }
}

Json CocoSet::image(int picture) const {
  return at(images_, picture).empty() ? Json() : parse_json(at(images_, picture));
}

Json CocoSet::annotation(int object) const { return parse_json(at(annotations_, object)); }

std::string CocoSet::describe(int object) const {
  return "annotation " + to_text(field(annotation(object), "id"));
}

Rect CocoSet::box(int object, Size /*size*/) const { return box_of(annotation(object)); }

Spans CocoSet::mask(int object, Size size) const {
  return at(objects_, object).has_mask ? mask_of(annotation(object), size) : Spans();
}

Json CocoSet::prompt(int object) const { return field(annotation(object), note::prompt); }

int CocoSet::add_picture(const std::string& name, Size size) {
  images_changed_ = true;
  return enter_picture({{"id", last_image_id_ + 1},
                        {"file_name", name},
                        {"width", size.width},
                        {"height", size.height}});
}

int CocoSet::add_annotation(int picture, int category, Json fields) {
  fields.update({{"id", ++last_annotation_id_}, {"image_id", image_id(picture)}});
  fields.emplace("iscrowd", 0);
  annotations_.push_back(tight_text(fields));
  Entry entry = entry_of(fields);
  entry.picture = picture;
  const int object = enter(entry);
  if (category >= 0) {
    set_category(object, category);
  }
  return object;
}

void CocoSet::state_size(int picture, Size size) {
  if (Picture& known = at(pictures_, picture); known.stated_size != size) {
    Json entry = image(picture);
    entry.update({{"width", size.width}, {"height", size.height}});
    at(images_, picture) = tight_text(entry);
    known.stated_size = size;
    images_changed_ = true;
  }
}

int CocoSet::add_blank_object(int picture) { return add_annotation(picture, -1, Json::object()); }

Json CocoSet::editable(int object) const {
  Json fields = annotation(object);
  require(fields.is_object(), "the annotation is no JSON object");
  return fields;
}

void CocoSet::store(int object, const Json& annotation) {
  at(annotations_, object) = tight_text(annotation);
}

void CocoSet::amend(int object, const Json& fields) {
  Json amended = editable(object);
  amended.update(fields);
  store(object, amended);
}

void CocoSet::store_mask(int object, Size size, const Spans& mask) {
  const Entry& entry = at(objects_, object);
  at(pictures_, entry.picture).check(size);
  state_size(entry.picture, size);
  const bool has_runs =
      entry.is_crowd ||
      (entry.has_mask && field(annotation(object), "segmentation").contains("counts"));
  Json fields = coco_mask(mask, size, has_runs ? MaskForm::run_lengths : form_);
  const Rect box = bounds_of(mask);
  fields["bbox"] = {box.x, box.y, box.width, box.height};
  amend(object, fields);
}

void CocoSet::store_category(int object, int category) {
  amend(object, {{"category_id", field(at(rest_["categories"], category), "id")}});
}

void CocoSet::store_note(int object, const char* name, const Json& value) {
  Json fields = editable(object);
  set_note(fields, name, value);
  store(object, fields);
}

void CocoSet::store_class(int category, const std::string& name) {
  Json& categories = rest_["categories"];
  require(categories.is_array() || categories.is_null(), "the file's categories are no list");
  if (category == count_of(classes_)) {
    categories.push_back({{"id", ++last_category_id_}, {"name", name}});
  } else {
    require(at(categories, category).is_object(), "the category is no JSON object");
    at(categories, category)["name"] = name;
  }
  classes_changed_ = true;
}

void CocoSet::for_each_block(const BlockVisitor& visit) const {
  constexpr std::size_t block_size = 1 << 18;
  std::string block;
  const auto add_list = [&](const std::vector<std::string>& entries, const auto& is_there) {
    const char* separator = "";
    block += "[";
    for (int i = 0; i < count_of(entries); ++i) {
      if (is_there(i)) {
        block.append(std::exchange(separator, ",")).append(at(entries, i));
      }
      if (block.size() > block_size) {
        visit(block);
        block.clear();
      }
    }
    block += "]";
  };
  const char* opening = "{";
  for (const auto& item : rest_.items()) {
    block += std::exchange(opening, ",") + to_text(item.key()) + ":";
    if (item.key() == "images") {
      add_list(images_, [&](int i) { return !at(images_, i).empty(); });
    } else if (item.key() == "annotations") {
      add_list(annotations_, [&](int i) { return !at(objects_, i).removed; });
    } else {
      block += to_text(item.value());
    }
  }
  visit(block + "}\n");
}

void CocoSet::write(const std::filesystem::path& file) const {
  OutputFile output(file);
  for_each_block([&](std::string_view block) { output.write(block); });
  output.commit();
}

std::string CocoSet::hash() const {
  Hasher hasher;
  for_each_block([&](std::string_view block) { hasher.add(block); });
  return hasher.text();
}

std::vector<std::string> CocoSet::export_coco(const std::filesystem::path& file) const {
  check_is_another(file);
  write(file);
  return {};
}

CocoSet::Stamp CocoSet::stamp() const {
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(file_, absent);
  return absent ? Stamp() : Stamp(size, std::filesystem::last_write_time(file_, absent));
}

void CocoSet::save() {
  constexpr std::uintmax_t quickly_written = 1'000'000;
  // The journal has no place for an annotation that the file has lost.
  const bool restores = std::any_of(dropped_.begin(), dropped_.end(),
                                    [&](int object) { return !at(objects_, object).removed; });
  if (stamp_.first < quickly_written || images_changed_ || restores) {
    return write_back();
  }
  if (changed_.empty() && !classes_changed_) {
    return;
  }
  if (const Stamp now = stamp(); now != stamp_) {
    check_unchanged(file_, contents_);
    stamp_ = now;
  }
  OutputFile::check(file_);
  Json change = Json::object();
  for (const int object : changed_) {
    const auto gone = std::lower_bound(dropped_.begin(), dropped_.end(), object) - dropped_.begin();
    change["annotations"][std::to_string(object - gone)] =
        at(objects_, object).removed ? Json() : annotation(object);
  }
  if (classes_changed_) {
    change["categories"] = rest_["categories"];
  }
  journal_.append(contents_, change);
  changed_.clear();
  classes_changed_ = false;
}

void CocoSet::write_back() {
  if (changed_.empty() && !classes_changed_ && !journal_.is_begun()) {
    return;
  }
  OutputFile output(file_);
  for_each_block([&](std::string_view block) { output.write(block); });
  std::string contents = hash();
  check_unchanged(file_, contents_);
  journal_.announce(contents);
  output.commit();
  journal_.remove();

  contents_ = std::move(contents);
  stamp_ = stamp();
  changed_.clear();
  classes_changed_ = images_changed_ = false;
  dropped_.clear();
  for (int object = 0; object < count_of(objects_); ++object) {
    if (at(objects_, object).removed) {
      dropped_.push_back(object);
    }
  }
}

}  // namespace strokecut::app
