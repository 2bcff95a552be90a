#include "common/methods.hpp"

#include "strokecut/strokecut.hpp"

namespace strokecut::app {
namespace {

struct MethodEntry {
  using Maker = AnySegmenter (*)(Image, Executor);

  std::string name;
  Maker with_defaults;
  Maker as_in_paper = nullptr;
};

template <Method M>
MethodEntry entry_for(std::string name) {
  MethodEntry entry{std::move(name), [](Image image, Executor executor) {
                      return AnySegmenter(Segmenter<M>(std::move(image), {}, std::move(executor)));
                    }};
  if constexpr (requires { M::Options::paper(); }) {
    entry.as_in_paper = [](Image image, Executor executor) {
      return AnySegmenter(Segmenter<M>(std::move(image), M::Options::paper(), std::move(executor)));
    };
  }
  return entry;
}

std::vector<MethodEntry> method_table() {
  std::vector<MethodEntry> table;
  table.push_back(entry_for<Fusion>("fusion"));

  table.push_back(entry_for<Diffusion>("diffusion"));

  table.push_back(entry_for<NcCut>("nccut"));
  table.push_back(entry_for<GrabCut>("grabcut"));
  return table;
}

MethodEntry::Maker maker_for(const MethodChoice& method) {
  for (const MethodEntry& entry : method_table()) {
    if (entry.name == method.name) {
      if (method.paper && entry.as_in_paper == nullptr) {
        throw Error("--paper does not apply to " + method.name + ": choose another --method");
      }
      return method.paper ? entry.as_in_paper : entry.with_defaults;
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

void MethodChoice::check() const { maker_for(*this); }

AnySegmenter make_segmenter(const MethodChoice& method, Image image, Executor executor) {
  return maker_for(method)(std::move(image), std::move(executor));
}

}  // namespace strokecut::app
