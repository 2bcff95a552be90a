#pragma once

// A prompt as the command line and job lists spell it.

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/methods.hpp"
#include "common/recipe.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/io/scribbles.hpp"
#include "strokecut/prompt/seeds.hpp"

namespace strokecut::app {

/// Whatever is empty was not given.
struct PromptText {
  std::string box;
  std::string polygon;
  std::vector<std::pair<Label, std::string>> strokes;
  std::filesystem::path trimap;
  std::filesystem::path labels;
  std::filesystem::path scribbles;
  std::filesystem::path seeds;
  std::filesystem::path hint;
  std::filesystem::path from_mask;

  [[nodiscard]] bool empty() const;
  /// All of them, given or not.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  /// Throws if one is past a limit, which is better known before the image is decoded.
  void check_files() const;
};

/// How prompts are understood.
struct PromptOptions {
  /// By default a click is one pixel, and a stroke has Seeds::default_radius().
  std::optional<double> radius;
  bool tight = false;  ///< The object reaches each side of its box.
  Label unmarked = 0;  ///< In a file of labels.
  ScribbleOptions scribbles;
};

/// A prompt that is ready for a segmenter.
struct LoadedPrompt {
  Seeds seeds;
  std::optional<LabelMap> mask;  ///< To be corrected by the seeds.
  std::vector<Brush> brushes;    ///< Those found in the scribbles.
  /// The editor's objects. If there is one, `seeds` are its own and any that were added.
  std::vector<SavedObject> saved = {};

  /// Runs, or uses up the mask to refine it, or repeats the editor's steps.
  Result solve(AnySegmenter& segmenter, Progress progress = {});
};

/// Whether the seeds have other labels than `foreground` and `background`.
bool has_own_ids(const Seeds& seeds);

/// Whether every pixel is background.
bool is_empty(const LabelMap& mask);

/// Which colour became which label.
std::string describe(const std::vector<Brush>& brushes);

/// Throws, with both sizes, unless a file that goes with an image is of its size.
void check_same_size(const std::filesystem::path& file, Size size, Size image);

/// Later parts win over earlier ones: saved seeds, the region, trimap, labels, scribbles, strokes.
LoadedPrompt load_prompt(const PromptText& text, const ImageView& image,
                         const PromptOptions& options = {});

}  // namespace strokecut::app
