#include "strokecut/pipeline/driver.hpp"

#include <string>
#include <utility>

#include "strokecut/image/read_colours.hpp"
#include "strokecut/image/survey.hpp"
#include "strokecut/pipeline/pipeline.hpp"

namespace strokecut::detail {

STROKECUT_DEFINE Result Driver::run(const Seeds& seeds, const Solver& solver, Progress progress) {
  Monitor monitor(std::move(progress));
  const Context context{executor_, lanes_, &monitor};
  Result result = detail::run(begin(seeds, solver, context), seeds);
  result.summary.stages = monitor.finish();
  return result;
}

STROKECUT_DEFINE Result Driver::refine(const Seeds& seeds, Result& previous, const Solver& solver,
                                       Progress progress) {
  check_size("the mask to correct is ", previous.labels.size());
  Monitor monitor(std::move(progress));
  const Context context{executor_, lanes_, &monitor};
  Revision revision = detail::refine(begin(seeds, solver, context), seeds, previous);
  revision.result.summary.stages = monitor.finish();
  return std::move(revision).applied_to(previous.labels);
}

STROKECUT_DEFINE ValueRange Driver::range_of(const Grid& grid) const {
  return range_in(image_, grid, scale_);
}

STROKECUT_DEFINE Canvas Driver::canvas(const Grid& grid, ValueRange range,
                                       const Context& context) const {
  return {grid, read_colours(image_, grid, Rect::of(grid.size), range, context)};
}

STROKECUT_DEFINE void Driver::check_size(const char* subject, Size size) const {
  if (size != image_.size()) {
    throw Error(subject + to_string(size) + " but the image is " + to_string(image_.size()));
  }
}

STROKECUT_DEFINE Call Driver::begin(const Seeds& seeds, const Solver& solver,
                                    const Context& context) {
  check_size("the seeds are ", seeds.size());
  require(scale_.working_pixels > 0, "scale.working_pixels must be positive");
  require(is_finite(static_cast<float>(scale_.margin.value_or(0))), "scale.margin must be finite");
  context.begin_stage("seeds", 0);
  if (!transparent_) {
    check_finite(image_, context);
    transparent_ = transparent_pixels(image_, context);
  }
  return {image_, *transparent_, scale_, context, solver};
}

}  // namespace strokecut::detail
