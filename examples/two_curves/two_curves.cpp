// Labels two interleaved curves from one seed each, as Fig. 2 of Wang et al. does, and draws the
// steps:  two_curves > steps.svg

#include <array>
#include <cmath>
#include <cstdio>
#include <exception>
#include <numbers>

#include "strokecut/core/random.hpp"
#include "strokecut/diffusion/diffuse.hpp"
#include "strokecut/diffusion/sparse_walk.hpp"
#include "strokecut/graph/nearest_neighbours.hpp"

namespace sc = strokecut;

namespace {

constexpr int per_curve = 150;
constexpr int point_count = 2 * per_curve;
constexpr std::array<int, 2> seed_points = {10, per_curve + 10};
constexpr int panel_width = 220;

/// Two half circles that reach into each other: first the points of one, then of the other.
Eigen::Matrix2Xf two_curves() {
  sc::Random random(1);
  Eigen::Matrix2Xf points(2, point_count);
  for (int i = 0; i < point_count; ++i) {
    const float angle = std::numbers::pi_v<float> * static_cast<float>(i % per_curve) / per_curve;
    const float radius = 0.92F + 0.16F * random.uniform();
    const Eigen::Vector2f point(radius * std::cos(angle) - 0.5F, radius * std::sin(angle) - 0.25F);
    points.col(i) = i < per_curve ? point : -point;
  }
  return points;
}

/// Eq. 7: the nearer seed is the more likely.
sc::LabelPlanes nearness_prior(const Eigen::Matrix2Xf& points) {
  sc::LabelPlanes prior;
  for (const int seed : seed_points) {
    sc::Plane<float>& scores = prior.emplace_back(sc::Size{point_count, 1});
    for (int i = 0; i < point_count; ++i) {
      scores[i] = -(points.col(i) - points.col(seed)).norm();
    }
  }
  sc::softmax(prior);
  return prior;
}

void draw_panel(int panel, const Eigen::Matrix2Xf& points, const sc::Estimate& estimate) {
  const auto draw_dot = [&](int i) {
    std::printf("M%.1f %.1fh0", 62.0 * points(0, i), -62.0 * points(1, i));
  };
  std::printf("<g transform='translate(%d 70)'>\n", panel * panel_width + panel_width / 2);
  int right = 0;
  for (const int label : {0, 1}) {
    const char* colour = label == 0 ? "#d55e00" : "#0072b2";
    std::printf("<path stroke='%s' stroke-width='3.5' d='", colour);
    for (int i = 0; i < point_count; ++i) {
      if (estimate.labels[i] == label) {
        draw_dot(i);
        right += static_cast<int>(i / per_curve == label);
      }
    }
    std::printf("'/>\n<path stroke='%s' stroke-width='14' d='", colour);
    draw_dot(sc::at(seed_points, label));
    std::puts("'/>");
  }
  std::printf("<text y='80'>%d steps: %d of %d right</text></g>\n", estimate.iterations, right,
              point_count);
}

void draw_steps() {
  const Eigen::Matrix2Xf points = two_curves();
  const sc::SparseWalk walk(sc::nearest_neighbour_graph(points, 8));
  sc::BytePlane seeds(walk.size(), sc::unmarked);
  seeds[seed_points[0]] = 0;
  seeds[seed_points[1]] = 1;

  std::printf(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d 165' stroke-linecap='round' "
      "font-family='sans-serif' font-size='13' text-anchor='middle'>\n"
      "<rect width='100%%' height='100%%' fill='white'/>\n",
      4 * panel_width);
  int panel = 0;
  for (const int steps : {0, 15, 30, 60}) {
    const sc::DiffusionOptions options{.alpha = 0.001F, .max_iterations = steps};
    draw_panel(panel++, points, sc::diffuse(walk, nearness_prior(points), seeds, options));
  }
  std::puts("</svg>");
}

}  // namespace

int main() {
  try {
    draw_steps();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "two_curves: %s\n", error.what());
    return 1;
  }
}
