#pragma once

// What can be written besides the mask, for the command and the editor alike.

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "common/annotations.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/io/save.hpp"
#include "strokecut/output/rgb8.hpp"
#include "strokecut/result.hpp"

namespace strokecut::app {

struct OutputOptions {
  MaskForm form = MaskForm::polygons;
  bool crop = false;  ///< The cut-out and the matte, to the object and `margin` pixels round it.
  int margin = 0;
  std::optional<Rgb8> background = {};     ///< Behind the cut-out.
  std::string class_name = default_class;  ///< Of the label `foreground`.
};

/// What outputs are made from.
struct OutputSource {
  const ImageView& image;
  std::filesystem::path image_path;  ///< Annotations name it.
  const Result& result;
  Context context = {};
  OutputOptions options = {};
  /// For COCO and LabelMe in place of the result's labels, since these may overlap.
  const std::vector<Annotation>* annotations = nullptr;
};

struct OutputKind {
  std::string_view name;       ///< The command's option, without the dashes.
  std::string_view extension;  ///< The usual one, with the dot.
  std::string_view description;
  std::optional<ImageContent> content;  ///< None if it is no image.
  bool shows_one_object;  ///< If so, `{label}` in its file's name gives a file for each label.
  void (*write)(const std::filesystem::path&, const OutputSource&,
                const std::vector<Label>& object);
};

/// probability, alpha, cutout, overlay, coco and labelme.
std::span<const OutputKind> output_kinds();

/// What the image must keep; none if the output is no image.
std::optional<ImageContent> content_of(const OutputKind& kind, const OutputOptions& options);

/// Whether `path` stands for a file for each label.
bool is_for_each_label(const OutputKind& kind, const std::filesystem::path& path);
std::filesystem::path file_for_label(const std::filesystem::path& path, Label id);

/// Throws if a file plainly cannot be written, or its name gives a format unfit for `content`.
void check_writable(const std::filesystem::path& file, std::optional<ImageContent> content);

/// Writes each file whole or not at all. The object is every label but the lowest, which is the
/// background if there is one; with `{label}` in the file's name, each label in turn.
void write_output(const OutputKind& kind, const std::filesystem::path& path,
                  const OutputSource& source);

}  // namespace strokecut::app
