#pragma once

// A number for each label at each pixel, and the ways from scores to probabilities to labels.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/nn/softmax.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/runtime/for_each_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut {

/// A plane for each of 1 to 255 labels, all of one size.
using LabelPlanes = std::vector<Plane<float>>;

namespace detail {

inline void check_label_planes(const LabelPlanes& planes, Size size) {
  require(!planes.empty() && planes.size() <= unmarked, "there must be from 1 to 255 label planes");
  for (const Plane<float>& plane : planes) {
    check_same_size("a label's plane is", plane.size(), "should be", size);
  }
}

inline Size checked_size(const LabelPlanes& planes) {
  const Size size = planes.empty() ? Size{} : planes.front().size();
  check_label_planes(planes, size);
  return size;
}

}  // namespace detail

/// Scales each pixel's likelihoods to a sum of 1. Those below 0 count as 0, and all 0 as all equal.
inline void normalise(LabelPlanes& planes, const Context& context = {}) {
  const std::span all(planes);
  for_each_pack(detail::checked_size(planes).area(), context,
                [=]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
                  constexpr float least = 1e-30F;
                  simd::Floats<N> sum;
                  for (const Plane<float>& plane : all) {
                    sum += larger(simd::Floats<N>::load(&plane[i]), least);
                  }
                  for (Plane<float>& plane : all) {
                    (larger(simd::Floats<N>::load(&plane[i]), least) / sum).store(&plane[i]);
                  }
                });
}

/// Turns each pixel's scores into probabilities in proportion to e^score, none of them quite 0.
inline void softmax(LabelPlanes& planes, const Context& context = {}) {
  const std::span all(planes);
  for_each_pack(detail::checked_size(planes).area(), context,
                [=]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
                  detail::nn::softmax<N, detail::nn::Softmax::per_lane>(
                      count_of(all), [=](int label) { return &at(all, label)[i]; });
                });
}

/// The index of the largest plane at each pixel; the first, if several are as large.
inline BytePlane most_likely(const LabelPlanes& planes, const Context& context = {}) {
  BytePlane labels(detail::checked_size(planes));
  const std::span all(planes);
  std::uint8_t* out = labels.data();
  for_each_pack(labels.area(), context, [=]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
    const auto negated = [&](int label) STROKECUT_KERNEL {
      return -simd::Floats<N>::load(&at(all, label)[i]);
    };
    simd::argmin<N>(count_of(all), negated).store(out + i);
  });
  return labels;
}

}  // namespace strokecut
