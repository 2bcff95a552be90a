#pragma once

// What the suite of properties in tests/methods needs. It runs for each of `method_names`.

#include <string>
#include <string_view>

#include "strokecut/any_segmenter.hpp"
#include "support/catch.hpp"

namespace strokecut::test {

/// A method with its default options.
struct NamedMethod {
  std::string_view name;

  [[nodiscard]] bool takes_many_labels() const { return name == "fusion" || name == "diffusion"; }
  [[nodiscard]] AnySegmenter on(const Image& image, const Context& context = {}) const {
    AnySegmenter segmenter(name, image, context.executor);
    segmenter.limit_lanes(context.lanes);
    return segmenter;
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

/// A test case with a section for each method, whose body sees a NamedMethod `method`.
/// `test_methods -c nccut` runs those of one method.
#define STROKECUT_METHOD_CASE(function, title)         \
  void function(const NamedMethod& method);            \
  TEST_CASE(title, "[methods]") {                      \
    for (const std::string_view name : method_names) { \
      DYNAMIC_SECTION(name) { function({name}); }      \
    }                                                  \
  }                                                    \
  void function(const NamedMethod& method)
