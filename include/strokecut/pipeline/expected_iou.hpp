#pragma once

#include <cstddef>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut::detail {

inline Plane<float> logistic_of(Plane<float> plane, simd::Lanes lanes) {
  simd::dispatch(lanes, [values = plane.data(), count = plane.area()]<int N>() STROKECUT_KERNEL {
    for (std::ptrdiff_t i = 0; i < count; i += simd::pack_size) {
      simd::logistic(simd::Floats<N>::load(values + i)).store(values + i);
    }
  });
  return plane;
}

/// The IoU that the pixels above one half may expect if the probabilities are right: the expected
/// intersection over the expected union. It is 0 if there are no such pixels.
inline float expected_iou(const Plane<float>& probabilities, simd::Lanes lanes) {
  return simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    Floats both;
    Floats either;
    for (std::ptrdiff_t i = 0; i < probabilities.area(); i += simd::pack_size) {
      const Floats p = simd::keep_first(Floats::load(&probabilities[i]), probabilities.area() - i);
      both += if_less(0.5F, p, p, Floats());
      either += if_less(0.5F, p, 1.0F, p);
    }
    return both.sum() / larger(either.sum(), 1.0F);
  });
}

/// The mean over the planes from `first` on. A method without probabilities is certain.
inline float expected_iou(const std::vector<Plane<float>>& planes, int first, simd::Lanes lanes) {
  float sum = 0;
  for (int label = first; label < count_of(planes); ++label) {
    sum += expected_iou(at(planes, label), lanes);
  }
  return planes.empty() ? 1 : sum / static_cast<float>(count_of(planes) - first);
}

}  // namespace strokecut::detail
