#include "strokecut/methods/fusion/weights.hpp"

#include "strokecut/methods/fusion/default_weights.hpp"

namespace strokecut::fitted {

STROKECUT_DEFINE const float* Weights::built_in() {
  static_assert(default_weights.size() == count);
  return default_weights.data();
}

}  // namespace strokecut::fitted
