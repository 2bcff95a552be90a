#include "editor/solver.hpp"

#include <utility>

#include "strokecut/objects.hpp"
#include "strokecut/output/display.hpp"
#include "strokecut/output/finish.hpp"
#include "strokecut/output/matte.hpp"
#include "strokecut/output/probability_image.hpp"

namespace strokecut::editor {

Solution::Solution(Size image, app::SharedSpans pixels, std::optional<float> prediction)
    : size(image),
      spans(std::move(pixels)),
      bounds(bounds_of(*spans)),
      area(area_of(*spans)),
      predicted_iou(prediction) {}

Solution::Solution(const Result& result)
    : Solution(result.labels.size(),
               std::make_shared<const Spans>(spans_of(result.labels, background))) {
  provenance = result.provenance;
  if (result.predicted_iou < 1) {  // Otherwise no method has had a say.
    predicted_iou = result.predicted_iou;
  }
}

Result Solution::result() const {
  Result result = Result::from_mask(app::as_label_map(size, *spans));
  result.provenance = provenance;
  result.predicted_iou = predicted_iou.value_or(1);
  return result;
}

bool Solution::contains(Point pixel) const {
  bool found = false;
  if (bounds.contains(pixel)) {
    for_each_span(*spans, {pixel.x, pixel.y, 1, 1}, [&](const Span&) { found = true; });
  }
  return found;
}

Solution union_of(const std::vector<SharedSolution>& masks, Size size) {
  if (masks.size() == 1) {
    return *masks.front();
  }
  std::vector<Span> pieces;
  for (const SharedSolution& mask : masks) {
    pieces.insert(pieces.end(), mask->spans->begin(), mask->spans->end());
  }
  return Solution(size, std::make_shared<const Spans>(united(std::move(pieces))));
}

AnySegmenter& Solver::segmenter(const std::string& method) {
  if (!segmenters_.contains(method)) {
    segmenters_.emplace(method, app::make_segmenter({method}, image_, executor_));
  }
  return segmenters_.at(method);
}

Solution Solver::solve(const app::Recipe& recipe, const Solution* previous,
                       const Progress& progress) {
  prepared_for_.reset();
  AnySegmenter& method = segmenter(recipe.method);
  const Result result = previous != nullptr
                            ? method.refine(recipe.seeds, previous->result(), progress)
                            : recipe.follow(method, progress);
  if (result.summary.iterations > 0) {  // Otherwise the method was not called.
    prepared_for_ = result.provenance;
  }
  return Solution(result);
}

std::vector<SharedSolution> Solver::solve_all(const std::string& method,
                                              const std::vector<Seeds>& prompts,
                                              const Progress& progress) const {
  std::vector<SharedSolution> masks;
  for (const Object& object :
       segment_objects(image_, prompts, default_options(method), executor_, progress)) {
    masks.push_back(std::make_shared<const Solution>(
        image_.size(), std::make_shared<const Spans>(object.spans()), object.predicted_iou));
  }
  return masks;
}

Layer Solver::cut_out(const Solution& solution, const Progress& progress) const {
  Monitor monitor(progress);
  const Context context{.executor = executor_, .monitor = &monitor};
  const Image shown =
      image_.sample_type() == SampleType::uint8 ? image_ : display_rgb(image_, context);
  MatteOptions options;
  if (solution.provenance) {
    options.seeds = solution.provenance->seeds;
  }
  const Image cut = strokecut::cut_out(shown, solution.result().labels, options, context);
  return {.on_light = Photo(on_background(cut, light_ground, context), context),
          .on_dark = Photo(on_background(cut, dark_ground, context), context)};
}

Layer Solver::probability(const Solution& solution, const Progress& progress) const {
  Monitor monitor(progress);
  const Context context{.executor = executor_, .monitor = &monitor};
  const bool has_any = solution.provenance && !solution.provenance->probabilities.empty();
  return {.probability = probability_image<std::uint8_t>(solution.result(), {foreground}, context),
          .remark = has_any ? "The object's probability: blue is 0, yellow 1."
                            : "This mask came without probabilities."};
}

Layer Solver::regions(const app::Recipe& recipe, const Solution& solution, bool with_forest,
                      const Progress& progress) {
  if (with_forest) {
    return {.regions = forest_of(image_, recipe.seeds, executor_, progress),
            .remark = "NC-Cut's T: yellow is joined to the background, blue is not."};
  }
  const bool own = has_regions(segmenter(recipe.method));
  const std::string source = own ? recipe.method : "nccut";
  if (!own || !prepared_for_ || prepared_for_ != solution.provenance) {
    solve({recipe.seeds, source}, nullptr, progress);
  }
  const char* remark = own ? "" : "These are NC-Cut's: the chosen method has none.";
  return {.regions = regions_of(segmenter(source)), .remark = remark};
}

}  // namespace strokecut::editor
