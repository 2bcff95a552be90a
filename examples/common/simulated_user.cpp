#include "common/simulated_user.hpp"

#include <map>
#include <vector>

#include "strokecut/metrics/nearest_site.hpp"

namespace strokecut::app {
namespace {

std::map<Label, Spans> wrong_pixels_by_truth(const Case& scored, const LabelMap& mask) {
  std::map<Label, Spans> wrong;
  for (const Span& span : spans_of(scored.truth, scored.unscored())) {
    for (const Run run : runs_of(mask.indices().row(span.y), span.begin, span.end)) {
      if (mask.ids()[run.value] != span.label) {
        wrong[span.label].push_back({span.y, run.begin, run.end, span.label});
      }
    }
  }
  return wrong;
}

/// The pixels that touch the spans, moved one to the right so that no x is negative.
std::vector<Point> surroundings(const Spans& spans) {
  std::vector<Span> grown;
  for (const Span& span : spans) {
    for (const int y : {span.y - 1, span.y, span.y + 1}) {
      grown.push_back({y, span.begin - 1, span.end + 1, span.label});
    }
  }
  std::vector<Point> pixels;
  for (const Span& span : without(united(std::move(grown)), spans)) {
    for (int x = span.begin; x < span.end; ++x) {
      pixels.push_back({x + 1, span.y});
    }
  }
  return pixels;
}

}  // namespace

std::optional<Click> next_click(const Case& scored, const LabelMap& mask) {
  std::optional<Click> click;
  double deepest = 0;
  for (const auto& [label, spans] : wrong_pixels_by_truth(scored, mask)) {
    NearestSite outside(surroundings(spans), mask.size().width + 2);
    for (const Span& span : spans) {
      for (int x = span.begin; x < span.end; ++x) {
        if (const double depth = outside.distance({x + 1, span.y}); depth > deepest) {
          deepest = depth;
          click = Click{{x, span.y}, label};
        }
      }
    }
  }
  return click;
}

}  // namespace strokecut::app
