#include "strokecut/segmenter.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::second_thoughts {

constexpr Size size = {90, 30};
constexpr Rect clicked = {0, 0, 20, 30};
constexpr Rect found = {25, 0, 5, 30};
constexpr Rect doubtful = {35, 0, 20, 30};
constexpr Rect settled = {70, 0, 20, 30};

/// At first it finds one strip and denies the others, one barely. In a correction it wants all.
struct Wavering {
  struct Options {};
  struct Prepared {};

  static std::optional<detail::Sighting> locate(const detail::Query&, const Options&,
                                                const Context&) {
    return detail::Sighting{detail::Box::of(Rect::of(size)), Plane<float>(size), Rect::of(size)};
  }
  static Prepared prepare(const Canvas&, const Options&, const Context&) { return {}; }
  static Estimate run(const Prepared&, const Prompt& prompt, const Options&, const Context&) {
    Estimate estimate{IndexPlane(size), {Plane<float>(size), Plane<float>(size)}};
    for (int i = 0; i < size.area(); ++i) {
      const Point pixel{i % size.width, i / size.width};
      const bool in_strip =
          clicked.contains(pixel) || doubtful.contains(pixel) || settled.contains(pixel);
      const float first = doubtful.contains(pixel) ? 0.4F : 0.001F;
      const bool is_wanted = found.contains(pixel) || (in_strip && !prompt.previous.empty());
      const float object = is_wanted ? 0.99F : first;
      estimate.labels[i] = object > 0.5F ? 1 : 0;
      estimate.probabilities[0][i] = 1 - object;
      estimate.probabilities[1][i] = object;
    }
    return estimate;
  }
};

TEST_CASE("In a correction a doubtful part follows new evidence, and a settled part stays") {
  Segmenter<Wavering> segmenter(scene(size, disc({45, 15}, 10)));
  Seeds seeds(size);
  seeds.set_region(Rect::of(size));
  const Result first = segmenter.run(seeds);
  seeds.add_click(foreground, {10, 15});
  CHECK(overlap(segmenter.refine(seeds, first).labels, [](int x, int y) {
          return found.contains({x, y}) || clicked.contains({x, y}) || doubtful.contains({x, y});
        }) == 1);
  // A mask from elsewhere has no doubts on record.
  CHECK(overlap(segmenter.refine(seeds, Result::from_mask(first.labels)).labels, [](int x, int y) {
          return found.contains({x, y}) || clicked.contains({x, y});
        }) == 1);
}

}  // namespace strokecut::test::second_thoughts
