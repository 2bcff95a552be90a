#pragma once

// Where the editor keeps its work, and how it reads it back.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/outputs.hpp"
#include "common/seeds_json.hpp"
#include "editor/picture.hpp"
#include "editor/solver.hpp"

namespace strokecut::editor {

/// An image and the files that belong to it.
struct Files {
  std::filesystem::path image;
  std::filesystem::path mask;

  /// `output` is the mask's file, a folder for `cat.jpg.mask.png`, or empty for the image's folder.
  /// The image's extension stays in that name, so that cat.jpg and cat.png do not share a mask.
  static Files of(const std::filesystem::path& image, const std::filesystem::path& output = {});

  [[nodiscard]] std::filesystem::path seeds() const;
  [[nodiscard]] std::filesystem::path output(const app::OutputKind& kind) const;
  /// Whether saving would replace a file.
  [[nodiscard]] bool are_taken() const;
  /// Throws if `target` is the image.
  void protect_image_from(const std::filesystem::path& target) const;
};

/// The folder's images by name, without those that the editor wrote. Throws if there is none.
std::vector<std::filesystem::path> images_in(const std::filesystem::path& folder);

struct Loaded {
  Image image;
  Photo photo;
  app::SavedSeeds prompt;
  std::optional<Solution> mask = {};
  std::string fault = {};  ///< Why saved work is there but was not restored.
};

/// Throws if the image cannot be read.
Loaded load(const Files& files);

}  // namespace strokecut::editor
