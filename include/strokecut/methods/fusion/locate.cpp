// Fusion::locate has a source of its own, so that it compiles beside the rest of the method.

#include "strokecut/methods/fusion.hpp"
#include "strokecut/methods/fusion/model.hpp"
#include "strokecut/methods/fusion/object_search.hpp"
#include "strokecut/methods/fusion/thin_line.hpp"

namespace strokecut {

STROKECUT_DEFINE std::optional<detail::Sighting> Fusion::locate(const detail::Query& query,
                                                                const Options& options,
                                                                const Context& context) {
  const auto& network = options.weights.model().object_network;
  if (!network || detail::fusion::is_sliver(query.image.size())) {
    return std::nullopt;
  }
  if (auto line = detail::fusion::sight_thin_line(query, context)) {
    return line;
  }
  return detail::fusion::ObjectSearch(*network, query, context).run();
}

}  // namespace strokecut
