#pragma once

// The methods that the suite of properties in tests/methods runs for.

#include <functional>
#include <memory>
#include <tuple>
#include <utility>

#include "strokecut/methods/diffusion.hpp"
#include "strokecut/methods/fusion.hpp"
#include "strokecut/methods/grab_cut.hpp"
#include "strokecut/methods/nc_cut.hpp"
#include "strokecut/segmenter.hpp"
#include "support/catch.hpp"

namespace strokecut::test {

/// `test_methods "*Methods - 0"` runs the suite for the first alone.
using Methods = std::tuple<Diffusion, Fusion, NcCut, GrabCut>;

/// A Segmenter whose method's type is erased. Copies share it.
struct Cutter {
  std::function<Result(const Seeds&, Progress)> run_with_progress;
  std::function<Result(const Seeds&, Result)> refine;

  [[nodiscard]] Result run(const Seeds& seeds) const { return run_with_progress(seeds, {}); }
};

template <class M>
concept HasLabelLimit = (M::max_labels > 0);

/// A method with its default options.
struct AnyMethod {
  Cutter (*make)(const Image&, const Context&);
  bool takes_many_labels;

  template <Method M>
  static AnyMethod of() {
    const auto make = [](const Image& image, const Context& context) {
      auto segmenter =
          std::make_shared<Segmenter<M>>(image, typename M::Options{}, context.executor);
      segmenter->limit_lanes(context.lanes);
      return Cutter{[=](const Seeds& seeds, Progress progress) {
                      return segmenter->run(seeds, std::move(progress));
                    },
                    [=](const Seeds& seeds, Result previous) {
                      return segmenter->refine(seeds, std::move(previous));
                    }};
    };
    return {make, !HasLabelLimit<M>};
  }

  [[nodiscard]] Cutter on(const Image& image, const Context& context = {}) const {
    return make(image, context);
  }
  [[nodiscard]] LabelMap mask(const Image& image, const Seeds& seeds) const {
    return on(image).run(seeds).labels;
  }
};

inline Seeds boxed(Size size, Rect box) {
  Seeds seeds(size);
  seeds.set_region(box);
  return seeds;
}

}  // namespace strokecut::test

/// A test case for each of Methods. Its body sees an AnyMethod `method`, and is compiled once.
#define STROKECUT_METHOD_CASE(function, name)                                                  \
  void function(const AnyMethod& method);                                                      \
  TEMPLATE_LIST_TEST_CASE(name, "[methods]", Methods) { function(AnyMethod::of<TestType>()); } \
  void function(const AnyMethod& method)
