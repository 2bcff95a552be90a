#include "strokecut/clustering/gaussian_mixture.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <string>

#include "strokecut/clustering/kmeans.hpp"

namespace strokecut {
namespace detail {

/// The Gaussian of some of `total` colours x. `sums` is Σ (x, 1)(x, 1)ᵀ, which holds their number,
/// their sum and their second moments.
inline GaussianMixture::Component gaussian_of(const Eigen::Matrix4d& sums, int total,
                                              const Colour& noise) {
  const double count = sums(3, 3);
  const Eigen::Vector3d mean = sums.col(3).head<3>() / count;
  Eigen::Matrix3d covariance = sums.topLeftCorner<3, 3>() / count - mean * mean.transpose();
  // The second term exceeds the rounding error of the sums. Without it, colours far above 1 could
  // give a matrix that is not positive definite.
  covariance.diagonal() += Eigen::Vector3d(noise[0], noise[1], noise[2]).cwiseAbs2() +
                           8 * DBL_EPSILON * sums.diagonal().head<3>();
  const Eigen::Matrix3d factor = covariance.llt().matrixL();
  const Eigen::Matrix3f w = factor.inverse().cast<float>();
  const Eigen::Vector3f centre = mean.cast<float>();
  const double weight = count / total;
  const double cost_at_mean =
      std::log(factor.diagonal().prod() / weight) + 1.5 * std::log(2 * std::numbers::pi);
  return {static_cast<float>(weight),
          {centre[0], centre[1], centre[2]},
          {w(0, 0), w(1, 0), w(1, 1), w(2, 0), w(2, 1), w(2, 2)},
          static_cast<float>(cost_at_mean)};
}

}  // namespace detail

STROKECUT_DEFINE GaussianMixture::GaussianMixture(std::span<const Colour> colours,
                                                  const MixtureOptions& options,
                                                  const Context& context)
    : noise_(options.noise), sums_(options.sum_components) {
  require(!colours.empty(), "a mixture needs at least one colour");
  for (const float noise : noise_) {
    if (!is_finite(noise) || noise <= 0) {
      throw Error("a mixture's noise must be positive, not " + std::to_string(noise));
    }
  }
  const auto centres = kmeans(colours, {.clusters = options.components, .iterations = 2}, context);
  fit(colours, nearest_centres(detail::as_row(colours), centres, context), count_of(centres));
}

STROKECUT_DEFINE void GaussianMixture::refit(std::span<const Colour> colours,
                                             const Context& context) {
  if (colours.empty()) {
    return;
  }
  const ColourPlanes row = detail::as_row(colours);
  BytePlane owners(row.size());
  for_each_pack(owners.area(), context, [&]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
    const auto pack = ColourPack<N>::load(row, i);
    const auto cost_of = [&](int k) STROKECUT_KERNEL { return at(components_, k).cost(pack); };
    simd::argmin<N>(count_of(components_), cost_of).store(&owners[i]);
  });
  fit(colours, owners, count_of(components_));
}

STROKECUT_DEFINE Plane<float> GaussianMixture::costs(const ColourPlanes& colours,
                                                     const Context& context) const {
  Plane<float> plane(colours.size());
  for_each_pack(plane.area(), context, [&]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
    this->cost(ColourPack<N>::load(colours, i)).store(&plane[i]);
  });
  return plane;
}

STROKECUT_DEFINE void GaussianMixture::fit(std::span<const Colour> colours, const BytePlane& owners,
                                           int count) {
  std::vector<Eigen::Matrix4d> sums(static_cast<std::size_t>(count), Eigen::Matrix4d::Zero());
  for (int i = 0; i < count_of(colours); ++i) {
    const Colour& colour = at(colours, i);
    const Eigen::Vector4d x(colour[0], colour[1], colour[2], 1);
    sums[owners[i]].noalias() += x * x.transpose();
  }
  components_.clear();
  for (const Eigen::Matrix4d& own : sums) {
    if (own(3, 3) > 0) {
      components_.push_back(detail::gaussian_of(own, count_of(colours), noise_));
    }
  }
}

}  // namespace strokecut
