#include "strokecut/clustering/kmeans.hpp"

#include <algorithm>
#include <vector>

#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {

TEST_CASE("A large sample takes one colour from each share, though their product passes 32 bits") {
  ColourPlanes colours({400, 300});
  for (int i = 0; i < 400 * 300; ++i) {
    colours.channels[0][i] = static_cast<float>(i / 2);  // NOLINT(*-integer-division)
  }
  const std::vector<Colour> sample = sample_colours(colours, BytePlane(colours.size()), 0, 60'000);
  REQUIRE(sample.size() == 60'000);
  int misplaced = 0;
  for (int i = 0; i < count_of(sample); ++i) {
    misplaced += static_cast<int>(at(sample, i)[0] != static_cast<float>(i));
  }
  CHECK(misplaced == 0);
}

TEST_CASE("k-means finds the means of separate clouds, at every width") {
  const std::vector<Colour> means = {{0, 0, 0}, {1, 0, 0}, {0, 1, 1}, {1, 1, -1}};
  Random random(3);
  std::vector<Colour> colours;
  for (int i = 0; i < 1003; ++i) {
    Colour colour = at(means, i % 4);
    for (float& value : colour) {
      value += 0.02F * (random.uniform() - 0.5F);
    }
    colours.push_back(colour);
  }
  const auto centres = kmeans(colours, {.clusters = 4});
  for (const Colour& mean : means) {
    CHECK(std::any_of(centres.begin(), centres.end(), [&](const Colour& centre) {
      return squared_distance(centre, mean) < square(0.002F);
    }));
  }
  for (const Context& context : every_context()) {
    CHECK(kmeans(colours, {.clusters = 9}, context) == kmeans(colours, {.clusters = 9}));
  }
}

TEST_CASE("k-means gives no more centres than there are different colours") {
  std::vector<Colour> colours(40, {0.1F, 0.2F, 0.3F});
  CHECK(kmeans(colours) == std::vector<Colour>{colours[0]});
  colours[37] = {1, 1, 1};
  CHECK(kmeans(colours).size() == 2);
  CHECK(kmeans({}).empty());
  CHECK(mentions(error_of([&] { kmeans(colours, {.clusters = 257}); }), "257"));
}

TEST_CASE("The nearest centres are those of a plain search") {
  Random random(5);
  ColourPlanes colours;
  for (Plane<float>& channel : colours.channels) {
    channel = random_plane({37, 11}, random);
  }
  std::vector<Colour> centres(max_clusters);
  for (Colour& centre : centres) {
    centre = {random.uniform(), random.uniform(), random.uniform()};
  }
  BytePlane expected(colours.size());
  for (int i = 0; i < expected.area(); ++i) {
    const auto nearest = std::min_element(centres.begin(), centres.end(), [&](auto& a, auto& b) {
      return squared_distance(colours[i], a) < squared_distance(colours[i], b);
    });
    expected[i] = static_cast<std::uint8_t>(nearest - centres.begin());
  }
  for (const Context& context : every_context()) {
    CHECK(nearest_centres(colours, centres, context) == expected);
  }
}

TEST_CASE("A sample takes one pixel from each equal share of a label") {
  ColourPlanes colours({30, 10});
  BytePlane labels(colours.size());
  for (int i = 0, rank = 0; i < labels.area(); ++i) {
    labels[i] = i % 6 < 2 ? 1 : 0;
    colours.channels[0][i] = labels[i] == 1 ? static_cast<float>(rank++) : -10.0F;
  }
  for (const int most : {20, 100, 1000}) {
    const auto sample = sample_colours(colours, labels, 1, most);
    REQUIRE(count_of(sample) == smaller(most, 100));
    for (int i = 0; i < count_of(sample); ++i) {
      CHECK(static_cast<int>(at(sample, i)[0]) / (100 / count_of(sample)) == i);
    }
  }
  CHECK(sample_colours(colours, labels, 2, 10).empty());
}

}  // namespace strokecut::test
