#pragma once

// Grids on which flow has far to go, or many ways to go. All their costs are whole numbers.

#include <cmath>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/random.hpp"
#include "strokecut/methods/cut/cut_image.hpp"

namespace strokecut::benchmark {

/// The pixels that have edges are 1.
using Layout = BytePlane;

/// One corridor of the given width, which winds from the border to the middle.
inline Layout spiral(int side, int width) {
  Layout open({side, side}, 1);
  const int pitch = width + 1;
  Point place{-1, width};
  Point step{1, 0};
  for (int turn = 0, length = side - width; length > pitch; ++turn) {
    for (int i = 0; i < length; ++i) {
      place = place + step;
      open(place) = 0;
    }
    step = {-step.y, step.x};
    length -= turn % 2 == 0 ? pitch : 0;
  }
  return open;
}

/// Corridors of the given width that form a tree, dug depth first.
inline Layout maze(int side, int width) {
  Layout open({side, side});
  const int pitch = width + 1;
  const auto room = [=](Point corner) { return Rect{corner.x, corner.y, width, width}; };
  Random random(1);
  std::vector<Point> trail = {{0, 0}};
  while (!trail.empty()) {
    std::vector<Point> ways;
    for (const Point step : {Point{pitch, 0}, {-pitch, 0}, {0, pitch}, {0, -pitch}}) {
      const Point next = trail.back() + step;
      if (Rect{0, 0, side - width + 1, side - width + 1}.contains(next) && open(next) == 0) {
        ways.push_back(next);
      }
    }
    if (ways.empty()) {
      trail.pop_back();
      continue;
    }
    const Point next = at(ways, random.below(count_of(ways)));
    const Rect dug = hull(room(trail.back()), room(next));
    open.paste(Layout(dug.size(), 1), Rect::of(dug.size()), dug.corner());
    trail.push_back(next);
  }
  return open;
}

/// A cost, from a pixel's place as shares of the grid's sides.
using Cost = std::function<double(double x, double y, Random&)>;

inline CutGraph graph_on(const Layout& open, Neighbourhood neighbourhood, const Cost& weight,
                         const Cost& unary) {
  const Size size = open.size();
  CutGraph graph{GridEdges(size, neighbourhood), Plane<float>(size), BytePlane(size, unmarked)};
  Random random(2);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto draw = [&](const Cost& cost) {
        const double value = cost((x + 0.5) / size.width, (y + 0.5) / size.height, random);
        return static_cast<float>(std::round(value) * open(x, y));
      };
      graph.unary(x, y) = draw(unary);
      for (int d = 0; d < graph.weights.directions(); ++d) {
        if (const Point to = Point{x, y} + at(forward_steps, d);
            Rect::of(size).contains(to) && open(to) == 1) {
          at(graph.weights.along, d)(x, y) = draw(weight);
        }
      }
    }
  }
  return graph;
}

/// Calls `visit(name, graph)` for each hard graph, of `side` squared pixels.
template <class Visit>
void for_each_hard_graph(int side, const Visit& visit) {
  const auto between = [](int least, int most) -> Cost {
    return [=](double, double, Random& random) { return least + random.below(most - least + 1); };
  };
  const Cost any_magnitude = [](double, double, Random& random) {
    return std::exp2(16 * random.uniform());
  };
  constexpr double strong = 1e6;
  const Cost ends = [](double x, double, Random&) {
    return x < 0.01 ? strong : (x > 0.99 ? -strong : 0);
  };
  const Cost corner_to_middle = [](double x, double y, Random&) {
    return x + y < 0.02 ? strong : (std::hypot(x - 0.5, y - 0.5) < 0.03 ? -strong : 0);
  };
  const Cost scattered = [](double, double, Random& random) {
    return random.below(500) == 0 ? strong * (2 * random.below(2) - 1) : 0;
  };
  const Cost halves = [](double x, double, Random& random) {
    return (x < 0.5 ? 1 : -1) + random.below(21) - 10;
  };
  const Cost noise = between(-100, 100);

  const Layout full({side, side}, 1);
  const std::vector<std::pair<std::string, Layout>> corridors = {
      {"thin spiral", spiral(side, 1)},
      {"wide spiral", spiral(side, 4)},
      {"thin maze", maze(side, 1)},
      {"wide maze", maze(side, 4)},
      {"chain", Layout({side * side, 1}, 1)}};
  for (const auto& [name, open] : corridors) {
    const Cost& terminals = name == "chain" ? ends : corner_to_middle;
    visit(name + ", end to end",
          graph_on(open, Neighbourhood::four, between(1, 10'000), terminals));
    visit(name + ", noise", graph_on(open, Neighbourhood::four, between(1000, 10'000), noise));
    visit(name + ", two halves", graph_on(open, Neighbourhood::four, between(500, 1000), halves));
  }
  for (const auto neighbourhood : {Neighbourhood::four, Neighbourhood::eight}) {
    const auto on_grid = [&](const std::string& name, const Cost& weight, const Cost& unary) {
      visit(name + ", " + std::to_string(static_cast<int>(neighbourhood)) + " neighbours",
            graph_on(full, neighbourhood, weight, unary));
    };
    on_grid("heavy smoothness, noise", between(5000, 5000), noise);
    on_grid("heavy smoothness, two halves", between(30, 30), halves);
    on_grid("critical smoothness, noise", between(30, 30), noise);
    on_grid("random capacities, side to side", between(1, 10'000), ends);
    on_grid("random capacities, scattered seeds", between(1, 10'000), scattered);
    on_grid("random magnitudes, side to side", any_magnitude, ends);
    on_grid("random magnitudes, noise", any_magnitude, noise);
    on_grid("random magnitudes, corner to middle", any_magnitude, corner_to_middle);
  }
}

}  // namespace strokecut::benchmark
