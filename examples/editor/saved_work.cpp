#include "editor/saved_work.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "common/prompt.hpp"
#include "common/seeds_json.hpp"
#include "strokecut/io.hpp"
#include "strokecut/objects.hpp"

namespace strokecut::editor {
namespace {

using Objects = std::vector<app::SavedObject>;
/// The pixels of each label but the background, as `foreground`.
using Pieces = std::map<Label, Spans>;

/// Whether a LabelMap can hold them and the background.
bool fit_a_label_map(const Objects& objects) { return count_of(objects) < max_labels; }

Pieces pieces_of(const Spans& labelled) {
  Pieces pieces;
  for (const Span& span : labelled) {
    if (span.label != background) {
      pieces[span.label].push_back({span.y, span.begin, span.end, foreground});
    }
  }
  for (auto& [label, spans] : pieces) {
    spans = united(std::move(spans));
  }
  return pieces;
}

Pieces load_pieces(const std::filesystem::path& path, Size size, const Objects& expected) {
  app::check_same_size(path, load_image_size(path), size);
  if (fit_a_label_map(expected)) {
    return pieces_of(spans_of(load_labels(path), background));
  }
  const Image ids = load_image(path);
  if (ids.sample_type() != SampleType::uint16 || ids.layout() != layout::grey) {
    throw Error(path.string() + " is not a 16-bit image of ids");
  }
  Spans spans;
  for (int y = 0; y < size.height; ++y) {
    const auto* row = ids.row<std::uint16_t>(y);
    for (int x = 0; x < size.width; ++x) {
      if (x == 0 || row[x] != row[x - 1]) {
        spans.push_back({y, x, x, row[x]});
      }
      ++spans.back().end;
    }
  }
  return pieces_of(spans);
}

void save_ids(const std::filesystem::path& path, Size size, const Objects& objects) {
  const Spans spans = app::visible_pixels(objects);
  if (fit_a_label_map(objects)) {
    LabelMap labels(size);
    paint(spans, labels);
    save_mask(path, labels);
    return;
  }
  Plane<std::uint16_t> ids(size);
  for (const Span& span : spans) {
    std::fill_n(&ids(span.begin, span.y), span.end - span.begin, span.label);
  }
  save_image(path, ImageView(PlaneView<std::uint16_t>(ids)));
}

std::string class_of(Label label) {
  return label == foreground ? app::default_class : std::to_string(label);
}

/// The prompt for one of several labels: to it, the others' marks are background.
Seeds seeds_for(Label label, Seeds seeds) {
  const auto marks = seeds.marks();
  const auto relabel = [&](Label& own) { own = own == label ? foreground : background; };
  seeds.clear_marks();
  for (const auto& shared : marks) {
    Mark mark = *shared;
    if (auto* spans = std::get_if<Spans>(&mark)) {
      std::for_each(spans->begin(), spans->end(), [&](Span& span) { relabel(span.label); });
    } else if (std::optional<Label>& own = std::get<Stroke>(mark).label) {
      relabel(*own);
    }
    seeds.add(std::move(mark));
  }
  return seeds;
}

/// Moves a label's pixels out of `pieces`.
app::SharedSpans take(Pieces& pieces, Label label) {
  auto node = pieces.extract(label);
  return std::make_shared<const Spans>(node ? std::move(node.mapped()) : Spans());
}

/// Version 1 had one prompt for all labels. Each label takes its mask from `pieces`, if any.
Objects split_by_label(const app::Recipe& all, std::optional<Pieces>& pieces) {
  Objects objects;
  for (const auto& [label, marked] : pieces_of(all.seeds.marked())) {
    app::SavedObject object{{seeds_for(label, all.seeds), all.method}, label, class_of(label)};
    object.recipe.given = object.mask = pieces ? take(*pieces, label) : nullptr;
    objects.push_back(std::move(object));
  }
  return objects;
}

/// None if the method cannot separate so many labels.
std::optional<Pieces> solved_together(const app::Recipe& all, const Image& image) try {
  AnySegmenter segmenter(all.method.empty() ? method_names.front() : all.method, image);
  return pieces_of(spans_of(segmenter.run(all.seeds).labels, background));
} catch (const Error&) {
  return std::nullopt;
}

/// Gives each object what the mask's file shows of it, and takes that out of `pieces`.
void follow_mask_file(Objects& objects, Pieces& pieces) {
  Pieces saved = pieces_of(app::visible_pixels(objects));
  // Other programs often write a lone object as 1.
  if (objects.size() == 1 && pieces.size() == 1 && pieces.contains(1)) {
    pieces[foreground] = *take(pieces, 1);
  }
  for (app::SavedObject& object : objects) {
    const Label label = app::label_of(object, objects);
    const app::SharedSpans shown = take(pieces, label);
    if (!object.mask) {
      (object.recipe.names_an_object() ? object.recipe.start : object.recipe.given) = shown;
      object.mask = shown;
    } else if (*shown != saved[label]) {
      const Spans hidden = without(*object.mask, saved[label]);
      object.mask = std::make_shared<const Spans>(united(overlaid(hidden, *shown)));
      object.recipe = {Seeds(object.recipe.seeds.size()), object.recipe.method, object.mask};
      object.predicted_iou.reset();
    }
  }
}

void add_objects_for(const Pieces& pieces, Size size, Objects& objects) {
  const bool is_lone = objects.empty() && pieces.size() == 1;
  std::set<int> ids;
  for (const app::SavedObject& object : objects) {
    ids.insert(object.id);
  }
  for (const auto& [label, pixels] : pieces) {
    int id = is_lone ? 1 : label;
    while (!ids.insert(id).second) {
      id = id % max_object_ids + 1;
    }
    const auto mask = std::make_shared<const Spans>(pixels);
    objects.push_back(
        {{Seeds(size), {}, mask}, id, class_of(is_lone ? foreground : label), false, mask});
  }
}

}  // namespace

SavedWork load_work(const Files& files, Size size, const Image* image) {
  SavedWork work{{}, dates_of({files.seeds(), files.mask}), {}};
  Objects& objects = work.objects;
  const auto restore = [&](const std::filesystem::path& path, const auto& read) {
    try {
      if (work.read.contains(path)) {
        read();
      }
    } catch (const Error& error) {
      work.fault += (work.fault.empty() ? "" : "; ") + std::string(error.what());
      work.read.erase(path);
    }
  };
  bool has_masks = false;
  restore(files.seeds(), [&] {
    objects = app::load_seeds(files.seeds(), size).objects;
    has_masks = objects.empty() || objects.front().mask;
    std::erase_if(objects, [](const app::SavedObject& object) {
      return !object.mask && !object.recipe.given && object.recipe.seeds.empty();
    });
  });
  std::optional<Pieces> pieces;
  restore(files.mask, [&] {
    Pieces found = load_pieces(files.mask, size, objects);
    // The mask is written second, so a crash can leave an older one.
    if (has_masks && work.read.at(files.mask) < work.read.at(files.seeds()) &&
        found != pieces_of(app::visible_pixels(objects))) {
      throw Error(files.mask.string() + " is older than the objects, and shows others");
    }
    pieces = std::move(found);
  });

  if (objects.size() == 1 && app::has_own_ids(objects.front().recipe.seeds)) {
    const app::Recipe all = objects.front().recipe;
    if (!pieces && image != nullptr) {
      pieces = solved_together(all, *image);
    }
    objects = split_by_label(all, pieces);
  } else if (pieces) {
    follow_mask_file(objects, *pieces);
  }
  if (pieces) {
    add_objects_for(*pieces, size, objects);
  }
  return work;
}

void save_work(const Files& files, Size size, const std::vector<app::SavedObject>& objects) {
  for (const std::filesystem::path& path : {files.mask, files.seeds()}) {
    files.protect_image_from(path);
    OutputFile::check(path);
  }
  check_format(files.mask, ImageContent::mask);
  app::save_seeds(files.seeds(), {size, objects});
  if (std::all_of(objects.begin(), objects.end(), [](const auto& object) { return object.mask; })) {
    save_ids(files.mask, size, objects);
  }
}

}  // namespace strokecut::editor
