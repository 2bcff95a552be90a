#pragma once

// A prompt as the command line and job lists spell it.

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/image.hpp"
#include "strokecut/core/seeds.hpp"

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
  std::filesystem::path from_mask;

  [[nodiscard]] std::vector<std::filesystem::path> files() const;
};

/// How prompts are understood.
struct PromptOptions {
  /// Of strokes. By default 1/200 of the region's or the image's diagonal, from 1 to 5 pixels.
  std::optional<double> radius;
  Label unmarked = 0;  ///< In a file of labels.
};

/// A prompt that is ready for a segmenter.
struct LoadedPrompt {
  Seeds seeds;
  std::optional<LabelMap> mask;  ///< To be corrected by the seeds.
};

/// Later parts win over earlier ones: saved seeds, the region, trimap, labels, scribbles, strokes.
LoadedPrompt load_prompt(const PromptText& text, const ImageView& image,
                         const PromptOptions& options = {});

}  // namespace strokecut::app
