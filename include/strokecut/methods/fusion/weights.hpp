#pragma once

#include <istream>
#include <memory>
#include <span>
#include <vector>

#include "strokecut/core/compiled.hpp"

namespace strokecut::detail::fusion {
struct Model;
}

namespace strokecut::fitted {

/// The weights of Fusion's model: the built-in ones, or a user's own. Copies share them.
class Weights {
 public:
  /// How many numbers a "strokecut-fusion 2" file has.
  static constexpr int count = 586'128;

  Weights() = default;
  /// Takes the numbers in the order of a file. Version 1's have no object network.
  explicit Weights(std::vector<float> numbers);
  /// Reads the text that the trainer writes: "strokecut-fusion 2", and then the numbers.
  static Weights read(std::istream& text);

  /// All the numbers, in the order of a file.
  [[nodiscard]] std::span<const float> numbers() const;
  /// The layers, for the library's own use. They last as long as any copy of these weights.
  [[nodiscard]] const detail::fusion::Model& model() const;

 private:
  struct Own;
  std::shared_ptr<const Own> own_;
};

}  // namespace strokecut::fitted

#if !defined(STROKECUT_COMPILED)
#include "strokecut/methods/fusion/weights.cpp"
#endif
