#include "common/outputs.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "common/annotations.hpp"
#include "common/paths.hpp"
#include "strokecut/output/matte.hpp"
#include "strokecut/output/overlay.hpp"
#include "strokecut/output/probability_image.hpp"

namespace strokecut::app {
namespace {

void write_probability(const std::filesystem::path& path, const OutputSource& source,
                       const std::vector<Label>& object) {
  save_image(path, probability_image(source.result, object, source.context));
}

void write_alpha(const std::filesystem::path& path, const OutputSource& source,
                 const std::vector<Label>& object) {
  save_image(path, alpha_matte(source.image, source.result.labels, {object}, source.context));
}

void write_cutout(const std::filesystem::path& path, const OutputSource& source,
                  const std::vector<Label>& object) {
  save_image(path, cut_out(source.image, source.result.labels, {object}, source.context));
}

void write_overlay(const std::filesystem::path& path, const OutputSource& source,
                   const std::vector<Label>&) {
  save_image(path, overlay(source.image, source.result.labels, source.context));
}

void write_coco(const std::filesystem::path& path, const OutputSource& source,
                const std::vector<Label>&) {
  save_json(path, coco_document(source.result, source.image_path.filename().string()));
}

void write_labelme(const std::filesystem::path& path, const OutputSource& source,
                   const std::vector<Label>&) {
  // LabelMe looks for the image from the JSON file's folder.
  save_json(path, labelme_document(source.result.labels,
                                   path_from(path.parent_path(), source.image_path)));
}

struct PlannedFile {
  std::filesystem::path path;
  std::vector<Label> object;
};

std::vector<PlannedFile> plan_files(const OutputKind& kind, const std::filesystem::path& path,
                                    const LabelMap& labels) {
  constexpr std::string_view placeholder = "{label}";
  const std::string name = path.filename().string();
  const std::size_t place = name.find(placeholder);
  std::vector<Label> ids = labels.ids();
  std::sort(ids.begin(), ids.end());
  if (!kind.shows_one_object || place == std::string::npos) {
    if (ids.size() > 1 || ids.front() == background) {
      ids.erase(ids.begin());
    }
    return {{path, ids}};
  }
  std::vector<PlannedFile> files;
  for (const Label id : ids) {
    const std::string own =
        std::string(name).replace(place, placeholder.size(), std::to_string(id));
    files.push_back({path.parent_path() / own, {id}});
  }
  return files;
}

}  // namespace

std::span<const OutputKind> output_kinds() {
  static constexpr std::array<OutputKind, 6> kinds = {{
      {"probability", ".png", "The object's probability, in 16 bits", ImageContent::mask, true,
       write_probability},
      {"alpha", ".png", "A soft alpha matte", ImageContent::mask, true, write_alpha},
      {"cutout", ".png", "The object on transparency", ImageContent::transparent, true,
       write_cutout},
      {"overlay", ".png", "The mask drawn over the image", ImageContent::opaque, false,
       write_overlay},
      {"coco", ".json", "COCO annotations with run lengths", {}, false, write_coco},
      {"labelme", ".json", "LabelMe polygons", {}, false, write_labelme},
  }};
  return kinds;
}

std::vector<std::filesystem::path> output_files(const OutputKind& kind,
                                                const std::filesystem::path& path,
                                                const LabelMap& labels) {
  std::vector<std::filesystem::path> paths;
  for (const PlannedFile& file : plan_files(kind, path, labels)) {
    paths.push_back(file.path);
  }
  return paths;
}

void check_writable(const std::filesystem::path& file, std::optional<ImageContent> content) {
  if (content) {
    check_format(file, *content);
  }
  OutputFile::check(file);
}

void write_output(const OutputKind& kind, const std::filesystem::path& path,
                  const OutputSource& source) {
  for (const PlannedFile& file : plan_files(kind, path, source.result.labels)) {
    kind.write(file.path, source, file.object);
  }
}

}  // namespace strokecut::app
