#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "strokecut/core/error.hpp"
#include "strokecut/core/numeric.hpp"

namespace strokecut::detail::nn {

/// A tensor's length along each axis. The last axis varies fastest.
using Shape = std::vector<int>;

inline int element_count(const Shape& shape) {
  return std::reduce(shape.begin(), shape.end(), 1, std::multiplies());
}

/// A view of somebody else's numbers.
struct Tensor {
  Shape shape;
  std::span<const float> values;
  std::span<const std::int8_t> levels = {};  ///< In place of `values`, for 8-bit weights.
};

/// A model's weights, by name.
using Tensors = std::map<std::string, Tensor>;

/// Throws if the tensor with this name is missing or has another shape.
inline const Tensor& tensor_of(const Tensors& tensors, const std::string& name,
                               const Shape& shape) {
  const auto found = tensors.find(name);
  if (found == tensors.end() || found->second.shape != shape) {
    std::string lengths;
    for (const int length : shape) {
      lengths += (lengths.empty() ? "" : "x") + std::to_string(length);
    }
    throw Error("the weights have no tensor " + name + " of shape " + lengths);
  }
  return found->second;
}

}  // namespace strokecut::detail::nn
