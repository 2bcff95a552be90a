#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "strokecut/nn/multiply.hpp"
#include "strokecut/nn/tensors.hpp"

namespace strokecut::detail::nn {

/// A fully connected layer, y = x W + b.
struct Dense {
  int inputs;
  int outputs;
  Matrix weights;  ///< W's row for each input, and then b.

  /// Copies the tensors NAME.weight, which has this shape, and NAME.bias. The shape's last axis is
  /// the outputs, and all the others together are the inputs.
  Dense(const Tensors& tensors, const std::string& name, const Shape& shape)
      : inputs(element_count(shape) / shape.back()),
        outputs(shape.back()),
        weights(inputs + 1, outputs) {
    const float* values = tensor_of(tensors, name + ".weight", shape).values.data();
    for (int input = 0; input < inputs; ++input) {
      std::copy_n(values + input * outputs, outputs, weights[input]);
    }
    std::copy_n(tensor_of(tensors, name + ".bias", {outputs}).values.data(), outputs,
                weights[inputs]);
  }

  [[nodiscard]] const float* bias() const { return weights[inputs]; }
};

/// Some consecutive items that go through layers together, a row for each.
struct Batch {
  int first;
  int rows;  ///< A multiple of `row_block`.
  simd::Lanes lanes;

  void apply(const Dense& layer, ConstView in, Epilogue epilogue, View out) const {
    multiply(in, layer.weights, {rows, layer.inputs, layer.outputs}, layer.bias(), epilogue, out,
             lanes);
  }

  /// Applies a layer, and returns its output in a matrix of its own.
  [[nodiscard]] Matrix apply(const Dense& layer, ConstView in, Epilogue epilogue) const {
    Matrix out(rows, layer.outputs);
    apply(layer, in, epilogue, out);
    return out;
  }
};

/// Shares out `rows` in batches of up to `batch_size`. Both are multiples of `row_block`.
inline void for_each_batch(int rows, int batch_size, const Context& context,
                           const std::function<void(const Batch&)>& task) {
  context.for_ranges(rows, batch_size, [&](int begin, int end) {
    task({begin, end - begin, context.lanes});
  });
}

}  // namespace strokecut::detail::nn
