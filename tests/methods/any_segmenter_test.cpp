#include "strokecut/any_segmenter.hpp"

#include "support/methods.hpp"
#include "support/scenes.hpp"
#include "support/warmth.hpp"

namespace strokecut::test::any {

TEST_CASE("AnySegmenter runs the method that is named, with the options that are given") {
  const Image image = scene({80, 60}, disc({40, 30}, 15), 40);
  CHECK(AnySegmenter("fusion", image).as<Fusion>() != nullptr);
  CHECK(AnySegmenter("diffusion", image).as<Diffusion>() != nullptr);
  CHECK(AnySegmenter("nccut", image).as<NcCut>() != nullptr);
  CHECK(AnySegmenter("grabcut", image).as<GrabCut>() != nullptr);
  CHECK(AnySegmenter("grabcut", image).as<NcCut>() == nullptr);
  CHECK(mentions(error_of([&] { return AnySegmenter("NC", image); }),
                 "\"NC\": choose from fusion, diffusion, nccut, grabcut"));

  NcCut::Options options;
  options.scale.working_pixels = 300;
  const Seeds seeds = boxed(image.size(), {20, 10, 40, 40});
  AnySegmenter any(options, image);
  CHECK(any.run(seeds).probability(foreground) ==
        Segmenter<NcCut>(image, options).run(seeds).probability(foreground));
  CHECK(any.as<NcCut>()->grid().size.area() < 400);
  CHECK(AnySegmenter(Segmenter<Warmth>(image)).run(seeds).labels ==
        Segmenter<Warmth>(image).run(seeds).labels);
}

TEST_CASE("AnySegmenter shares an Image's pixels, and copies a view's") {
  const Image image = scene({20, 20}, disc({10, 10}, 5));
  const auto first = [](const ImageView& view) {
    return static_cast<const void*>(view.row<std::uint8_t>(0));
  };
  CHECK(first(AnySegmenter("fusion", image).image()) == first(image));
  CHECK(first(AnySegmenter("fusion", ImageView(image)).image()) != first(image));
}

}  // namespace strokecut::test::any
