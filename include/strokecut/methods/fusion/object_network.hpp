#pragma once

// The object network: a small U-Net (Ronneberger, Fischer and Brox, 2015) that says which object a
// prompt means. The trainer's unet.py has the same layers.

#include <array>
#include <string>
#include <utility>

#include "strokecut/nn/fixed_convolution.hpp"
#include "strokecut/nn/fixed_residual.hpp"

namespace strokecut::detail::fusion {

/// The network sees a window as this many pixels each way.
inline constexpr int window_side = 96;
inline constexpr int object_input_count = 24;
/// The octaves of an object's size that it tells apart, from an eighth of the window's to twice.
inline constexpr int size_class_count = 6;

class ObjectNetwork {
 public:
  struct Output {
    /// At a quarter of the window's resolution: offsets for 2×2 pixels, and a slope for each
    /// colour. The eighth channel is unused.
    nn::FixedMap mask;
    /// One pixel: the logit of the mask's IoU, and those of the size classes.
    nn::FixedMap verdict;
  };

  explicit ObjectNetwork(nn::Tensors tensors) : tensors_(std::move(tensors)) { tensors_.clear(); }

  /// The input has half the window's resolution.
  [[nodiscard]] Output forward(const nn::FixedMap& input, simd::Lanes lanes) const {
    using enum nn::Epilogue;
    const auto refine = [lanes](nn::FixedMap map, const auto&... residual_layers) {
      ((map = residual_layers(map, lanes)), ...);
      return map;
    };
    nn::FixedMap fine = refine(stem_(input, relu, lanes), fine_);
    nn::FixedMap middle = refine(to_middle_(fine, relu, lanes), middle_[0], middle_[1]);
    nn::FixedMap coarse = refine(to_coarse_(middle, relu, lanes), coarse_[0]);

    // Every pixel hears of the whole window.
    const nn::FixedMap context = context_hidden_(means_of({&coarse}, lanes), relu, lanes);
    nn::add_enlarged(context_out_(context, store, lanes), coarse, lanes);
    coarse = refine(std::move(coarse), coarse_[1], coarse_[2]);

    nn::add_enlarged(from_coarse_(coarse, store, lanes), middle, lanes);
    middle = refine(std::move(middle), middle_up_[0], middle_up_[1]);
    nn::add_enlarged(from_middle_(middle, store, lanes), fine, lanes);
    fine = refine(std::move(fine), fine_up_[0], fine_up_[1]);

    const nn::FixedMap summary = means_of({&coarse, &middle, &fine}, lanes);
    return {mask_(fine, store, lanes),
            verdict_out_(verdict_hidden_(summary, relu, lanes), store, lanes)};
  }

 private:
  using Layer = nn::FixedConvolution;
  using Residual = nn::FixedResidual;

  /// One pixel with the means of all the maps' channels.
  static nn::FixedMap means_of(std::initializer_list<const nn::FixedMap*> maps, simd::Lanes lanes) {
    int channels = 0;
    for (const nn::FixedMap* map : maps) {
      channels += map->channels();
    }
    nn::FixedMap means({1, 1}, channels);
    std::int16_t* next = means(0, 0);
    for (const nn::FixedMap* map : maps) {
      nn::write_means(*map, next, lanes);
      next += map->channels();
    }
    return means;
  }

  [[nodiscard]] Layer layer(const std::string& name, int side, int inputs, int outputs,
                            int stride = 1) const {
    return {tensors_, "object." + name, {side, side, inputs, outputs}, stride};
  }
  [[nodiscard]] Residual residual(const std::string& name, int channels) const {
    return {tensors_, "object." + name, channels};
  }

  nn::Tensors tensors_;  ///< Views, which are held only while the layers are made.
  Layer stem_ = layer("stem", 3, object_input_count, 32, 2);
  Residual fine_ = residual("fine", 32);
  Layer to_middle_ = layer("to_middle", 3, 32, 64, 2);
  std::array<Residual, 2> middle_ = {residual("middle.0", 64), residual("middle.1", 64)};
  Layer to_coarse_ = layer("to_coarse", 3, 64, 96, 2);
  std::array<Residual, 3> coarse_ = {residual("coarse.0", 96), residual("coarse.1", 96),
                                     residual("coarse.2", 96)};
  Layer context_hidden_ = layer("context_hidden", 1, 96, 96);
  Layer context_out_ = layer("context_out", 1, 96, 96);
  Layer from_coarse_ = layer("from_coarse", 1, 96, 64);
  std::array<Residual, 2> middle_up_ = {residual("middle_up.0", 64), residual("middle_up.1", 64)};
  Layer from_middle_ = layer("from_middle", 1, 64, 32);
  std::array<Residual, 2> fine_up_ = {residual("fine_up.0", 32), residual("fine_up.1", 32)};
  Layer mask_ = layer("mask", 1, 32, 8);
  Layer verdict_hidden_ = layer("verdict_hidden", 1, 96 + 64 + 32, 64);
  Layer verdict_out_ = layer("verdict_out", 1, 64, 1 + size_class_count);
};

}  // namespace strokecut::detail::fusion
