#include "common/methods.hpp"

#include "strokecut/io/input.hpp"

namespace strokecut::app {
namespace {

AnyOptions options_for(const MethodChoice& method) {
  AnyOptions options = default_options(method.name);
  std::visit(
      [&]<class Options>(Options& chosen) {
        if constexpr (requires { Options::paper(); }) {
          chosen = method.paper ? Options::paper() : chosen;
        } else if (method.paper) {
          throw Error("--paper does not apply to " + method.name + ": choose another --method");
        }
        if constexpr (requires { chosen.weights; }) {
          chosen.weights = method.weights.value_or(chosen.weights);
        } else if (method.weights) {
          throw Error("--weights does not apply to " + method.name + ", which has no fitted model");
        }
      },
      options);
  return options;
}

}  // namespace

std::vector<std::string> method_names() {
  return {strokecut::method_names.begin(), strokecut::method_names.end()};
}

std::string method_list() {
  std::string list;
  for (const std::string& name : method_names()) {
    list += (list.empty() ? "" : ", ") + name;
  }
  return list;
}

AnyOptions MethodChoice::options() const { return options_for(*this); }

void MethodChoice::check() const { options_for(*this); }

fitted::Weights load_weights(const std::filesystem::path& path) {
  return reading(path, [&] {
    std::ifstream text = open_input(path);
    return fitted::Weights::read(text);
  });
}

AnySegmenter make_segmenter(const MethodChoice& method, const Image& image, Executor executor) {
  return {options_for(method), image, std::move(executor)};
}

}  // namespace strokecut::app
