#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "common/seeds_json.hpp"
#include "editor/collection.hpp"
#include "strokecut/io/load_image.hpp"

namespace strokecut::editor {
namespace {

namespace fs = std::filesystem;

/// A checked mask may be a rectangle, which the set does not count as one.
bool is_only_a_box(const app::DataSet::Entry& entry) { return !entry.has_mask && !entry.checked; }

/// A loaded picture's objects as the set has them, so that only what changes is written.
class Ledger {
 public:
  Ledger(app::DataSet& set, int picture, Size size) : set_(set), picture_(picture), size_(size) {}

  /// An object's id is its index in the set, plus one. Bad ones are named, and left as they are.
  SavedWork read() {
    SavedWork work;
    int bad = 0;
    for (const int index : at(set_.pictures(), picture_).objects) {
      try {
        const app::SavedObject& object = work.objects.emplace_back(read(index));
        lines_[object.id] = {index, object.class_name, object.mask};
      } catch (const Error& error) {
        if (++bad == 1) {
          work.fault = set_.describe(index) + ": " + error.what();
        }
      }
    }
    work.fault += bad > 1 ? "; and " + std::to_string(bad - 1) + " more" : "";
    const Neighbours neighbours = set_.neighbours(picture_, size_);
    for (app::SavedObject& object : work.objects) {
      object.recipe.seeds.set_neighbours(neighbours);
    }
    return work;
  }

  void write(const std::vector<app::SavedObject>& objects) {
    std::set<int> ids;
    for (const app::SavedObject& object : objects) {
      ids.insert(object.id);
      write(object);
    }
    for (const auto& [id, line] : lines_) {
      if (!ids.contains(id) && !at(set_.objects(), line.index).removed) {
        set_.remove_object(line.index);
      }
    }
    set_.save();
  }

 private:
  struct Line {
    int index = 0;
    std::string class_name;
    app::SharedSpans mask;
    /// What it was before it got its first mask, for when that is undone.
    std::optional<app::DataSet::Snapshot> as_box = {};
  };

  [[nodiscard]] std::string class_of(const app::DataSet::Entry& entry) const {
    return entry.category < 0 ? "no class" : at(set_.classes(), entry.category);
  }

  [[nodiscard]] app::SavedObject read(int index) const {
    const app::DataSet::Entry& entry = at(set_.objects(), index);
    app::SavedObject object{.recipe = {Seeds(size_)},
                            .id = index + 1,
                            .class_name = class_of(entry),
                            .checked = entry.checked,
                            .predicted_iou = entry.predicted_iou};
    if (!entry.has_mask) {
      object.recipe.seeds.set_tight_box(set_.box(index, size_));
    }
    if (is_only_a_box(entry)) {
      return object;
    }
    object.mask = std::make_shared<const Spans>(
        entry.has_mask ? set_.mask(index, size_) : object.recipe.seeds.region()->spans());
    const app::Json prompt = set_.prompt(index);
    object.recipe = prompt.is_null() ? app::Recipe{Seeds(size_), {}, object.mask}
                                     : app::recipe_from_json(prompt, size_);
    return object;
  }

  /// An object without pixels keeps the shape that it had.
  void write(const app::SavedObject& object) {
    const bool has_pixels = object.mask && !object.mask->empty();
    const bool is_new = !lines_.contains(object.id);
    if (is_new && !has_pixels) {
      return;
    }
    Line& line = lines_[object.id];
    if (is_new) {
      line = {set_.add_object(picture_, set_.add_class(object.class_name), size_, *object.mask,
                              object.predicted_iou),
              object.class_name, object.mask};
      write_prompt(line.index, object.recipe);
    }
    set_.restore_object(line.index);
    if (!object.mask && line.mask && line.as_box) {
      set_.put_back(line.index, *line.as_box);
      line = {line.index, class_of(line.as_box->entry), nullptr};
    }
    if (has_pixels && !line.mask) {
      line.as_box = set_.snapshot(line.index);
    }
    if (has_pixels && line.mask != object.mask) {
      if (!line.mask || *line.mask != *object.mask) {
        set_.set_mask(line.index, size_, *object.mask, object.predicted_iou);
      }
      line.mask = object.mask;
      write_prompt(line.index, object.recipe);
    }
    if (std::exchange(line.class_name, object.class_name) != object.class_name) {
      set_.set_category(line.index, set_.add_class(object.class_name));
    }
    if (const bool checked = object.checked && has_pixels;
        at(set_.objects(), line.index).checked != checked) {
      set_.set_checked(line.index, checked);
    }
  }

  /// Only marks that make the mask by themselves are worth their room in another's file.
  void write_prompt(int index, const app::Recipe& recipe) {
    const bool is_kept = !recipe.given && !recipe.seeds.marks().empty();
    set_.set_prompt(index,
                    is_kept ? app::recipe_to_json({recipe.seeds, recipe.method}) : app::Json());
  }

  app::DataSet& set_;
  int picture_;
  Size size_;
  std::map<int, Line> lines_;  ///< By id.
};

/// Exports go beside the set's file: among its pictures, they would be taken for more of them.
std::vector<Files> files_of(const app::DataSet& set) {
  std::vector<Files> files;
  files.reserve(set.pictures().size());
  const fs::path home = set.file().parent_path();
  for (const app::DataSet::Picture& picture : set.pictures()) {
    files.push_back({picture.file, home / (picture.file.filename().string() + ".mask.png")});
  }
  return files;
}

class DataSetCollection : public Collection {
 public:
  explicit DataSetCollection(std::shared_ptr<app::DataSet> set)
      : Collection(Kind::data_set, files_of(*set), set->file().parent_path()),
        set_(std::move(set)) {}

  /// A box is less certain than any mask, and a mask that nobody doubted more so.
  [[nodiscard]] Overview overview() const override {
    std::vector<Review::Entry> entries;
    for (int picture = 0; picture < size(); ++picture) {
      for (const int index : at(set_->pictures(), picture).objects) {
        const app::DataSet::Entry& entry = at(set_->objects(), index);
        entries.push_back({picture, index + 1, entry.checked,
                           is_only_a_box(entry) ? -1 : entry.predicted_iou.value_or(1)});
      }
    }
    return {set_->classes(), Review(std::move(entries))};
  }

  Page load(int picture) override {
    const app::DataSet::Picture& listed = at(set_->pictures(), picture);
    require(listed.fault.empty(), listed.fault.c_str());
    const Image image = load_image(listed.file);
    listed.check(image.size());
    const auto ledger = std::make_shared<Ledger>(*set_, picture, image.size());
    return {image, ledger->read(), [ledger](const auto& objects) { ledger->write(objects); },
            count_of(set_->objects()) + 1};
  }

  void rename_class(const std::string& from, const std::string& to) override {
    if (const std::optional<int> category = set_->find_class(from)) {
      set_->rename_class(*category, to);
      set_->save();
    }
  }

  void write_back() override { set_->write_back(); }

 private:
  std::shared_ptr<const app::DataSet> as_data_set(std::vector<std::string>& /*left_out*/) override {
    return set_;
  }

  std::shared_ptr<app::DataSet> set_;
};

}  // namespace

std::shared_ptr<Collection> open_data_set(const Source& source) {
  std::shared_ptr<app::DataSet> set = app::DataSet::open(source.path, source.images);
  if (set->pictures().empty()) {
    throw Error(source.path.string() + " has no pictures");
  }
  return std::make_shared<DataSetCollection>(std::move(set));
}

}  // namespace strokecut::editor
