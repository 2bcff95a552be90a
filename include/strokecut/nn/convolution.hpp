#pragma once

// Two-dimensional convolution as a matrix product: each output pixel is a dense layer's answer to
// the patch of input pixels round it. A pixel's channels are adjacent in memory.

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "strokecut/core/geometry.hpp"
#include "strokecut/nn/dense.hpp"

namespace strokecut::detail::nn {

struct Convolution {
  int side;      ///< Of the square kernel.
  int channels;  ///< Of the input.
  int stride;    ///< At most `side`.
  int padding;   ///< Pixels of zeros all round the input.
  Dense kernel;

  /// The shape of NAME.weight is {columns, rows, input channels, output channels}.
  Convolution(const Tensors& tensors, const std::string& name, const Shape& shape, int step,
              int zeros)
      : side(shape[0]),
        channels(shape[2]),
        stride(step),
        padding(zeros),
        kernel(tensors, name, shape) {}

  [[nodiscard]] Size output_size(Size input) const {
    const auto length = [&](int pixels) { return (pixels + 2 * padding - side) / stride + 1; };
    return {length(input.width), length(input.height)};
  }
};

/// Writes the channels of each pixel x in an image's row y to `out[x]`.
using RowSource = std::function<void(int y, View out)>;

/// Convolves an image row by row, so that neither input nor output need be stored whole. It asks
/// its source for each row once, in order.
class RowConvolver {
 public:
  RowConvolver(const Convolution& layer, Size input, RowSource source, simd::Lanes lanes)
      : layer_(layer),
        input_(input),
        source_(std::move(source)),
        batch_{0, padded(size().width, row_block), lanes},
        column_size_(layer.side * layer.channels),
        strip_((batch_.rows * layer.stride + layer.side) * column_size_ +
               (input.height + 2 * layer.padding) * layer.channels),
        next_y_(-layer.padding) {}

  [[nodiscard]] Size size() const { return layer_.output_size(input_); }

  /// Computes the next row. `out` needs room for its width rounded up to a `row_block`.
  void next_row(Epilogue epilogue, View out) {
    for (int i = next_y_ == -layer_.padding ? layer_.side : layer_.stride; i > 0; --i) {
      read_row();
    }
    batch_.apply(layer_.kernel, {strip(), layer_.stride * column_size_}, epilogue, out);
  }

 private:
  /// The latest `side` rows of the padded input, column by column, so that the numbers of each
  /// patch are adjacent. Moving its start on by one pixel drops the top row without a copy.
  [[nodiscard]] float* strip() { return &strip_[(next_y_ + layer_.padding) * layer_.channels]; }

  void read_row() {
    const int y = next_y_++;
    const View row{strip() + column_size_ - layer_.channels, column_size_};
    const int width = y >= 0 && y < input_.height ? input_.width : 0;
    if (width > 0) {
      source_(y, row.from_row(layer_.padding));
    }
    for (int x = 0; x < input_.width + 2 * layer_.padding - width; ++x) {
      std::fill_n(row[x < layer_.padding ? x : x + width], layer_.channels, 0.0F);
    }
  }

  const Convolution& layer_;
  Size input_;
  RowSource source_;
  Batch batch_;
  std::ptrdiff_t column_size_;
  Buffer<float> strip_;
  int next_y_;
};

/// An image with any number of channels.
struct FeatureMap {
  Size size;
  int channels;
  Matrix pixels = Matrix(padded(size.width, row_block) * size.height, channels);

  /// A row of channels for each pixel of the image's row y.
  [[nodiscard]] View row(int y) { return pixels.from_row(y * padded(size.width, row_block)); }
  [[nodiscard]] ConstView row(int y) const {
    return pixels.from_row(y * padded(size.width, row_block));
  }
};

inline FeatureMap convolve(const Convolution& layer, Size input, RowSource source,
                           Epilogue epilogue, simd::Lanes lanes) {
  RowConvolver convolver(layer, input, std::move(source), lanes);
  FeatureMap map{convolver.size(), layer.kernel.outputs};
  for (int y = 0; y < map.size.height; ++y) {
    convolver.next_row(epilogue, map.row(y));
  }
  return map;
}

inline FeatureMap convolve(const Convolution& layer, const FeatureMap& input, Epilogue epilogue,
                           simd::Lanes lanes) {
  const auto copy_row = [&](int y, View out) {
    const ConstView in = input.row(y);
    for (int x = 0; x < input.size.width; ++x) {
      std::copy_n(in[x], input.channels, out[x]);
    }
  };
  return convolve(layer, input.size, copy_row, epilogue, lanes);
}

}  // namespace strokecut::detail::nn
