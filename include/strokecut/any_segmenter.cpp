#include "strokecut/any_segmenter.hpp"

#include <string>
#include <utility>

namespace strokecut {

STROKECUT_DEFINE AnyOptions default_options(std::string_view method) {
  const std::array<AnyOptions, method_names.size()> defaults = {
      Fusion::Options{}, Diffusion::Options{}, NcCut::Options{}, GrabCut::Options{}};
  std::string known;
  for (std::size_t i = 0; i < method_names.size(); ++i) {
    if (method_names[i] == method) {
      return defaults[i];
    }
    known.append(i == 0 ? "" : ", ").append(method_names[i]);
  }
  throw Error("there is no method \"" + std::string(method) + "\": choose from " + known);
}

STROKECUT_DEFINE AnySegmenter AnySegmenter::make(const AnyOptions& options, Image image,
                                                 Executor executor) {
  const auto with = [&]<Method M>(M /*method*/) {
    return AnySegmenter(Segmenter<M>(std::move(image), std::get<typename M::Options>(options),
                                     std::move(executor)));
  };
  switch (options.index()) {
    case 0:
      return with(Fusion{});
    case 1:
      return with(Diffusion{});
    case 2:
      return with(NcCut{});
    default:
      return with(GrabCut{});
  }
}

}  // namespace strokecut
