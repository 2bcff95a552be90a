#include "strokecut/methods/grab_cut.hpp"

#include <utility>

#include "strokecut/methods/cut/correct_locally.hpp"
#include "strokecut/methods/cut/iterated_cut.hpp"

namespace strokecut {

STROKECUT_DEFINE GrabCut::Prepared GrabCut::prepare(Canvas canvas, const Options& options,
                                                    const Context& context) {
  return {std::move(canvas.rgb), options, context};
}

STROKECUT_DEFINE Estimate GrabCut::run(Prepared& image, const Prompt& prompt,
                                       const Options& options, const Context& context) {
  const detail::RegionTerms no_forest(image.graph);
  detail::IteratedCut loop(image, prompt, options, context);
  while (!loop.finished()) {
    loop.fit_colour_models();
    loop.cut(no_forest);
  }
  return std::move(loop).estimate();
}

STROKECUT_DEFINE Estimate GrabCut::refine(Prepared& image, const Prompt& prompt,
                                          const Options& options, const Context& context) {
  return options.local_corrections ? detail::correct_locally(image, prompt, context)
                                   : run(image, prompt, options, context);
}

}  // namespace strokecut
