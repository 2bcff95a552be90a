#include "strokecut/superpixel/slic.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "strokecut/graph/region_graph.hpp"
#include "strokecut/superpixel/region_statistics.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::superpixels {

ColourPlanes noisy(Size size, const Shape& shape, float noise) {
  Random random(5);
  ColourPlanes colours(size);
  for (Plane<float>& channel : colours.channels) {
    for (int i = 0; i < channel.area(); ++i) {
      channel[i] = (shape(i % size.width, i / size.width) ? 0.6F : 0.1F) + noise * random.uniform();
    }
  }
  return colours;
}

/// Numbers the 4-connected pieces in reading order, by flood fill.
Superpixels flooded(const Plane<std::int32_t>& labels) {
  Superpixels pieces{Plane<std::int32_t>(labels.size(), -1)};
  for (int i = 0; i < labels.area(); ++i) {
    if (pieces.labels[i] >= 0) {
      continue;
    }
    for (std::vector<Point> open = {{i % labels.width(), i / labels.width()}}; !open.empty();) {
      const Point p = open.back();
      open.pop_back();
      if (Rect::of(labels.size()).contains(p) && pieces.labels(p) < 0 && labels(p) == labels[i]) {
        pieces.labels(p) = pieces.count;
        open.insert(open.end(), {{p.x + 1, p.y}, {p.x - 1, p.y}, {p.x, p.y + 1}, {p.x, p.y - 1}});
      }
    }
    ++pieces.count;
  }
  return pieces;
}

const Shape checkers = [](int x, int y) { return (x + y) % 2 == 0; };

TEST_CASE("Superpixels are connected and in reading order, whatever the image") {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const auto side = [&] { return 1 + random.below(random.below(3) == 0 ? 3 : 110); };
    const Size size = {side(), side()};
    const SlicOptions options = {1 + random.below(trial % 2 == 0 ? 12 : 400),
                                 trial % 3 == 0 ? std::nullopt : std::optional(0.1F),
                                 1 + random.below(5)};
    CAPTURE(size.width, size.height, options.count, trial);
    const Shape shape = trial % 5 == 0 ? checkers : disc({30, 30}, 20);
    const Superpixels found =
        slic(noisy(size, shape, 0.3F * static_cast<float>(trial % 4)), options);
    CHECK(found == flooded(found.labels));
  }
}

TEST_CASE("Superpixels follow an edge, and are about as many as asked for") {
  const Shape object = disc({70, 50}, 33);
  for (const auto compactness : {std::optional(0.12F), std::optional<float>()}) {
    const Superpixels found = slic(noisy({150, 110}, object, 0.05F), {120, compactness, 5});
    CHECK((found.count > 100 && found.count < 140));
    const auto inside = sum_over_regions<int>(found, [&](std::ptrdiff_t i) {
      return static_cast<int>(object(static_cast<int>(i % 150), static_cast<int>(i / 150)));
    });
    const auto areas = region_areas(found);
    int astray = 0;
    for (int r = 0; r < found.count; ++r) {
      astray += smaller(inside[r], areas[r] - inside[r]);
    }
    CHECK(astray < 10);
  }
}

TEST_CASE("Superpixels and inhomogeneity have the same bits at every width and thread count") {
  const ColourPlanes image = noisy({203, 171}, disc({90, 80}, 50), 0.4F);
  for (const Context& context : every_context()) {
    CHECK(slic(image, {200}, context) == slic(image, {200}));
    CHECK(slic(image, {37, 0.2F, 3}, context) == slic(image, {37, 0.2F, 3}));
    CHECK(inhomogeneity(image, context) == inhomogeneity(image));
  }
}

TEST_CASE("Bad options for superpixels are named") {
  const ColourPlanes image({4, 4});
  CHECK(mentions(error_of([&] { slic(image, {-3}); }), "-3"));
  CHECK(mentions(error_of([&] { slic(image, {4, 0.0F}); }), "compactness"));
  CHECK(mentions(error_of([&] { slic({}, {}); }), "one pixel"));
}

TEST_CASE("The region graph has each border once, with its length") {
  const Superpixels regions = slic(noisy({61, 47}, disc({30, 20}, 15), 0.5F), {40});
  std::map<std::pair<int, int>, int> expected;
  for (int i = 0; i < regions.labels.area(); ++i) {
    for (const int j : {i % 61 < 60 ? i + 1 : i, i / 61 < 46 ? i + 61 : i}) {
      if (regions.labels[i] != regions.labels[j]) {
        ++expected[std::minmax(regions.labels[i], regions.labels[j])];
      }
    }
  }
  const RegionGraph graph(regions.labels, regions.count);
  REQUIRE(graph.edges().size() == expected.size());
  for (int i = 0; i < count_of(graph.edges()); ++i) {
    const RegionGraph::Edge edge = at(graph.edges(), i);
    CHECK(expected.at({edge.first, edge.second}) == edge.length);
    CHECK(graph.edge_between(edge.first, edge.second) == i);
    CHECK(graph.edge_between(edge.second, edge.first) == i);
  }
  CHECK(graph.edge_between(0, regions.count - 1) == -1);
  CHECK(mentions(error_of([&] { return RegionGraph(regions.labels, 7); }), "graph's 7"));
}

TEST_CASE("Mean colours and inhomogeneity have their known values at a step") {
  const ColourPlanes step = noisy(
      {20, 6}, [](int x, int) { return x >= 10; }, 0);
  const Superpixels halves = slic(step, {2});
  const ColourPlanes means = mean_colours(halves, region_areas(halves), step);
  CHECK_THAT(means[0][1], WithinAbs(0.1, 1e-6));
  CHECK_THAT(means[1][2], WithinAbs(0.6, 1e-6));
  // Both factors are at their largest beside the step, and Sobel's is 0 elsewhere.
  const Plane<float> uneven = inhomogeneity(step);
  for (int x = 0; x < 20; ++x) {
    CHECK_THAT(uneven(x, 0), WithinAbs(x == 9 || x == 10 ? 1 : 0, 1e-4));
  }
  CHECK(inhomogeneity(ColourPlanes({5, 3})) == Plane<float>({5, 3}));
}

}  // namespace strokecut::test::superpixels
