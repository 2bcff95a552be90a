#include "common/yolo_set.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "common/hash.hpp"
#include "common/notes.hpp"
#include "common/paths.hpp"
#include "common/text.hpp"
#include "strokecut/io/input.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

namespace fs = std::filesystem;

/// Those that Ultralytics takes. We cannot read them all, and then say so.
bool is_picture(const fs::path& file) {
  static const std::set<std::string> extensions = {".avif", ".bmp",  ".dng", ".heic", ".heif",
                                                   ".jp2",  ".jpeg", ".jpg", ".mpo",  ".png",
                                                   ".tif",  ".tiff", ".webp"};
  return extensions.contains(lower_case(file.extension().string()));
}

std::vector<fs::path> pictures_under(const fs::path& folder) {
  std::vector<fs::path> files;
  try {
    fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
    for (; entry != end(entry); ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (is_picture(entry->path())) {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot search the folder " + folder.string() + ": " + error.code().message());
  }
  return files;
}

/// Ultralytics takes a path without `./` from the current folder; people mean the list's.
std::vector<fs::path> pictures_listed_in(const fs::path& list) {
  constexpr std::size_t most_megabytes = 500;
  std::vector<fs::path> files;
  const std::string text = load_text(list, most_megabytes);
  for (const std::string_view line : split(text, "\r\n")) {
    const std::string name(trimmed(line));
    const fs::path beside = path_within(list.parent_path(), name);
    const fs::path here = name.starts_with("./") ? beside : path_within(".", name);
    if (is_picture(beside)) {
      files.push_back(
          fs::absolute(is_present(beside) || !is_present(here) ? beside : here).lexically_normal());
    }
  }
  return files;
}

struct Found {
  std::string splits;
  fs::path base;  ///< The picture's name leads from here, or from a folder above.
};

/// `folder` is the one that was searched, if any was.
void add_to_split(const std::string& name, const std::vector<fs::path>& files,
                  const fs::path& folder, std::map<std::string, Found>& found) {
  for (const fs::path& file : files) {
    const Found first{name, folder.empty() ? file.parent_path() : folder};
    std::string& splits = found.emplace(file.string(), first).first->second.splits;
    splits += splits == name || splits.ends_with("+" + name) ? "" : "+" + name;
  }
}

fs::path common_folder(const fs::path& a, const fs::path& b) {
  fs::path common;
  std::for_each(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first,
                [&](const fs::path& part) { common /= part; });
  return common;
}

}  // namespace

YoloSet::YoloSet(const fs::path& file) : DataSet(file) {
  constexpr std::size_t most_megabytes = 10;
  std::string text = load_text(file, most_megabytes);
  config_contents_ = hash_of_file(file);
  config_ = reading(file, [&] { return YoloConfig(std::move(text)); });
  classes_ = config_.names();
  reading(file, [&] { find_pictures(); });

  std::map<std::string, int> owners;
  contents_.resize(pictures_.size());
  for (int i = 0; i < count_of(pictures_); ++i) {
    Picture& picture = at(pictures_, i);
    const int owner = owners.emplace(labels_file_of(picture.file).string(), i).first->second;
    try {
      if (owner != i) {
        throw Error("it shares its labels with " + at(pictures_, owner).name + ": rename one");
      }
      read_labels(i);
    } catch (const Error& error) {
      picture.fault = error.what();
    }
  }
}

/// `path` is often that of another machine, and Roboflow writes `../train` for `train`.
fs::path YoloSet::locate(const std::string& source) const {
  const fs::path own = resolved(file_.parent_path());
  const std::string root = config_.root().empty() ? "." : config_.root();
  const fs::path from_here = config_.root().empty() ? own : path_within(".", root);
  for (const fs::path& folder : {path_within(own, root), from_here, own}) {
    for (const std::string& name :
         {source.starts_with("../") ? source.substr(3) : source, source}) {
      if (is_present(path_within(folder, name))) {
        return resolved(path_within(folder, name));
      }
    }
  }
  return {};
}

void YoloSet::find_pictures() {
  std::map<std::string, Found> found;
  for (const std::string name : split_names) {
    if (!config_.sources().contains(name)) {
      continue;
    }
    for (const std::string& source : config_.sources().at(name)) {
      const fs::path path = locate(source);
      if (std::error_code ignored; fs::is_directory(path, ignored)) {
        folders_.push_back(path);
        add_to_split(name, pictures_under(path), path, found);
      } else if (!path.empty()) {
        add_to_split(name, pictures_listed_in(path), {}, found);
      } else if (name == "train" || name == "val") {  // Ultralytics needs only these.
        throw Error("its " + name + " is " + in_quotes(source) + ", which is not there");
      }
    }
  }
  require(!found.empty(), "there are no pictures under its train, val or test");

  std::map<std::string, fs::path> bases;
  for (const auto& [file, place] : found) {
    fs::path& base = bases.emplace(place.splits, place.base).first->second;
    base = common_folder(base, place.base);
  }
  for (const auto& [file, place] : found) {
    const fs::path name = place.splits / fs::path(file).lexically_relative(bases[place.splits]);
    pictures_.push_back({file, name.generic_string(), place.splits});
  }
}

void YoloSet::read_labels(int picture) {
  const fs::path labels = labels_file_of(at(pictures_, picture).file);
  at(contents_, picture) = {hash_of_file(labels), hash_of_file(side_file_of(labels))};
  for (YoloLine& line : load_yolo_lines(labels)) {
    enter({.picture = picture,
           .category = line.class_among(count_of(classes_)),
           .has_mask = line.has_mask(),
           .checked = field(line.notes, note::checked) == true,
           .predicted_iou = predicted_iou_in(line.notes)});
    lines_.push_back(std::move(line));
  }
}

YoloLines YoloSet::lines(int picture) const {
  YoloLines lines;
  for (const int object : at(pictures_, picture).objects) {
    lines.push_back(at(lines_, object));
  }
  return lines;
}

std::string YoloSet::describe(int object) const {
  const int number = at(lines_, object).number;
  return number > 0 ? "line " + std::to_string(number) : "a new line";
}

Rect YoloSet::box(int object, Size size) const { return at(lines_, object).box(size); }

Spans YoloSet::mask(int object, Size size) const {
  return at(objects_, object).has_mask ? at(lines_, object).mask(size) : Spans();
}

Json YoloSet::prompt(int object) const { return field(at(lines_, object).notes, note::prompt); }

int YoloSet::add_blank_object(int picture) {
  lines_.emplace_back();
  return enter({.picture = picture});
}

Json YoloSet::stored(int object) const {
  const YoloLine& line = at(lines_, object);
  return Json::array({line.category, line.shape, line.notes});
}

void YoloSet::store(int object, const Json& stored) {
  YoloLine& line = at(lines_, object);
  line = {stored[0].get<std::string>(), stored[1].get<std::string>(), stored[2], line.number};
}

void YoloSet::store_mask(int object, Size size, const Spans& mask) {
  at(lines_, object).set_mask(mask, size);
}

void YoloSet::store_category(int object, int category) {
  at(lines_, object).category = std::to_string(category);
}

void YoloSet::store_note(int object, const char* name, const Json& value) {
  set_note(at(lines_, object).notes, name, value);
}

void YoloSet::save_labels(int picture) {
  const fs::path labels = labels_file_of(at(pictures_, picture).file);
  const fs::path side_file = side_file_of(labels);
  Contents& contents = at(contents_, picture);
  check_unchanged(labels, contents.labels);
  check_unchanged(side_file, contents.side_file);
  make_folder(labels.parent_path());
  OutputFile::check(labels);

  YoloLines written = lines(picture);
  if (std::any_of(written.begin(), written.end(),
                  [](const YoloLine& line) { return split(line.shape, " \t").size() > 5; })) {
    turn_boxes_to_polygons(written);
  }
  save_side_file(side_file, written);
  contents.side_file = hash_of_file(side_file);
  save_yolo_labels(labels, written);
  contents.labels = hash_of_file(labels);
}

void YoloSet::save() {
  if (classes_ != config_.names()) {
    check_unchanged(file_, config_contents_);
    YoloConfig config = config_;
    config.set_names(classes_);
    save_text(file_, config.text());
    config_ = std::move(config);
    config_contents_ = hash_of_file(file_);
  }
  std::set<int> pictures;
  for (const int object : changed_) {
    pictures.insert(at(objects_, object).picture);
  }
  std::exception_ptr failure;  // One file that cannot be written holds up no other.
  for (const int picture : pictures) {
    try {
      save_labels(picture);
      std::erase_if(changed_, [&](int object) { return at(objects_, object).picture == picture; });
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace strokecut::app
