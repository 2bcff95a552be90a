#include "editor/collection.hpp"

#include "common/paths.hpp"
#include "common/text.hpp"

namespace strokecut::editor {

std::shared_ptr<Collection> Collection::open(const Source& source) {
  const std::string extension = app::lower_case(source.path.extension().string());
  const bool is_data_set = (extension == ".json" || app::DataSet::is_yolo(source.path)) &&
                           !std::filesystem::is_directory(source.path);
  require(source.images.empty() || (is_data_set && extension == ".json"),
          "--images is for a COCO file");
  require(source.output.empty() || !is_data_set,
          "-o is for photos: a data set's own files take the changes");
  return is_data_set ? open_data_set(source) : open_photos(source);
}

std::vector<std::string> Collection::export_set(SetFormat format,
                                                const std::filesystem::path& path) {
  for (const Files& picture : pictures_) {
    picture.protect_image_from(path);
  }
  std::vector<std::string> left_out;
  const std::shared_ptr<const app::DataSet> set = as_data_set(left_out);
  const auto more = format == SetFormat::coco ? set->export_coco(path) : set->export_yolo(path);
  left_out.insert(left_out.end(), more.begin(), more.end());
  return left_out;
}

void Collection::move_mask(int picture, const std::filesystem::path& output) {
  at(pictures_, picture) = Files::of(files(picture).image, output);
}

std::filesystem::path Collection::usual_export_path(SetFormat format) const {
  const auto named = [&](const std::string& name) {
    return kind_ == Kind::photo ? files(0).beside("." + name) : home_ / ("export." + name);
  };
  if (format == SetFormat::coco) {
    return named("coco.json");
  }
  std::filesystem::path folder = named("yolo");
  for (int number = 2; app::is_present(folder); ++number) {  // A YOLO set is never replaced.
    folder = named("yolo-" + std::to_string(number));
  }
  return folder;
}

}  // namespace strokecut::editor
