#include <algorithm>
#include <cmath>
#include <vector>

#include "strokecut/maxflow/grid_cut.hpp"
#include "strokecut/prior/colour_prior.hpp"
#include "strokecut/prior/geodesic_prior.hpp"
#include "strokecut/prior/paired_prior.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"

namespace strokecut::test {

TEST_CASE("The colour prior follows its formulas") {
  // Seeds at lightness 0, 0, 0 and 0.4 for label 0, and 1 for label 1; label 2 has none.
  ColourPlanes lab({6, 1});
  BytePlane seeds(lab.size());
  lab.channels[0][3] = 0.4F;
  lab.channels[0][4] = 1;
  lab.channels[0][5] = 0.5F;
  seeds[4] = 1;
  seeds[5] = unmarked;
  const auto prior = [&](ColourLikelihood likelihood, bool smooth) {
    return colour_prior(lab, seeds, 3, {.likelihood = likelihood, .smooth = smooth});
  };
  const LabelPlanes nearest = prior(ColourLikelihood::nearest_centre, false);
  CHECK_THAT(nearest[0][5], WithinAbs(std::exp(-0.1) / (std::exp(-0.1) + std::exp(-0.5)), 1e-5));
  CHECK(nearest[2][5] < 1e-9);

  const auto kernel = [](double distance) { return 1 / square(square(distance) + square(0.03)); };
  const double first = std::sqrt(0.75 * kernel(0.5) + 0.25 * kernel(0.1));
  const Plane<float> mixture = prior(ColourLikelihood::mixture, false)[0];
  CHECK_THAT(mixture[5], WithinAbs(first / (first + std::sqrt(kernel(0.5))), 1e-5));

  const Plane<float> smoothed = prior(ColourLikelihood::mixture, true)[0];
  CHECK_THAT(smoothed[4], WithinAbs((mixture[3] + 2 * mixture[4] + mixture[5]) / 4, 1e-6));
  CHECK_THAT(smoothed[5], WithinAbs((mixture[4] + 3 * mixture[5]) / 4, 1e-6));
}

TEST_CASE("The paired prior is Eq. 9 to 18 written out") {
  Random random(6);
  for (const Size size : {Size{1, 9}, Size{9, 1}, Size{17, 6}}) {
    const GridEdges weights = random_edges(size, Neighbourhood::four, random);
    const LabelPlanes prior = random_prior(size, 2, random);
    const Plane<float>& b = prior[0];
    const Plane<float>& f = prior[1];
    const auto edges = list_edges(weights);
    double mean = 0;
    for (const ListedEdge& edge : edges) {
      mean += square(f[edge.from] - f[edge.to]) / static_cast<double>(edges.size());
    }
    Plane<double> object(size);
    Plane<double> rest(size);
    for (const auto [i, j, w] : edges) {
      const double similarity = (w + std::exp(-square(f[i] - f[j]) / (2 * mean))) / 2;
      const double ff = similarity * (f[i] + f[j]) / 2;
      const double fb = (1 - similarity) * (f[i] + b[j]) / 2;
      const double bf = (1 - similarity) * (b[i] + f[j]) / 2;
      const double bb = similarity * (b[i] + b[j]) / 2;
      object[i] += ff + fb;
      rest[i] += bb + bf;
    }
    const LabelPlanes found = paired_prior(prior, paired_similarity(weights, prior));
    for (int i = 0; i < size.area(); ++i) {
      REQUIRE_THAT(found[1][i], WithinAbs(object[i] / (object[i] + rest[i]), 1e-5));
      REQUIRE_THAT(found[0][i], WithinAbs(rest[i] / (object[i] + rest[i]), 1e-5));
    }
  }
}

TEST_CASE("The paired prior of many labels sums to 1, with the same bits at every width") {
  Random random(7);
  for (const Size size : awkward_sizes) {
    const GridEdges weights = random_edges(size, Neighbourhood::eight, random);
    const LabelPlanes prior = random_prior(size, 3, random);
    const LabelPlanes found = paired_prior(prior, paired_similarity(weights, prior));
    for (int i = 0; i < size.area(); ++i) {
      REQUIRE_THAT(found[0][i] + found[1][i] + found[2][i], WithinAbs(1, 1e-5));
    }
    for (const Context& context : every_context()) {
      CHECK(paired_prior(prior, paired_similarity(weights, prior, context), context) == found);
    }
  }
}

TEST_CASE("The geodesic prior parts the labels at an edge, not halfway") {
  constexpr Size size = {21, 1};
  GridEdges squared(size, Neighbourhood::four);
  squared.along[0][4] = 1;  // Twenty times the mean.
  BytePlane seeds(size, unmarked);
  seeds[0] = 0;
  seeds[20] = 1;
  const LabelPlanes found = geodesic_prior(LabelPlanes(2, Plane<float>(size, 0.5F)),
                                           contrast_costs(squared, 1), seeds, {1, 1});
  CHECK_THAT(found[0][4] / found[1][4], WithinAbs((1 + 36.0) / (1 + 4.0), 1e-3));
  CHECK_THAT(found[0][5] / found[1][5], WithinAbs((1 + 15.0) / (1 + 25.0), 1e-3));
}

TEST_CASE("Blocks give the same for a view with gaps between its rows as for a plane") {
  constexpr Rect part = {3, 2, 19, 7};
  Random random(9);
  BytePlane marks({25, 11});
  std::generate(marks.begin(), marks.end(), [&] {
    return static_cast<std::uint8_t>(random.below(9) < 2 ? random.below(2) : unmarked);
  });
  const PlaneView<std::uint8_t> view = marks.view().crop(part);
  const BytePlane seeds = marks.crop(part);
  const GridEdges costs = random_edges(part.size(), Neighbourhood::eight, random);
  const LabelPlanes prior = random_prior(part.size(), 2, random);
  const ColourPlanes lab(part.size());
  CHECK(geodesic_distance(costs, view, 1) == geodesic_distance(costs, seeds, 1));
  CHECK(geodesic_prior(prior, costs, view) == geodesic_prior(prior, costs, seeds));
  CHECK(colour_prior(lab, view, 2) == colour_prior(lab, seeds, 2));
  CHECK(blurred(prior[0].view().crop({1, 1, 17, 5})) == blurred(prior[0].crop({1, 1, 17, 5})));
  CHECK(GridCut().solve(costs, prior[0].view(), view) == GridCut().solve(costs, prior[0], seeds));
}

}  // namespace strokecut::test
