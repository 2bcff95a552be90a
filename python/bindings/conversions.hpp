#pragma once

// Between numpy's arrays and the library's types. Image, LabelMap, Seeds and Result are bound
// classes, so a function may simply take them. strokecut/_arrays.py makes the first two.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include "strokecut/core/limits.hpp"
#include "strokecut/core/plane.hpp"

namespace strokecut::python {

namespace nb = nanobind;

/// An argument whose values lie in reading order, without gaps.
template <class T, std::size_t dimensions>
using Input = nb::ndarray<const T, nb::ndim<dimensions>, nb::c_contig, nb::device::cpu>;

template <class T>
using Output = nb::ndarray<nb::numpy, T>;

/// The size of an array whose rows are along `axis`, and whose columns are along the next.
template <class Array>
Size size_of(const Array& array, std::size_t axis = 0) {
  const auto side = [&](std::size_t i) {
    return static_cast<int>(smaller<std::size_t>(array.shape(i), INT32_MAX));
  };
  const Size size{side(axis + 1), side(axis)};
  check_image_size(size);
  return size;
}

template <class T>
Plane<T> plane_of(const Input<T, 2>& array) {
  return Plane<T>(PlaneView<const T>(array.data(), size_of(array)));
}

/// From rows of (x, y).
inline std::vector<Point> points_of(const Input<std::int32_t, 2>& array) {
  require(array.shape(1) == 2, "points must be pairs (x, y)");
  std::vector<Point> points;
  for (std::size_t i = 0; i < array.shape(0); ++i) {
    points.push_back({array(i, 0), array(i, 1)});
  }
  return points;
}

/// An array of `values` that keeps their `owner` alive. Moving the owner must not move the values.
template <class T, class Owner>
Output<T> array_of(T* values, std::initializer_list<std::size_t> shape, Owner owner) {
  auto held = std::make_unique<Owner>(std::move(owner));
  const nb::capsule capsule(held.get(),
                            [](void* old) noexcept { delete static_cast<Owner*>(old); });
  static_cast<void>(held.release());  // NOLINT(bugprone-unused-return-value): the capsule's now
  return Output<T>(values, shape, capsule);
}

constexpr std::size_t extent(int length) { return static_cast<std::size_t>(length); }

template <class T>
Output<T> array_of(Plane<T> plane) {
  T* values = plane.data();
  const Size size = plane.size();
  return array_of(values, {extent(size.height), extent(size.width)}, std::move(plane));
}

}  // namespace strokecut::python
