#include "editor/solver.hpp"

#include <algorithm>

#include "strokecut/output/display.hpp"
#include "strokecut/output/matte.hpp"
#include "strokecut/output/probability_image.hpp"

namespace strokecut::editor {

Solution Solution::of(const Result& result) {
  Solution solution{result.labels.size(), spans_of(result.labels, background), result.labels.ids(),
                    result.provenance, result.predicted_iou};
  std::sort(solution.ids.begin(), solution.ids.end());
  return solution;
}

Result Solution::result() const {
  Result result = Result::from_mask(LabelMap(BytePlane(size), ids));
  for (const Span& span : spans) {
    std::fill_n(&result.labels.indices()(span.begin, span.y), span.end - span.begin,
                result.labels.add_id(span.label));
  }
  result.provenance = provenance;
  result.predicted_iou = predicted_iou;
  return result;
}

AnySegmenter& Solver::segmenter(const std::string& method) {
  if (!segmenters_.contains(method)) {
    segmenters_.emplace(method, app::make_segmenter({method}, image_, executor_));
  }
  return segmenters_.at(method);
}

Solution Solver::solve(const std::string& method, const Seeds& seeds, const Solution* previous,
                       const Progress& progress) {
  prepared_for_.reset();
  const Result result = previous != nullptr
                            ? segmenter(method).refine(seeds, previous->result(), progress)
                            : segmenter(method).run(seeds, progress);
  if (result.summary.iterations > 0) {  // Otherwise the method was not called.
    prepared_for_ = result.provenance;
  }
  return Solution::of(result);
}

Layer Solver::cut_out(const Solution& solution, const Progress& progress) const {
  Monitor monitor(progress);
  const Context context{.executor = executor_, .monitor = &monitor};
  const Image shown =
      image_.sample_type() == SampleType::uint8 ? image_ : display_rgb(image_, context);
  return {.image = strokecut::cut_out(shown, solution.result().labels, {}, context)};
}

Layer Solver::probability(const Solution& solution, Label label, const Progress& progress) const {
  Monitor monitor(progress);
  const Context context{.executor = executor_, .monitor = &monitor};
  return {.image = probability_image<std::uint8_t>(solution.result(), {label}, context),
          .remark = solution.is_certain() ? "This mask came without probabilities."
                                          : "The chosen label's probability: blue is 0, yellow 1."};
}

Layer Solver::regions(const std::string& method, const Seeds& seeds, const Solution& solution,
                      bool with_forest, const Progress& progress) {
  if (with_forest) {
    return {.regions = forest_of(image_, seeds, executor_, progress),
            .remark = "NC-Cut's T: yellow is joined to the background, blue is not."};
  }
  const std::string stand_in = "nccut";
  const bool own = has_regions(segmenter(method));
  const std::string& source = own ? method : stand_in;
  if (!own || !prepared_for_ || prepared_for_ != solution.provenance) {
    solve(source, seeds, nullptr, progress);
  }
  const char* remark = own ? "" : "These are NC-Cut's: the chosen method has none.";
  return {.regions = regions_of(segmenter(source)), .remark = remark};
}

}  // namespace strokecut::editor
