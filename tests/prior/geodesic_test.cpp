#include "strokecut/prior/geodesic.hpp"

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace strokecut::test {

TEST_CASE("Enough sweeps give the distances of Bellman and Ford, at every width") {
  const auto neighbourhood = GENERATE(Neighbourhood::four, Neighbourhood::eight);
  Random random(11);
  for (const Size size : awkward_sizes) {
    const GridEdges costs = random_edges(size, neighbourhood, random);
    BytePlane labels(size);
    Plane<float> expected(size, unreached);
    for (int source = 0; source < 2; ++source) {
      const int i = random.below(static_cast<int>(size.area()));
      labels[i] = 7;
      expected[i] = 0;
    }
    const auto edges = list_edges(costs);
    for (int round = 0; round < size.area(); ++round) {
      for (const ListedEdge& edge : edges) {
        expected[edge.to] = smaller(expected[edge.to], expected[edge.from] + edge.value);
      }
    }
    const Plane<float> found = geodesic_distance(costs, labels, 7, 20);
    for (int i = 0; i < size.area(); ++i) {
      REQUIRE_THAT(found[i], WithinAbs(expected[i], 1e-4));
    }
    for (const Context& context : every_context()) {
      CHECK(geodesic_distance(costs, labels, 7, 20, context) == found);
    }
  }
}

TEST_CASE("One round of sweeps runs the length of a row both ways") {
  GridEdges costs({100, 1}, Neighbourhood::four);
  costs.along[0].fill(1);
  costs.clear_border(0);
  BytePlane labels(costs.size());
  labels[40] = 1;
  const Plane<float> found = geodesic_distance(costs, labels, 1, 1);
  CHECK(found[0] == 40);
  CHECK(found[99] == 59);
  CHECK(geodesic_distance(costs, labels, 2) == Plane<float>(costs.size(), unreached));
}

}  // namespace strokecut::test
