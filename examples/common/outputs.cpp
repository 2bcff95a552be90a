#include "common/outputs.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "strokecut/output/finish.hpp"
#include "strokecut/output/matte.hpp"
#include "strokecut/output/overlay.hpp"
#include "strokecut/output/probability_image.hpp"

namespace strokecut::app {
namespace {

constexpr std::string_view placeholder = "{label}";

Image cropped_if_asked(const Image& cut, const OutputOptions& options) {
  return options.crop ? crop_to_object(cut, options.margin) : cut;
}

std::vector<Annotation> annotations_in(const OutputSource& source) {
  return source.annotations != nullptr ? *source.annotations
                                       : annotations_of(source.result, source.options.class_name);
}

void write_probability(const std::filesystem::path& path, const OutputSource& source,
                       const std::vector<Label>& object) {
  save_image(path, probability_image(source.result, object, source.context));
}

MatteOptions matte_options(const Result& result, const std::vector<Label>& object) {
  return {object, {}, result.provenance ? std::optional(result.provenance->seeds) : std::nullopt};
}

void write_alpha(const std::filesystem::path& path, const OutputSource& source,
                 const std::vector<Label>& object) {
  const Image alpha = alpha_matte(source.image, source.result.labels,
                                  matte_options(source.result, object), source.context);
  save_image(path, cropped_if_asked(alpha, source.options));
}

void write_cutout(const std::filesystem::path& path, const OutputSource& source,
                  const std::vector<Label>& object) {
  const Image cut = cropped_if_asked(cut_out(source.image, source.result.labels,
                                             matte_options(source.result, object), source.context),
                                     source.options);
  const std::optional<Rgb8>& colour = source.options.background;
  save_image(path, colour ? on_background(cut, *colour, source.context) : cut);
}

void write_overlay(const std::filesystem::path& path, const OutputSource& source,
                   const std::vector<Label>&) {
  save_image(path, overlay(source.image, source.result.labels, source.context));
}

void write_coco(const std::filesystem::path& path, const OutputSource& source,
                const std::vector<Label>&) {
  save_coco(path, annotations_in(source), source.image_path.filename().string(),
            source.image.size(), source.options.form);
}

void write_labelme(const std::filesystem::path& path, const OutputSource& source,
                   const std::vector<Label>&) {
  save_labelme(path, annotations_in(source), source.image_path, source.image.size());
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
      {"coco", ".json", "COCO annotations", {}, false, write_coco},
      {"labelme", ".json", "LabelMe polygons", {}, false, write_labelme},
  }};
  return kinds;
}

std::optional<ImageContent> content_of(const OutputKind& kind, const OutputOptions& options) {
  const bool is_covered = kind.content == ImageContent::transparent && options.background;
  return is_covered ? ImageContent::opaque : kind.content;
}

bool is_for_each_label(const OutputKind& kind, const std::filesystem::path& path) {
  return kind.shows_one_object && path.filename().string().find(placeholder) != std::string::npos;
}

std::filesystem::path file_for_label(const std::filesystem::path& path, Label id) {
  std::string name = path.filename().string();
  return path.parent_path() /
         name.replace(name.find(placeholder), placeholder.size(), std::to_string(id));
}

void check_writable(const std::filesystem::path& file, std::optional<ImageContent> content) {
  if (content) {
    check_format(file, *content);
  }
  OutputFile::check(file);
}

void write_output(const OutputKind& kind, const std::filesystem::path& path,
                  const OutputSource& source) {
  std::vector<Label> ids = source.result.labels.ids();
  std::sort(ids.begin(), ids.end());
  if (is_for_each_label(kind, path)) {
    for (const Label id : ids) {
      kind.write(file_for_label(path, id), source, {id});
    }
    return;
  }
  if (ids.size() > 1 || ids.front() == background) {
    ids.erase(ids.begin());
  }
  kind.write(path, source, ids);
}

}  // namespace strokecut::app
