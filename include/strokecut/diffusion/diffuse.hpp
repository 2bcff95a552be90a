#pragma once

// Likelihood diffusion, after Wang et al.: each label's likelihood P is moved towards the fixed
// point of
//
//   P ← (1 − α) Q P + α P̄   on unmarked nodes,   P = P̄   on seeds,
//
// where Q takes the weighted mean over a node's neighbours. P̄ is 1 on the label's own seeds, 0 on
// other labels' seeds, and g times the prior elsewhere.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/method.hpp"
#include "strokecut/prior/label_planes.hpp"
#include "strokecut/runtime/for_each_pack.hpp"

namespace strokecut {

/// The matrix Q: GridWalk or SparseWalk.
template <class W>
concept Walk = requires(const W& walk, const float* values) {
  { walk.size() } -> std::same_as<Size>;
  { walk.is_symmetric() } -> std::same_as<bool>;
  walk.times(values);
};

struct DiffusionOptions {
  /// α, between 0 and 1. Less smooths further, about 1 / √α nodes, and takes as many more steps.
  float alpha = 0.1F;
  /// g, above 0 and at most 1: the prior's weight against a seed's. Less lets seeds decide further
  /// out, which suits a thin unmarked band; more suits sparse strokes.
  float prior_gain = 0.01F;
  /// Takes as many steps as shrink the error to this share of g, the least sum that a node's
  /// likelihoods have. With none, steps are plain and end when one changes no label, as in the
  /// paper.
  std::optional<float> tolerance = 0.3F;
  /// A cap, since labels can oscillate for ever, and a tiny α needs very many steps.
  int max_iterations = 1000;
};

namespace detail {

inline void check_options(const DiffusionOptions& options) {
  const auto check_share = [](const char* name, float value) {
    if (!is_finite(value) || value <= 0 || value > 1) {
      throw Error(std::string(name) + " must be above 0 and at most 1, not " +
                  std::to_string(value));
    }
  };
  check_share("alpha", options.alpha);
  check_share("prior_gain", options.prior_gain);
  check_share("tolerance", options.tolerance.value_or(1));
  require(options.max_iterations >= 0, "max_iterations must not be negative");
}

/// Turns a label's prior into its P̄.
inline void anchor(Plane<float>& prior, const BytePlane& seeds, int label, float gain,
                   const Context& context) {
  const auto source = [=](const auto& own, const auto& seed) STROKECUT_KERNEL {
    const auto on_seed = if_equal(seed, static_cast<float>(label), 1.0F, 0.0F);
    return if_equal(seed, unmarked, own * gain, on_seed);
  };
  map_pixels(prior, source, context, prior, seeds);
}

/// One label's likelihood, step by step.
class Likelihood {
 public:
  explicit Likelihood(const Plane<float>& source) : source_(source), earlier_(source) {}

  /// Takes `now` one step on, to ω times the plain step plus 1 − ω times the step before.
  template <Walk W>
  void step(Plane<float>& now, const W& walk, const BytePlane& seeds, float alpha, float omega,
            const Context& context) {
    for_each_pack(now.area(), context,
                  [=, mean = walk.times(now.data()), source = source_.data(), seed = seeds.data(),
                   out = earlier_.data()]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
                    using Floats = simd::Floats<N>;
                    const Floats own = Floats::load(source + i);
                    const Floats plain = mean.template operator()<N>(i) * (1 - alpha) + own * alpha;
                    const Floats next = plain * omega + Floats::load(out + i) * (1 - omega);
                    if_equal(simd::load_floats<N>(seed + i), unmarked, next, own).store(out + i);
                  });
    std::swap(now, earlier_);
  }

 private:
  Plane<float> source_;
  Plane<float> earlier_;
};

/// Steps 5 to 8 of the paper's Algorithm 1.
template <Walk W>
Estimate diffuse_until_settled(const W& walk, LabelPlanes planes, const BytePlane& seeds,
                               const DiffusionOptions& options, const Context& context) {
  std::vector<Likelihood> likelihoods(planes.begin(), planes.end());
  Estimate estimate{{}, std::move(planes), 0, false};
  while (!estimate.converged && estimate.iterations < options.max_iterations) {
    for (int label = 0; label < count_of(likelihoods); ++label) {
      at(likelihoods, label)
          .step(at(estimate.probabilities, label), walk, seeds, options.alpha, 1, context);
    }
    BytePlane labels = most_likely(estimate.probabilities, context);
    estimate.converged = labels == estimate.labels;
    estimate.labels = std::move(labels);
    ++estimate.iterations;
  }
  return estimate;
}

/// A plain step shrinks the error by ρ = 1 − α. With symmetric weights Q's eigenvalues are real,
/// and Chebyshev's choice of ω shrinks it by cosh(n arcosh(1 / ρ)) in n steps, which is far sooner.
template <Walk W>
Estimate diffuse_to_tolerance(const W& walk, LabelPlanes planes, const BytePlane& seeds,
                              const DiffusionOptions& options, const Context& context) {
  const double rho = larger(1.0 - options.alpha, 1e-9);
  const double shrinkage = 1.0 / options.prior_gain / *options.tolerance;
  const double needed = walk.is_symmetric() ? std::acosh(shrinkage) / std::acosh(1 / rho)
                                            : std::log(shrinkage) / std::log(1 / rho);
  const bool converged = needed <= options.max_iterations;
  const int steps = converged ? static_cast<int>(std::ceil(needed)) : options.max_iterations;
  context.for_each(count_of(planes), [&](int label) {
    Likelihood likelihood(at(planes, label));
    double omega = 1;
    for (int step = 0; step < steps; ++step) {
      likelihood.step(at(planes, label), walk, seeds, options.alpha, static_cast<float>(omega),
                      context.serial());
      omega = walk.is_symmetric() ? 1 / (1 - rho * rho * omega / (step == 0 ? 2 : 4)) : 1;
    }
  });
  return {{}, std::move(planes), steps, converged};
}

}  // namespace detail

/// Diffuses `prior`, whose planes sum to 1, and `seeds`, which holds label indices or `unmarked`.
/// Gives the likelihoods normalised to probabilities, and the most likely labels.
template <Walk W>
Estimate diffuse(const W& walk, LabelPlanes prior, const PlaneRef<std::uint8_t>& seeds,
                 const DiffusionOptions& options = {}, const Context& context = {}) {
  detail::check_options(options);
  detail::check_label_planes(prior, walk.size());
  require(seeds->size() == walk.size(), "the seeds and the graph differ in size");
  for (int label = 0; label < count_of(prior); ++label) {
    detail::anchor(at(prior, label), *seeds, label, options.prior_gain, context);
  }
  Estimate estimate =
      options.tolerance
          ? detail::diffuse_to_tolerance(walk, std::move(prior), *seeds, options, context)
          : detail::diffuse_until_settled(walk, std::move(prior), *seeds, options, context);
  normalise(estimate.probabilities, context);
  estimate.labels = most_likely(estimate.probabilities, context);
  return estimate;
}

}  // namespace strokecut
