#include "common/suite.hpp"

#include <algorithm>
#include <utility>

#include "strokecut/io.hpp"

namespace strokecut::app {
static_assert(mixed == trimap_unknown);

std::optional<Label> Case::unscored() const {
  constexpr Label void_id = 255;
  if (!own_ids) {
    return mixed;
  }
  const bool is_prompted = std::any_of(seeds.marked().begin(), seeds.marked().end(),
                                       [](const Span& span) { return span.label == void_id; });
  return is_prompted ? std::nullopt : std::optional(void_id);
}

Overlap Case::overlap(const LabelMap& mask) const {
  const Overlap all(mask, truth);
  const auto skipped = unscored();
  return skipped ? all.ignoring(*skipped) : all;
}

LabelMap Case::hard_truth() const {
  LabelMap hard = truth;
  const auto skipped = unscored();
  if (const auto band = skipped ? truth.index_of(*skipped) : std::nullopt) {
    std::replace(hard.indices().begin(), hard.indices().end(), *band, hard.add_id(background));
  }
  return hard;
}

std::vector<Job> load_suite(const std::filesystem::path& suite, int every) {
  require(every > 0, "the step between cases must be positive");
  std::vector<Job> jobs = load_jobs(suite);
  std::vector<Job> chosen;
  for (std::ptrdiff_t i = 0; i < count_of(jobs); i += every) {
    chosen.push_back(std::move(at(jobs, i)));
  }
  return chosen;
}

Case load_case(const Job& job, const PromptOptions& options) {
  require(job.fault.empty(), job.fault.c_str());
  require(!job.truth.empty(), "it names no truth");
  require(job.prompt.from_mask.empty(), "a suite cannot start from a mask");
  job.prompt.check_files();
  Image image = load_image(job.image);
  Seeds seeds = load_prompt(job.prompt, image, options).seeds;
  const bool own_ids = !job.prompt.labels.empty();
  LabelMap truth = own_ids ? load_labels(job.truth) : load_truth(job.truth);
  if (!own_ids && !truth.index_of(foreground)) {
    throw Error("the truth " + job.truth.string() + " has no object: mark it with the grey 255");
  }
  check_same_size(job.truth, truth.size(), image.size());
  return {job.id, std::move(image), std::move(seeds), std::move(truth), own_ids};
}

Scores score(const Case& scored, const LabelMap& mask) {
  const Overlap all = scored.overlap(mask);
  const auto& region = scored.seeds.region();
  const Spans unmarked_pixels =
      without(region ? region->spans() : spans_of(Rect::of(mask.size()), background),
              scored.seeds.marked());
  const Overlap open(mask, scored.truth, unmarked_pixels);
  const auto skipped = scored.unscored();
  // Unscored pixels are never wrong, but they count among the unmarked.
  const double wrong =
      open.count([&](Label found, Label truth) { return found != truth && truth != skipped; });
  return {scored.own_ids ? mean_iou(all) : iou(all), mean_iou(all),
          100 * wrong / larger(open.total(), 1.0), mean_dice(all)};
}

}  // namespace strokecut::app
