#pragma once

// A label has two numbers. Its id is the user's own, and is what Seeds and Result speak of. Its
// index counts the labels of one prompt from 0, and is what methods and blocks work with.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "strokecut/core/plane.hpp"

namespace strokecut {

/// A label's id.
using Label = std::uint16_t;
inline constexpr Label background = 0;
inline constexpr Label foreground = 255;

/// In place of an index: no label.
inline constexpr std::uint8_t unmarked = 255;

/// An entry of an IndexPlane. It is used as a byte, but to mix it with an id does not compile: the
/// id `foreground` has the same value as `unmarked`, and would silently mean that.
class LabelIndex {
 public:
  LabelIndex& operator=(std::integral auto index) {
    value_ = static_cast<std::uint8_t>(index);
    return *this;
  }
  operator std::uint8_t() const { return value_; }  // NOLINT(*-explicit-*)
  /// The byte's address, as row() and data() give it.
  std::uint8_t* operator&() { return &value_; }
  const std::uint8_t* operator&() const { return &value_; }

  LabelIndex& operator=(Label id) = delete;
  template <std::same_as<Label> Id>
  operator Id() const = delete;
  template <std::same_as<Label> Id>
  bool operator==(Id id) const = delete;

 private:
  std::uint8_t value_;
};

/// A label's index, or `unmarked`, for each pixel. It is a BytePlane whose entries refuse ids.
class IndexPlane : public BytePlane {
 public:
  IndexPlane() = default;
  explicit IndexPlane(Size size) : BytePlane(size) {}
  IndexPlane(Size size, std::integral auto index)
      : BytePlane(size, static_cast<std::uint8_t>(index)) {}
  IndexPlane(Size size, Label id) = delete;
  IndexPlane(BytePlane indices) : BytePlane(std::move(indices)) {}  // NOLINT(*-explicit-*)

  LabelIndex& operator[](std::ptrdiff_t i) { return reinterpret_cast<LabelIndex&>(data()[i]); }
  const LabelIndex& operator[](std::ptrdiff_t i) const {
    return reinterpret_cast<const LabelIndex&>(data()[i]);
  }
  LabelIndex& operator()(int x, int y) { return (*this)[std::ptrdiff_t{y} * width() + x]; }
  const LabelIndex& operator()(int x, int y) const {
    return (*this)[std::ptrdiff_t{y} * width() + x];
  }
  LabelIndex& operator()(Point p) { return (*this)(p.x, p.y); }
  const LabelIndex& operator()(Point p) const { return (*this)(p.x, p.y); }
};

}  // namespace strokecut
