#include "editor/files.hpp"

#include <algorithm>
#include <set>

#include "common/prompt.hpp"
#include "common/text.hpp"
#include "strokecut/io.hpp"

namespace strokecut::editor {
namespace {

namespace fs = std::filesystem;

/// `cat.jpg.mask.png` gives `cat.jpg` + `ending`, and `out.png` gives `out` + `ending`.
fs::path beside(fs::path mask, const std::string& ending) {
  mask.replace_extension();
  if (mask.extension() == ".mask") {
    mask.replace_extension();
  }
  return mask += ending;
}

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

Solution load_solution(const fs::path& path, const Seeds& seeds) {
  LabelMap labels = load_labels(path);
  app::check_same_size(path, labels.size(), seeds.size());
  // Other programs often write the object as 1, which no key paints.
  const std::vector<Label>& ids = labels.ids();
  if (*std::max_element(ids.begin(), ids.end()) == 1 && !app::has_own_ids(seeds)) {
    labels = load_mask(path);
  }
  return Solution::of(Result::from_mask(std::move(labels)));
}

}  // namespace

Files Files::of(const fs::path& image, const fs::path& output) {
  if (std::error_code ignored; output.has_filename() && !fs::is_directory(output, ignored)) {
    return {image, output};
  }
  fs::path mask = output.empty() ? image : output / image.filename();
  return {image, mask += ".mask.png"};
}

fs::path Files::seeds() const { return beside(mask, ".seeds.json"); }

fs::path Files::output(const app::OutputKind& kind) const {
  return beside(mask, "." + std::string(kind.name) + std::string(kind.extension));
}

bool Files::are_taken() const {
  std::error_code ignored;
  return fs::exists(mask, ignored) || fs::exists(seeds(), ignored);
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

Loaded load(const Files& files) {
  files.protect_image_from(files.mask);
  const Image image = load_image(files.image);
  Loaded loaded{image, Photo(image, {Executor::with_threads(0)}), {Seeds(image.size()), {}}};
  const auto restore = [&](const fs::path& path, const auto& read) {
    try {
      if (std::error_code ignored; fs::exists(path, ignored)) {
        read(path);
      }
    } catch (const Error& error) {
      loaded.fault += (loaded.fault.empty() ? "" : "; ") + std::string(error.what());
    }
  };
  restore(files.seeds(),
          [&](const auto& path) { loaded.prompt = app::load_seeds(path, image.size()); });
  restore(files.mask,
          [&](const auto& path) { loaded.mask = load_solution(path, loaded.prompt.seeds); });
  return loaded;
}

}  // namespace strokecut::editor
