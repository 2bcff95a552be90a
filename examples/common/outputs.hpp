#pragma once

// What can be written besides the mask, for the command and the editor alike.

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "strokecut/image/image.hpp"
#include "strokecut/io/save.hpp"
#include "strokecut/result.hpp"

namespace strokecut::app {

/// What outputs are made from.
struct OutputSource {
  const ImageView& image;
  std::filesystem::path image_path;  ///< Annotations name it.
  const Result& result;
  Context context = {};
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

/// The files that write_output() makes of `path`.
std::vector<std::filesystem::path> output_files(const OutputKind& kind,
                                                const std::filesystem::path& path,
                                                const LabelMap& labels);

/// Throws if a file plainly cannot be written, or its name gives a format unfit for `content`.
void check_writable(const std::filesystem::path& file, std::optional<ImageContent> content);

/// Writes each file whole or not at all. The object is every label but the lowest, which is the
/// background if there is one; with `{label}` in the file's name, each label in turn.
void write_output(const OutputKind& kind, const std::filesystem::path& path,
                  const OutputSource& source);

}  // namespace strokecut::app
