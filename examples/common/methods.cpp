#include "common/methods.hpp"

#include "strokecut/io/input.hpp"
#include "strokecut/strokecut.hpp"

namespace strokecut::app {
namespace {

struct MethodEntry {
  std::string name;
  bool has_paper;
  bool has_weights;
  AnySegmenter (*make)(const MethodChoice&, Image, Executor);
};

template <Method M>
MethodEntry entry_for(std::string name) {
  constexpr bool has_paper = requires { M::Options::paper(); };
  constexpr bool has_weights = requires(typename M::Options options) { options.weights; };
  const auto make = [](const MethodChoice& choice, Image image, Executor executor) {
    typename M::Options options;
    if constexpr (has_paper) {
      options = choice.paper ? M::Options::paper() : options;
    }
    if constexpr (has_weights) {
      options.weights = choice.weights.value_or(options.weights);
    }
    return AnySegmenter(Segmenter<M>(std::move(image), std::move(options), std::move(executor)));
  };
  return {std::move(name), has_paper, has_weights, make};
}

std::vector<MethodEntry> method_table() {
  return {entry_for<Fusion>("fusion"), entry_for<Diffusion>("diffusion"), entry_for<NcCut>("nccut"),
          entry_for<GrabCut>("grabcut")};
}

MethodEntry checked_entry(const MethodChoice& method) {
  for (MethodEntry& entry : method_table()) {
    if (entry.name == method.name) {
      if (method.paper && !entry.has_paper) {
        throw Error("--paper does not apply to " + method.name + ": choose another --method");
      }
      if (method.weights && !entry.has_weights) {
        throw Error("--weights does not apply to " + method.name + ", which has no fitted model");
      }
      return std::move(entry);
    }
  }
  throw Error("there is no method \"" + method.name + "\": choose from " + method_list());
}

}  // namespace

std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const MethodEntry& entry : method_table()) {
    names.push_back(entry.name);
  }
  return names;
}

std::string method_list() {
  std::string list;
  for (const std::string& name : method_names()) {
    list += (list.empty() ? "" : ", ") + name;
  }
  return list;
}

void MethodChoice::check() const { checked_entry(*this); }

fitted::Weights load_weights(const std::filesystem::path& path) {
  return reading(path, [&] {
    std::ifstream text = open_input(path);
    return fitted::Weights::read(text);
  });
}

AnySegmenter make_segmenter(const MethodChoice& method, Image image, Executor executor) {
  return checked_entry(method).make(method, std::move(image), std::move(executor));
}

}  // namespace strokecut::app
