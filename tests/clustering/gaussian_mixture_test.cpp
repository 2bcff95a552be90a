#include "strokecut/clustering/gaussian_mixture.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "strokecut/clustering/kmeans.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::mixtures {

/// Colours whose channels are correlated.
std::vector<Colour> cloud(float centre, int count, Random& random) {
  std::vector<Colour> colours(static_cast<std::size_t>(count));
  for (Colour& colour : colours) {
    const float a = 0.1F * random.uniform();
    const float b = 0.05F * random.uniform();
    colour = {centre + a, centre + b - a, centre + a + b + 0.02F * random.uniform()};
  }
  return colours;
}

/// The density at `colour` of the Gaussian fitted to `colours`, plus the default noise.
double density(const std::vector<Colour>& colours, const Colour& colour) {
  const auto vector_of = [](const Colour& c) { return Eigen::Vector3d(c[0], c[1], c[2]); };
  Eigen::Vector3d mean = Eigen::Vector3d::Zero();
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Identity() * square(0.004);
  for (const Colour& each : colours) {
    mean += vector_of(each) / count_of(colours);
    covariance += vector_of(each) * vector_of(each).transpose() / count_of(colours);
  }
  covariance -= mean * mean.transpose();
  const Eigen::Vector3d offset = vector_of(colour) - mean;
  return std::exp(-offset.dot(covariance.inverse() * offset) / 2) /
         std::sqrt(std::pow(2 * std::numbers::pi, 3) * covariance.determinant());
}

TEST_CASE("A mixture of two clouds has the textbook density, at every width") {
  Random random(4);
  const auto dark = cloud(0.1F, 300, random);
  const auto light = cloud(0.7F, 100, random);
  std::vector<Colour> all = dark;
  all.insert(all.end(), light.begin(), light.end());
  const ColourPlanes row = detail::as_row(all);
  const Plane<float> costs = GaussianMixture(all, {2}).costs(row);
  for (int i = 0; i < count_of(all); i += 7) {
    const double expected = 0.75 * density(dark, row[i]) + 0.25 * density(light, row[i]);
    CHECK_THAT(costs[i], WithinAbs(-std::log(expected), 1e-3));
  }
  for (const Context& context : every_context()) {
    GaussianMixture mixture(all, {2}, context);
    mixture.refit(all, context);
    CHECK(mixture.costs(row, context) == costs);
  }
  GaussianMixture mixture(all, {2});
  mixture.refit(dark);
  REQUIRE(mixture.components().size() == 1);
  CHECK(mixture.components()[0].weight == 1);
}

TEST_CASE("The likeliest component alone misses what the others add") {
  const std::vector<Colour> pair = {{0, 0, 0}, {0.004F, 0, 0}};
  const ColourPlanes between = detail::as_row(std::vector<Colour>{{0.002F, 0, 0}});
  const float summed = GaussianMixture(pair).costs(between)[0];
  const float likeliest = GaussianMixture(pair, {.sum_components = false}).costs(between)[0];
  CHECK_THAT(likeliest - summed, WithinAbs(std::numbers::ln2, 1e-4));
}

TEST_CASE("Greys far above 1, whose covariance is singular, have finite costs") {
  Random random(5);
  for (const float scale : {1e3F, 1e6F, 1e9F, 1e12F}) {
    std::vector<Colour> greys(5000);
    for (Colour& grey : greys) {
      grey.fill(scale * (1 + random.uniform()));
    }
    const Plane<float> costs = GaussianMixture(greys).costs(detail::as_row(greys));
    CHECK(std::all_of(costs.begin(), costs.end(), [](float c) { return is_finite(c) && c < 200; }));
  }
}

TEST_CASE("One colour makes a mixture with finite costs, and none is an error") {
  const GaussianMixture flat(std::vector<Colour>(9, {1, 1, 1}));
  CHECK(flat.components().size() == 1);
  CHECK(is_finite(flat.costs(ColourPlanes({1, 1}))[0]));
  CHECK(mentions(error_of([] { return GaussianMixture(std::vector<Colour>()); }), "one colour"));
}

}  // namespace strokecut::test::mixtures
