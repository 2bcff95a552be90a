#include <algorithm>
#include <utility>

#include "common/seeds_json.hpp"
#include "editor/collection.hpp"
#include "strokecut/io/load_image.hpp"

namespace strokecut::editor {
namespace {

namespace fs = std::filesystem;

class PhotoCollection : public Collection {
 public:
  PhotoCollection(Kind kind, std::vector<Files> pictures, fs::path home)
      : Collection(kind, std::move(pictures), std::move(home)) {}

  /// Work goes on at the photo that was saved last.
  [[nodiscard]] Overview overview() const override {
    Overview all;
    std::vector<Review::Entry> entries;
    auto latest = fs::file_time_type::min();
    for (int picture = 0; picture < size(); ++picture) {
      for (const auto& [path, date] : dates_of({files(picture).seeds()})) {
        all.first_picture = date > latest ? picture : all.first_picture;
        latest = std::max(latest, date);
        for (const app::SavedObject& object : solved_objects_in(path)) {
          entries.push_back({picture, object.id, object.checked, object.predicted_iou.value_or(1)});
          if (std::count(all.classes.begin(), all.classes.end(), object.class_name) == 0) {
            all.classes.push_back(object.class_name);
          }
        }
      }
    }
    all.review = Review(std::move(entries));
    return all;
  }

  Page load(int picture) override {
    files(picture).protect_image_from(files(picture).mask);
    const Image image = load_image(files(picture).image);
    return {image, load_work(files(picture), image.size(), &image),
            [this, picture, size = image.size()](const auto& objects) {
              save_work(files(picture), size, objects);
            }};
  }

  void rename_class(const std::string& from, const std::string& to) override {
    const auto has_it = [&](const app::SavedObject& object) { return object.class_name == from; };
    for (int picture = 0; picture < size(); ++picture) {
      const auto listed = solved_objects_in(files(picture).seeds());
      if (std::none_of(listed.begin(), listed.end(), has_it)) {
        continue;
      }
      const Size size = load_image_size(files(picture).image);
      SavedWork work = load_work(files(picture), size, nullptr);
      if (!work.fault.empty()) {
        throw Error("the class was not renamed from " + files(picture).image.filename().string() +
                    " on: " + work.fault);
      }
      for (app::SavedObject& object : work.objects) {
        object.class_name = has_it(object) ? to : object.class_name;
      }
      save_work(files(picture), size, work.objects);
    }
  }

  void write_back() override {}

 private:
  /// A bad file is reported when its photo is loaded, and one of version 1 is only then understood.
  static std::vector<app::SavedObject> solved_objects_in(const fs::path& seeds) try {
    std::vector<app::SavedObject> objects = app::load_seeds(seeds, std::nullopt).objects;
    std::erase_if(objects, [](const app::SavedObject& object) { return !object.mask; });
    return objects;
  } catch (const Error&) {
    return {};
  }

  /// A photo that was never saved is left out, since a trainer would learn that it shows nothing.
  std::shared_ptr<const app::DataSet> as_data_set(std::vector<std::string>& left_out) override {
    std::vector<fs::path> photos;
    std::vector<std::pair<Size, SavedWork>> works;
    for (int picture = 0; picture < size(); ++picture) {
      const Files& own = files(picture);
      try {
        require(!dates_of({own.seeds(), own.mask}).empty(), "nothing is saved for it");
        const Size size = load_image_size(own.image);
        SavedWork work = load_work(own, size, nullptr);
        require(work.fault.empty(), work.fault.c_str());
        require(std::all_of(work.objects.begin(), work.objects.end(),
                            [](const app::SavedObject& object) { return object.mask; }),
                "its prompt has no mask: open it, and save");
        photos.push_back(own.image);
        works.emplace_back(size, std::move(work));
      } catch (const Error& error) {
        left_out.push_back(own.image.filename().string() + ": " + error.what());
      }
    }
    require(!photos.empty(), "there is nothing to export yet");
    std::shared_ptr<app::DataSet> set =
        app::DataSet::for_photos({}, photos.front().parent_path(), photos);
    for (int picture = 0; picture < count_of(works); ++picture) {
      const auto& [size, work] = at(works, picture);
      for (const app::SavedObject& object : work.objects) {
        if (!object.mask->empty()) {
          const int index = set->add_object(picture, set->add_class(object.class_name), size,
                                            *object.mask, object.predicted_iou);
          set->set_checked(index, object.checked);
        }
      }
    }
    return set;
  }
};

}  // namespace

std::shared_ptr<Collection> open_photos(const Source& source) {
  if (!fs::is_directory(source.path)) {
    return std::make_shared<PhotoCollection>(
        Collection::Kind::photo, std::vector{Files::of(source.path, source.output)}, fs::path());
  }
  const std::vector<fs::path> images = images_in(source.path);
  if (!source.output.empty()) {
    fs::create_directories(source.output);
  }
  std::vector<Files> pictures;
  pictures.reserve(images.size());
  for (const fs::path& image : images) {
    pictures.push_back(Files::of(image, source.output));
  }
  return std::make_shared<PhotoCollection>(Collection::Kind::folder, std::move(pictures),
                                           source.output.empty() ? source.path : source.output);
}

}  // namespace strokecut::editor
