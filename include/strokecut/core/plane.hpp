#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "strokecut/core/buffer.hpp"
#include "strokecut/core/geometry.hpp"

namespace strokecut {

/// Somebody else's values, one for each pixel, which must outlive the view. T is const for a view
/// that only reads. Unlike a Plane, it may have gaps between its rows, and has no slack.
template <class T>
class PlaneView {
 public:
  PlaneView() = default;
  /// `stride` is the step from a row to the next, in values; 0 means no gaps.
  PlaneView(T* values, Size size, std::ptrdiff_t stride = 0)
      : values_(values), size_(size), stride_(stride == 0 ? size.width : stride) {}

  // NOLINTNEXTLINE(*-explicit-*)
  operator PlaneView<const T>() const requires(!std::is_const_v<T>) {
    return {values_, size_, stride_};
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] std::ptrdiff_t area() const { return size_.area(); }
  [[nodiscard]] bool empty() const { return area() == 0; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }

  [[nodiscard]] T* row(int y) const { return values_ + y * stride_; }
  T& operator()(int x, int y) const { return row(y)[x]; }
  T& operator()(Point p) const { return row(p.y)[p.x]; }

  /// A view of `part`, which must lie inside.
  [[nodiscard]] PlaneView crop(Rect part) const {
    return {row(part.y) + part.x, part.size(), stride_};
  }

 private:
  T* values_ = nullptr;
  Size size_;
  std::ptrdiff_t stride_ = 0;
};

/// One value for each pixel, row after row without gaps. It starts as zeros and has a Buffer's
/// slack at both ends.
template <class T>
class Plane {
 public:
  Plane() = default;
  explicit Plane(Size size) : size_(size), values_(size.area()) {}
  Plane(Size size, T value) : size_(size), values_(size.area(), value) {}
  /// Copies the view's values.
  explicit Plane(PlaneView<const T> view) : Plane(view.size()) { paste(view, Rect::of(size_), {}); }

  Plane(const Plane&) = default;
  /// Leaves `other` empty, with a size of 0×0.
  Plane(Plane&& other) noexcept
      : size_(std::exchange(other.size_, {})), values_(std::move(other.values_)) {}
  Plane& operator=(Plane other) noexcept {
    size_ = other.size_;
    values_ = std::move(other.values_);
    return *this;
  }
  ~Plane() = default;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] std::ptrdiff_t area() const { return values_.size(); }
  [[nodiscard]] bool empty() const { return values_.empty(); }

  [[nodiscard]] T* data() { return values_.data(); }
  [[nodiscard]] const T* data() const { return values_.data(); }
  [[nodiscard]] T* begin() { return values_.begin(); }
  [[nodiscard]] const T* begin() const { return values_.begin(); }
  [[nodiscard]] T* end() { return values_.end(); }
  [[nodiscard]] const T* end() const { return values_.end(); }
  [[nodiscard]] T* row(int y) { return data() + std::ptrdiff_t{y} * width(); }
  [[nodiscard]] const T* row(int y) const { return data() + std::ptrdiff_t{y} * width(); }

  T& operator()(int x, int y) { return row(y)[x]; }
  const T& operator()(int x, int y) const { return row(y)[x]; }
  T& operator()(Point p) { return row(p.y)[p.x]; }
  const T& operator()(Point p) const { return row(p.y)[p.x]; }
  T& operator[](std::ptrdiff_t index) { return values_[index]; }
  const T& operator[](std::ptrdiff_t index) const { return values_[index]; }

  [[nodiscard]] PlaneView<T> view() { return {data(), size_}; }
  [[nodiscard]] PlaneView<const T> view() const { return {data(), size_}; }
  operator PlaneView<T>() & { return view(); }             // NOLINT(*-explicit-*)
  operator PlaneView<const T>() const& { return view(); }  // NOLINT(*-explicit-*)

  void fill(T value) { values_.fill(value); }

  /// Copies the pixels `from` of `source` so that their corner lands on `to`. All must be inside.
  void paste(PlaneView<const T> source, Rect from, Point to) {
    for (int y = 0; y < from.height; ++y) {
      std::copy_n(&source(from.x, from.y + y), from.width, &(*this)(to.x, to.y + y));
    }
  }

  [[nodiscard]] Plane crop(Rect part) const { return Plane(view().crop(part)); }

  friend bool operator==(const Plane&, const Plane&) = default;

 private:
  Size size_;
  Buffer<T> values_;
};

/// An argument that is a Plane or a view, in the manner of Eigen::Ref. It refers to a Plane, and
/// copies a view, because vector kernels need a Plane's slack. Use it only as a parameter.
template <class T>
class PlaneRef {
 public:
  PlaneRef(const Plane<T>& plane) : plane_(&plane) {}               // NOLINT(*-explicit-*)
  PlaneRef(PlaneView<const T> view) : copy_(view) {}                // NOLINT(*-explicit-*)
  PlaneRef(PlaneView<T> view) : copy_(PlaneView<const T>(view)) {}  // NOLINT(*-explicit-*)

  const Plane<T>& operator*() const { return plane_ != nullptr ? *plane_ : copy_; }
  const Plane<T>* operator->() const { return &**this; }

 private:
  const Plane<T>* plane_ = nullptr;
  Plane<T> copy_;
};

/// A byte for each pixel: a flag, or an index into a table.
using BytePlane = Plane<std::uint8_t>;
using ByteView = PlaneView<const std::uint8_t>;

using Colour = std::array<float, 3>;

/// Three planes of one size: RGB or Lab.
struct ColourPlanes {
  std::array<Plane<float>, 3> channels;

  ColourPlanes() = default;
  explicit ColourPlanes(Size size)
      : channels{Plane<float>(size), Plane<float>(size), Plane<float>(size)} {}

  [[nodiscard]] Size size() const { return channels[0].size(); }
  [[nodiscard]] Colour operator[](std::ptrdiff_t index) const {
    return {channels[0][index], channels[1][index], channels[2][index]};
  }
  [[nodiscard]] Colour operator()(int x, int y) const {
    return (*this)[std::ptrdiff_t{y} * size().width + x];
  }
};

constexpr float squared_distance(const Colour& a, const Colour& b) {
  return square(a[0] - b[0]) + square(a[1] - b[1]) + square(a[2] - b[2]);
}

}  // namespace strokecut
