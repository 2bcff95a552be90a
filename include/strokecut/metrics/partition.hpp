#pragma once

// Measures of two partitions, to which the ids themselves mean nothing. Below, n is the number of
// pixels, n_ij an entry of the Overlap, and a_i and b_j are the areas of its two labels.

#include <cmath>
#include <map>
#include <span>

#include "strokecut/metrics/overlap.hpp"

namespace strokecut {
namespace detail {

/// Σ_ij n_ij term(n_ij, a_i, b_j) / n: a mean over the pixels.
template <class Term>
double mean_over_pixels(const Overlap& overlap, const Term& term) {
  std::map<Label, double> found_area;
  std::map<Label, double> true_area;
  for (const Overlap::Entry& entry : overlap.entries()) {
    found_area[entry.found] += entry.pixels;
    true_area[entry.truth] += entry.pixels;
  }
  double sum = 0;
  for (const Overlap::Entry& entry : overlap.entries()) {
    sum += entry.pixels * term(entry.pixels, found_area[entry.found], true_area[entry.truth]);
  }
  return sum / larger(overlap.total(), 1.0);
}

}  // namespace detail

/// RI (Rand, 1971): the share of the pairs of pixels that both masks join or both part. A pixel
/// disagrees with a_i + b_j - 2 n_ij of the n - 1 others.
inline double rand_index(const Overlap& overlap) {
  const auto disagreements = [](double both, double a, double b) { return a + b - 2 * both; };
  return 1 - detail::mean_over_pixels(overlap, disagreements) / larger(overlap.total() - 1, 1.0);
}

/// PRI (Unnikrishnan and Hebert, 2005): the mean RI against several people's truths.
inline double probabilistic_rand_index(const LabelMap& found, std::span<const LabelMap> truths) {
  require(!truths.empty(), "the probabilistic Rand index needs at least one truth");
  double sum = 0;
  for (const LabelMap& truth : truths) {
    sum += rand_index(Overlap(found, truth));
  }
  return sum / count_of(truths);
}

/// VoI (Meilă, 2005), in bits: H(A | B) + H(B | A). It is 0 for equal partitions.
inline double variation_of_information(const Overlap& overlap) {
  return detail::mean_over_pixels(
      overlap, [](double both, double a, double b) { return std::log2(a * b / square(both)); });
}

/// GCE (Martin et al., 2001): the mean share of a pixel's region that lies outside its region in
/// the other mask, in the direction that gives less. It is 0 if one partition refines the other.
inline double global_consistency_error(const Overlap& overlap) {
  return smaller(
      detail::mean_over_pixels(overlap, [](double both, double a, double) { return 1 - both / a; }),
      detail::mean_over_pixels(overlap,
                               [](double both, double, double b) { return 1 - both / b; }));
}

}  // namespace strokecut
