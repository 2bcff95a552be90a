#include "editor/files.hpp"

#include <algorithm>
#include <set>

#include "common/text.hpp"
#include "strokecut/core/error.hpp"

namespace strokecut::editor {
namespace {

namespace fs = std::filesystem;

bool is_source_image(const fs::path& path) {
  const std::set<std::string> extensions = {".jpg",  ".jpeg", ".png", ".tif", ".tiff",
                                            ".webp", ".gif",  ".bmp", ".tga", ".pnm",
                                            ".pbm",  ".pgm",  ".ppm"};
  const auto is_image = [&](const fs::path& name) {
    return extensions.contains(app::lower_case(name.extension().string()));
  };
  const bool derived = is_image(path.stem().stem());  // As cat.jpg.mask.png is.
  return is_image(path) && !derived && !path.filename().string().starts_with('.');
}

}  // namespace

Files Files::of(const fs::path& image, const fs::path& output) {
  if (std::error_code ignored; output.has_filename() && !fs::is_directory(output, ignored)) {
    return {image, output};
  }
  fs::path mask = output.empty() ? image : output / image.filename();
  return {image, mask += ".mask.png"};
}

fs::path Files::beside(const std::string& ending) const {
  fs::path path = mask;
  path.replace_extension();
  if (path.extension() == ".mask") {
    path.replace_extension();
  }
  return path += ending;
}

void Files::protect_image_from(const fs::path& target) const {
  if (std::error_code ignored; fs::equivalent(target, image, ignored)) {
    throw Error("the output " + target.string() + " is the image itself");
  }
}

std::vector<fs::path> images_in(const fs::path& folder) {
  std::vector<fs::path> images;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (std::error_code ignored; entry.is_regular_file(ignored) && is_source_image(entry.path())) {
      images.push_back(entry.path());
    }
  }
  if (images.empty()) {
    throw Error("there is no JPEG, PNG, TIFF, WebP, GIF, BMP, TGA or PNM image in " +
                folder.string());
  }
  std::sort(images.begin(), images.end());
  return images;
}

Dates dates_of(const std::vector<fs::path>& files) {
  Dates dates;
  for (const fs::path& file : files) {
    std::error_code absent;
    if (const auto date = fs::last_write_time(file, absent); !absent) {
      dates[file] = date;
    }
  }
  return dates;
}

}  // namespace strokecut::editor
