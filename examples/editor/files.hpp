#pragma once

// The names of the editor's files.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace strokecut::editor {

/// An image and the files that belong to it.
struct Files {
  std::filesystem::path image;
  std::filesystem::path mask;

  /// `output` is the mask's file, a folder for `cat.jpg.mask.png`, or empty for the image's folder.
  /// The image's extension stays in that name, so that cat.jpg and cat.png do not share a mask.
  static Files of(const std::filesystem::path& image, const std::filesystem::path& output = {});

  /// `cat.jpg.mask.png` gives `cat.jpg` + `ending`, and `out.png` gives `out` + `ending`.
  [[nodiscard]] std::filesystem::path beside(const std::string& ending) const;
  [[nodiscard]] std::filesystem::path seeds() const { return beside(".seeds.json"); }
  /// Throws if `target` is the image.
  void protect_image_from(const std::filesystem::path& target) const;
};

/// The folder's images by name, without those that the editor wrote. Throws if there is none.
std::vector<std::filesystem::path> images_in(const std::filesystem::path& folder);

/// When files were last written.
using Dates = std::map<std::filesystem::path, std::filesystem::file_time_type>;

/// Leaves out the files that are not there.
Dates dates_of(const std::vector<std::filesystem::path>& files);

}  // namespace strokecut::editor
