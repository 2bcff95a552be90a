#pragma once

// How the editor made a mask, in enough detail for the command to make the same one.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/annotations.hpp"
#include "strokecut/any_segmenter.hpp"

namespace strokecut::app {

/// An object's pixels, as `foreground`. Copies share them.
using SharedSpans = std::shared_ptr<const Spans>;

/// A prompt, and the order in which it was solved.
struct Recipe {
  Seeds seeds;
  std::string method = {};  ///< Empty if none was chosen.
  /// A mask that came without a prompt. It stands in for a fresh run.
  SharedSpans given = {};
  /// An earlier mask that the marks correct, in place of `given` or a fresh run.
  SharedSpans start = {};
  /// So many marks were solved together, and each later one corrected the mask so far. None is all.
  std::optional<int> marks_at_once = {};
  int neighbours = 0;  ///< How many other objects the picture had then.

  /// Whether there is something to cut out.
  [[nodiscard]] bool names_an_object() const { return !place().empty(); }
  /// Where the object is, as its neighbours are told.
  [[nodiscard]] Rect place() const { return given ? bounds_of(*given) : seeds.bounds(); }
  [[nodiscard]] Result follow(AnySegmenter& segmenter, const Progress& progress = {}) const;
};

/// One of a picture's objects.
struct SavedObject {
  Recipe recipe;
  int id = 1;  ///< Its value in the picture's image of ids.
  std::string class_name = default_class;
  bool checked = false;
  SharedSpans mask = {};  ///< Null if it has not been solved.
  std::optional<float> predicted_iou = {};
};

/// The pixels as a mask of `background` and `foreground`.
LabelMap as_label_map(Size size, const Spans& pixels);

/// An object's id, except that a picture's only object is `foreground`.
Label label_of(const SavedObject& object, const std::vector<SavedObject>& all);

/// The objects' masks, each with its label_of(). Where they overlap, the smaller one shows.
Spans visible_pixels(const std::vector<SavedObject>& objects);

/// Follows each object's recipe, with the neighbours that it had, and gives the visible_pixels().
Result follow_all(std::vector<SavedObject> objects, AnySegmenter& segmenter,
                  const Progress& progress = {});

}  // namespace strokecut::app
