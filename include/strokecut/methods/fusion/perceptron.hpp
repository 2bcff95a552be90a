#pragma once

#include "strokecut/methods/fusion/weights.hpp"
#include "strokecut/nn/multiply.hpp"

namespace strokecut::fitted {

/// Applies the model's layers to a number of rows, which is a multiple of eight.
struct Perceptron {
  const Weights& weights;
  int rows;
  simd::Lanes lanes;

  void operator()(Layer layer, Operand in, Finish finish, Rows out) const {
    multiply(in, {weights.matrix(layer), layer.outputs}, {rows, layer.inputs, layer.outputs},
             weights.biases(layer), finish, out, lanes);
  }
};

}  // namespace strokecut::fitted
