#pragma once

// Cases with a known truth, and their scores.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/jobs.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/metrics/overlap.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/prompt/seeds.hpp"

namespace strokecut::app {

/// In the truth of one object: a pixel that is part object, part background. It is not scored.
inline constexpr Label mixed = 128;

struct Case {
  std::string id;
  Image image;
  Seeds seeds;     ///< Empty if the suite has no prompt.
  LabelMap truth;  ///< `foreground`, `background` and `mixed`, unless `own_ids`.
  bool own_ids;    ///< The prompt is a file of labels, and the truth holds their ids.

  /// The truth's id for pixels that are not scored: `mixed`, or with own ids VOC's void, 255,
  /// unless the prompt has that label.
  [[nodiscard]] std::optional<Label> unscored() const;
  /// A mask against the truth, over the pixels that are scored.
  [[nodiscard]] Overlap overlap(const LabelMap& mask) const;
  /// The truth with its unscored pixels as background, so that they make no second boundary.
  [[nodiscard]] LabelMap hard_truth() const;
};

struct Scores {
  double iou = 0;    ///< Of the object. With own ids, the same as `miou`.
  double miou = 0;   ///< The mean over the truth's labels, the background among them.
  double error = 0;  ///< Percent of the unmarked pixels that are wrong.
  double dice = 0;   ///< The mean over the truth's labels.
};

/// Every `every`-th row of a suite, from the first.
std::vector<Job> load_suite(const std::filesystem::path& suite, int every = 1);

Case load_case(const Job& job, const PromptOptions& options = {});

Scores score(const Case& scored, const LabelMap& mask);

}  // namespace strokecut::app
