#pragma once

// One pass of the object network over one window.

#include <algorithm>
#include <array>
#include <cmath>

#include "strokecut/methods/fusion/window_prompt.hpp"

namespace strokecut::detail::fusion {

struct Look {
  Plane<float> logits;  ///< For each of the window's samples.
  float iou_logit = 0;
  std::array<float, size_class_count> size_logits = {};

  [[nodiscard]] float iou() const { return 1 / (1 + std::exp(-iou_logit)); }
};

/// logit = b + a · (colour − its local mean), with a and b smooth, as in the guided filter (He, Sun
/// and Tang, 2010). So the outline follows edges that are finer than the network's last layer.
inline Plane<float> guided_logits(const nn::FixedMap& head, const WindowColours& seen,
                                  simd::Lanes lanes) {
  Plane<float> offsets(prompt_size);
  for (int y = 0; y < prompt_side; ++y) {
    for (int x = 0; x < prompt_side; ++x) {
      offsets(x, y) = 2 * head.value(x / 2, y / 2, 2 * (y % 2) + x % 2);
    }
  }
  Plane<float> logits = resized(offsets, window_size);
  Plane<float> coarse_slopes(head.size());
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < head.size().height; ++y) {
      for (int x = 0; x < head.size().width; ++x) {
        coarse_slopes(x, y) = head.value(x, y, 4 + c);
      }
    }
    const Plane<float> slopes = resized(coarse_slopes, window_size);
    const Plane<float> means = resized(halved(at(seen.half.channels, c)), window_size);
    simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int i = 0; i < logits.area(); i += simd::pack_size) {
        const Floats detail =
            Floats::load(&at(seen.colours.channels, c)[i]) - Floats::load(&means[i]);
        (Floats::load(&logits[i]) + Floats::load(&slopes[i]) * detail).store(&logits[i]);
      }
    });
  }
  return logits;
}

inline Look look(const ObjectNetwork& network, const WindowColours& seen,
                 const WindowPrompt& prompt, simd::Lanes lanes) {
  const auto [mask, verdict] = network.forward(object_input(seen, prompt, lanes), lanes);
  Look found{guided_logits(mask, seen, lanes), verdict.value(0, 0, 0)};
  for (int i = 0; i < size_class_count; ++i) {
    at(found.size_logits, i) = verdict.value(0, 0, 1 + i);
  }
  return found;
}

template <class T>
void mirror(Plane<T>& plane) {
  for (int y = 0; y < plane.height(); ++y) {
    std::reverse(plane.row(y), plane.row(y) + plane.width());
  }
}

/// The same through a mirror. The network errs differently there, so the mean of both is better.
inline Look look_mirrored(const ObjectNetwork& network, WindowColours seen, WindowPrompt prompt,
                          simd::Lanes lanes) {
  seen.inside.x = window_side - seen.inside.right();
  for (int c = 0; c < 3; ++c) {
    mirror(at(seen.colours.channels, c));
    mirror(at(seen.half.channels, c));
  }
  for (Plane<float>* plane : {&prompt.region, &prompt.previous, &prompt.hint, &prompt.neighbours}) {
    mirror(*plane);
  }
  mirror(prompt.object_marks);
  mirror(prompt.background_marks);
  Look found = look(network, seen, prompt, lanes);
  mirror(found.logits);
  return found;
}

}  // namespace strokecut::detail::fusion
