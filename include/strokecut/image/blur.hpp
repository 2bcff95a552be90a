#pragma once

#include <algorithm>
#include <array>

#include "strokecut/core/plane.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut::fitted {

/// The 5×5 binomial blur, a Gaussian of σ = 1. The border's pixels repeat beyond it.
inline ColourPlanes blurred(const ColourPlanes& colours, const Context& context = {}) {
  const Size size = colours.size();
  ColourPlanes smooth(size);
  context.for_each(3, [&](int channel) {
    const Plane<float>& in = at(colours.channels, channel);
    Buffer<float> line(size.width);
    const auto mix = [&](std::array<const float*, 5> taps, float* out) {
      simd::dispatch(context.lanes, [=]<int N>() STROKECUT_KERNEL {
        using Floats = simd::Floats<N>;
        for (int x = 0; x < size.width; x += simd::pack_size) {
          const Floats outer = Floats::load(taps[0] + x) + Floats::load(taps[4] + x);
          const Floats inner = Floats::load(taps[1] + x) + Floats::load(taps[3] + x);
          (outer * 0.0625F + inner * 0.25F + Floats::load(taps[2] + x) * 0.375F).store(out + x);
        }
      });
    };
    for (int y = 0; y < size.height; ++y) {
      const auto row = [&](int step) { return in.row(std::clamp(y + step, 0, size.height - 1)); };
      mix({row(-2), row(-1), row(0), row(1), row(2)}, line.data());
      line[-2] = line[-1] = line[0];
      line[size.width + 1] = line[size.width] = line[size.width - 1];
      mix({&line[-2], &line[-1], line.data(), &line[1], &line[2]},
          at(smooth.channels, channel).row(y));
    }
  });
  return smooth;
}

}  // namespace strokecut::fitted
