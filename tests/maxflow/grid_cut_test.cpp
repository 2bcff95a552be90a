#include "strokecut/maxflow/grid_cut.hpp"

#include <limits>

#include "maxflow/oracle.hpp"
#include "strokecut/core/random.hpp"
#include "support/catch.hpp"

namespace strokecut::test {
namespace {

struct GridProblem {
  GridEdges weights;
  Plane<float> unary;
  BytePlane fixed;

  GridProblem(Size size, Neighbourhood neighbourhood)
      : weights(size, neighbourhood), unary(size), fixed(size, unmarked) {}

  /// Draws the costs in `part` anew. A small `range` makes many ties.
  void scramble(Random& random, Rect part, int range) {
    for (int y = part.y; y < part.bottom(); ++y) {
      for (int x = part.x; x < part.right(); ++x) {
        unary(x, y) = static_cast<float>(random.below(4 * range + 1) - 2 * range);
        fixed(x, y) = random.below(20) == 0 ? static_cast<std::uint8_t>(random.below(2)) : unmarked;
        for (Plane<float>& plane : weights.along) {
          plane(x, y) = static_cast<float>(random.below(range));
        }
      }
    }
    for (int d = 0; d < weights.directions(); ++d) {
      weights.clear_border(d);
    }
  }

  [[nodiscard]] CutProblem as_graph() const {
    CutProblem graph{{}, {unary.begin(), unary.end()}, {fixed.begin(), fixed.end()}};
    for (int d = 0; d < weights.directions(); ++d) {
      const Rect origins = weights.origins(d);
      for (int y = origins.y; y < origins.bottom(); ++y) {
        for (int x = origins.x; x < origins.right(); ++x) {
          const Point to = Point{x, y} + at(forward_steps, d);
          graph.edges.push_back(
              {y * fixed.width() + x, to.y * fixed.width() + to.x, at(weights.along, d)(x, y)});
        }
      }
    }
    return graph;
  }

  Sides solve(GridCut& cut, const Context& context = {}) const {
    const BytePlane labels = cut.solve(weights, unary, fixed, context);
    return {labels.begin(), labels.end()};
  }

  [[nodiscard]] Sides expected() const { return AugmentingPaths(as_graph()).cut(); }
};

GridProblem random_grid(Random& random, Size size, int range) {
  GridProblem problem(size, random.below(2) == 0 ? Neighbourhood::four : Neighbourhood::eight);
  problem.scramble(random, Rect::of(size), range);
  return problem;
}

TEST_CASE("A grid's cut is the smallest of the best, by exhaustive search") {
  Random random(1);
  GridCut cut;
  for (int trial = 0; trial < 600; ++trial) {
    const Size size{1 + trial / 5 % 4, 1 + trial / 20 % 3};
    const GridProblem problem = random_grid(random, size, 2 + trial % 5);
    REQUIRE(problem.solve(cut) == cut_exhaustively(problem.as_graph()));
  }
}

TEST_CASE("A grid's cut agrees with augmenting paths, warm or cold and at every width") {
  Random random(2);
  GridCut warm;
  for (int trial = 0; trial < 24; ++trial) {
    const Size size{1 + random.below(40), 1 + random.below(24)};
    GridProblem problem = random_grid(random, size, trial % 2 == 0 ? 4 : 10'000);
    for (const auto lanes : {simd::Lanes::four, simd::Lanes::eight, simd::Lanes::sixteen}) {
      const Context context{.lanes = lanes};
      const Sides expected = problem.expected();
      GridCut cold;
      REQUIRE(problem.solve(cold, context) == expected);
      REQUIRE(problem.solve(warm, context) == expected);

      const Rect edit{random.below(size.width), random.below(size.height), 9, 9};
      problem.scramble(random, intersection(edit, Rect::of(size)), 1 << random.below(16));
    }
  }
}

TEST_CASE("A wide grid without fixed pixels, whose excesses are levelled first, is cut exactly") {
  Random random(5);
  for (int trial = 0; trial < 6; ++trial) {
    GridProblem problem = random_grid(random, {17 + 9 * trial, 14}, trial % 2 == 0 ? 4 : 10'000);
    problem.fixed.fill(unmarked);
    problem.unary[random.below(200)] = 1e12F;
    problem.unary[random.below(200)] = -1e12F;
    const Sides expected = problem.expected();
    for (const auto lanes : {simd::Lanes::four, simd::Lanes::eight, simd::Lanes::sixteen}) {
      GridCut cold;
      REQUIRE(problem.solve(cold, {.lanes = lanes}) == expected);
    }
  }
}

TEST_CASE("Flow between a few distant terminals, which takes detours, gives the exact cut") {
  Random random(6);
  GridCut cut;
  for (int trial = 0; trial < 20; ++trial) {
    GridProblem problem = random_grid(random, {40, 30}, 2);
    for (Plane<float>& plane : problem.weights.along) {
      for (float& weight : plane) {
        weight *= static_cast<float>(1 << random.below(12));
      }
    }
    problem.fixed.fill(unmarked);
    problem.unary.fill(0);
    for (const float term : {3000.0F, 9000.0F, -4000.0F, -8000.0F}) {
      problem.unary[random.below(40 * 30)] = term;
    }
    REQUIRE(problem.solve(cut) == problem.expected());
  }
}

TEST_CASE("A band may move between calls, and what lies outside it is never read as a cost") {
  Random random(3);
  GridCut cut;
  for (int trial = 0; trial < 30; ++trial) {
    GridProblem problem = random_grid(random, {70 + trial / 10, 30}, 50);
    const Point centre{random.below(70), random.below(30)};
    for (int y = 0; y < 30; ++y) {
      for (int x = 0; x < problem.fixed.width(); ++x) {
        const int distance = square(x - centre.x) + square(y - centre.y);
        if (distance < square(12) || distance > square(16)) {
          problem.fixed(x, y) = distance < square(12) ? 1 : 0;
          problem.unary(x, y) = std::numeric_limits<float>::quiet_NaN();
        }
      }
    }
    if (trial % 3 == 0) {
      cut.forget_flow();
    }
    REQUIRE(problem.solve(cut) == problem.expected());
  }
}

TEST_CASE("A grid's cut does not depend on the unit of its costs") {
  Random random(4);
  const GridProblem problem = random_grid(random, {23, 17}, 8);
  GridCut cut;
  for (const float unit : {0x1p123F, 0x1p-100F, 1.0F}) {
    GridProblem scaled = problem;
    const auto rescale = [unit](Plane<float>& plane) {
      std::for_each(plane.begin(), plane.end(), [unit](float& cost) { cost *= unit; });
    };
    rescale(scaled.unary);
    std::for_each(scaled.weights.along.begin(), scaled.weights.along.end(), rescale);
    CHECK(scaled.solve(cut) == problem.expected());
  }
}

TEST_CASE("The largest unary terms beat eight of the heaviest edges, without overflow") {
  Random random(5);
  GridProblem problem({33, 9}, Neighbourhood::eight);
  for (int d = 0; d < 4; ++d) {
    at(problem.weights.along, d).fill(std::nextafter(2.0F, 0.0F));
    problem.weights.clear_border(d);
  }
  GridCut cut;
  for (int trial = 0; trial < 5; ++trial) {
    Sides expected;
    for (float& term : problem.unary) {
      expected.push_back(random.below(8) == 0 ? 1 : 0);
      term = std::numeric_limits<float>::max() * (expected.back() == 1 ? 1.0F : -1.0F);
    }
    CHECK(problem.solve(cut) == expected);
  }
}

TEST_CASE("A cut that is cancelled at any point gives the right answer next time") {
  Random random(6);
  const GridProblem problem = random_grid(random, {30, 20}, 100);
  const Sides expected = problem.expected();
  for (int polls = 0; polls < 6; ++polls) {
    GridCut cut;
    Monitor monitor([left = polls](double) mutable { return left-- > 0; });
    CHECK_THROWS_AS(problem.solve(cut, {.monitor = &monitor}), Cancelled);
    CHECK(problem.solve(cut) == expected);
  }
}

TEST_CASE("A bad grid is refused by name") {
  GridCut cut;
  const GridProblem good({5, 4}, Neighbourhood::eight);
  const auto error_after = [&](const auto& spoil) {
    GridProblem problem = good;
    spoil(problem);
    return error_of([&] { problem.solve(cut); });
  };
  using Limits = std::numeric_limits<float>;
  for (const float bad : {-1.0F, Limits::infinity(), Limits::quiet_NaN()}) {
    CHECK(mentions(error_after([&](auto& p) { p.weights.along[3](2, 1) = bad; }), "weight at 2,1"));
  }
  CHECK(mentions(error_after([](auto& p) { p.unary(4, 3) = Limits::infinity(); }),
                 "unary term at 4,3 is inf"));
  CHECK(mentions(error_after([](auto& p) { p.weights.along[0](4, 0) = 1; }), "leaves the image"));
  CHECK(mentions(error_after([](auto& p) { p.unary = Plane<float>({4, 5}); }), "4x5"));
  CHECK(mentions(error_after([](auto& p) { p.weights = {}; }), "directions"));
  CHECK(error_after([](auto& p) { p.weights.along[0](0, 0) = -0.0F; }).empty());
}

}  // namespace
}  // namespace strokecut::test
