#pragma once

// Planes and images as Eigen arrays, and the other way round. Nothing is copied, so the original
// must outlive the map or view. Entry (y, x) of an array is pixel (x, y).

#include <Eigen/Core>
#include <type_traits>

#include "strokecut/core/plane.hpp"
#include "strokecut/image/image.hpp"

namespace strokecut {

/// An array that lies in memory as an image does: row after row.
template <class T>
using RowMajorArray = Eigen::Array<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T>
auto as_eigen(PlaneView<T> view) {
  using Array = std::conditional_t<std::is_const_v<T>, const RowMajorArray<std::remove_const_t<T>>,
                                   RowMajorArray<T>>;
  require(view.stride() >= 0, "Eigen cannot map rows that run from the bottom up");
  return Eigen::Map<Array, Eigen::Unaligned, Eigen::OuterStride<>>(
      view.row(0), view.height(), view.width(), Eigen::OuterStride<>(view.stride()));
}
template <class T>
auto as_eigen(Plane<T>& plane) {
  return as_eigen(plane.view());
}
template <class T>
auto as_eigen(const Plane<T>& plane) {
  return as_eigen(plane.view());
}
template <class T>
void as_eigen(const Plane<T>&& plane) = delete;  // The map would outlive it.

/// One channel, counted in memory order, of an image whose samples are of type T.
template <Sample T>
auto as_eigen(const ImageView& image, int channel) {
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  const int channels = image.layout().channels;
  require(image.visit([]<class Own>(Own) { return std::is_same_v<Own, T>; }),
          "the image's samples are of another type");
  require(channel >= 0 && channel < channels, "the image has no such channel");
  require(image.row_bytes() >= 0, "Eigen cannot map rows that run from the bottom up");
  return Eigen::Map<const RowMajorArray<T>, Eigen::Unaligned, Strides>(
      image.row<T>(0) + channel, image.size().height, image.size().width,
      Strides(image.row_bytes() / std::ptrdiff_t{sizeof(T)}, channels));
}

/// A row-major array or matrix, or a block or map of one. Pass a column-major one's transpose().
template <class Array>
auto plane_view(Array&& array) {
  using Type = std::remove_cvref_t<Array>;
  static_assert(Type::IsRowMajor && Type::InnerStrideAtCompileTime == 1,
                "the values of a row must be next to each other");
  static_assert(
      std::is_lvalue_reference_v<Array> || !std::is_base_of_v<Eigen::PlainObjectBase<Type>, Type>,
      "the view would outlive the array");
  require(array.rows() <= max_coordinate && array.cols() <= max_coordinate,
          "the array is past the limit of an image's side");
  const Size size{static_cast<int>(array.cols()), static_cast<int>(array.rows())};
  return PlaneView(array.data(), size, array.outerStride());
}

}  // namespace strokecut
