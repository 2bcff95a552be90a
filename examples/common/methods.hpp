#pragma once

// The method that a command line asks for.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "strokecut/any_segmenter.hpp"

namespace strokecut::app {

/// The first is the default.
std::vector<std::string> method_names();
/// The same with commas, for messages.
std::string method_list();

struct MethodChoice {
  std::string name = method_names().front();
  bool paper = false;  ///< Options::paper() in place of the default options.
  std::optional<fitted::Weights> weights = {};  ///< For fusion, in place of its built-in model.

  /// Throws if there is no such method, or if `paper` or `weights` do not apply to it.
  [[nodiscard]] AnyOptions options() const;
  /// Throws as options() does.
  void check() const;
};

/// Reads what the trainer wrote.
fitted::Weights load_weights(const std::filesystem::path& path);

AnySegmenter make_segmenter(const MethodChoice& method, const Image& image, Executor executor = {});

}  // namespace strokecut::app
