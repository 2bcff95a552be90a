#include "common/prompt.hpp"

#include <algorithm>

#include "common/coordinates.hpp"
#include "common/json.hpp"
#include "common/seeds_json.hpp"
#include "common/text.hpp"
#include "strokecut/io.hpp"

namespace strokecut::app {
namespace {

LabelMap fitting(LabelMap labels, const std::filesystem::path& file, Size image) {
  check_same_size(file, labels.size(), image);
  return labels;
}

void add_strokes(const PromptText& text, const PromptOptions& options, Seeds& seeds) {
  for (const auto& [label, strokes] : text.strokes) {
    for (std::vector<Point>& points : parse_strokes(strokes)) {
      if (points.size() == 1 && !options.radius) {
        seeds.add_click(label, points[0]);
      } else {
        seeds.add_stroke(label, std::move(points), options.radius.value_or(seeds.default_radius()));
      }
    }
  }
}

}  // namespace

Result LoadedPrompt::solve(AnySegmenter& segmenter, Progress progress) {
  if (saved.size() > 1) {
    return follow_all(saved, segmenter, progress);
  }
  if (saved.size() == 1 && !mask && seeds.hint().empty() &&
      seeds.region() == saved.front().recipe.seeds.region()) {
    Recipe recipe = saved.front().recipe;
    recipe.seeds = seeds;
    return recipe.follow(segmenter, progress);
  }
  return mask ? segmenter.refine(seeds, Result::from_mask(*std::exchange(mask, {})),
                                 std::move(progress))
              : segmenter.run(seeds, std::move(progress));
}

bool has_own_ids(const Seeds& seeds) {
  return std::any_of(seeds.marked().begin(), seeds.marked().end(), [](const Span& span) {
    return span.label != background && span.label != foreground;
  });
}

bool is_empty(const LabelMap& mask) {
  const auto has_pixel = [&](Label id) {
    const BytePlane& indices = mask.indices();
    return id != background &&
           std::find(indices.begin(), indices.end(), *mask.index_of(id)) != indices.end();
  };
  return std::none_of(mask.ids().begin(), mask.ids().end(), has_pixel);
}

std::string describe(const std::vector<Brush>& brushes) {
  std::string text;
  for (const Brush& brush : brushes) {
    text += (text.empty() ? "" : ", ") + to_hex(brush.colour) + " is ";
    if (brush.label == foreground || brush.label == background) {
      text += brush.label == foreground ? "the object" : "background";
    } else {
      text += "label " + std::to_string(brush.label);
    }
  }
  return text;
}

void check_same_size(const std::filesystem::path& file, Size size, Size image) {
  if (size != image) {
    throw Error(file.string() + " is " + to_string(size) + " but the image is " + to_string(image));
  }
}

std::vector<std::filesystem::path> PromptText::files() const {
  return {trimap, labels, scribbles, seeds, hint, from_mask};
}

bool PromptText::empty() const {
  const std::vector<std::filesystem::path> all = files();
  return box.empty() && polygon.empty() && strokes.empty() &&
         std::all_of(all.begin(), all.end(), [](const auto& file) { return file.empty(); });
}

void PromptText::check_files() const {
  for (const std::filesystem::path& file : files()) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
      continue;  // A pipe can be read only once.
    }
    if (file == seeds) {
      load_json(file, max_seeds_megabytes);
    } else {
      load_image_size(file);
    }
  }
}

LoadedPrompt load_prompt(const PromptText& text, const ImageView& image,
                         const PromptOptions& options) {
  require(text.hint.empty() || text.from_mask.empty(),
          "a hint is solved anew, and a mask to correct is kept: give only one of them");
  const Size size = image.size();
  LoadedPrompt prompt{Seeds(size), {}, {}};
  Seeds& seeds = prompt.seeds;
  if (!text.seeds.empty()) {
    prompt.saved = load_seeds(text.seeds, size).objects;
    seeds = prompt.saved.size() == 1 ? prompt.saved.front().recipe.seeds : seeds;
  }
  const auto box = text.box.empty() ? std::nullopt : std::optional(parse_box(text.box));
  if (!text.polygon.empty()) {
    seeds.set_region(parse_polygon(text.polygon), box);
  } else if (box && options.tight) {
    seeds.set_tight_box(*box);
  } else if (box) {
    seeds.set_region(*box);
  }
  if (!text.hint.empty()) {
    seeds.set_hint(fitting(load_mask(text.hint), text.hint, size));
    if (seeds.hint().empty()) {
      throw Error("the hint " + text.hint.string() + " shows no object");
    }
  }
  if (!text.trimap.empty()) {
    seeds.add_raster(fitting(load_trimap(text.trimap), text.trimap, size), trimap_unknown);
  }
  if (!text.labels.empty()) {
    seeds.add_raster(fitting(load_labels(text.labels, options.unmarked), text.labels, size),
                     options.unmarked);
  }
  if (!text.scribbles.empty()) {
    Scribbles scribbles = load_scribbles(text.scribbles, image, options.scribbles);
    seeds.add(std::move(scribbles.marks));
    prompt.brushes = std::move(scribbles.brushes);
  }
  add_strokes(text, options, seeds);
  if (const auto& file = text.from_mask; !file.empty()) {
    prompt.mask = fitting(has_own_ids(seeds) ? load_labels(file) : load_mask(file), file, size);
  }
  if (prompt.saved.size() > 1 && (!seeds.empty() || prompt.mask)) {
    throw Error(text.seeds.string() + " has " + std::to_string(prompt.saved.size()) +
                " objects, so no other prompt can be added to it");
  }
  return prompt;
}

}  // namespace strokecut::app
