#pragma once

// A crack or a wire that the user has traced. It is too long for a window that could resolve its
// width, but it is easy to tell: along the stroke its colour holds, and all round that changes.

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "strokecut/image/read_colours.hpp"
#include "strokecut/methods/fusion/median.hpp"
#include "strokecut/pipeline/expected_iou.hpp"
#include "strokecut/pipeline/sighting.hpp"

namespace strokecut::detail::fusion {

/// The colours of a line and of the ground beside it.
struct LineColours {
  Colour line, ground;

  /// Nothing unless the `stroke` lies on a line that is narrower than `reach`.
  static std::optional<LineColours> along(const Spans& stroke, int reach, const ImageView& image) {
    const auto colour_at = [&](int x, int y) {
      const Size size = image.size();
      const auto rgba =
          image.rgba(std::clamp(x, 0, size.width - 1), std::clamp(y, 0, size.height - 1));
      return rgba[3] > 0 ? Colour{rgba[0], rgba[1], rgba[2]} : Colour{};
    };
    constexpr int probes = 48;
    const std::ptrdiff_t step = divide_up<std::ptrdiff_t>(area_of(stroke), probes);
    std::vector<Colour> on;
    std::vector<Colour> around;
    std::ptrdiff_t next = 0;
    for (const Span& span : stroke) {
      for (; next < span.end - span.begin; next += step) {
        const int x = span.begin + static_cast<int>(next);
        on.push_back(colour_at(x, span.y));
        for (const Point way : {Point{1, 0}, Point{1, 1}, Point{0, 1}, Point{-1, 1}}) {
          around.push_back(colour_at(x + reach * way.x, span.y + reach * way.y));
          around.push_back(colour_at(x - reach * way.x, span.y - reach * way.y));
        }
      }
      next -= span.end - span.begin;
    }
    const LineColours found{median_colour(on), median_colour(around)};
    const auto scatter = [](const std::vector<Colour>& colours, Colour centre) {
      return median(colours,
                    [&](const Colour& colour) { return squared_distance(colour, centre); });
    };
    const float noise = scatter(on, found.line) + scatter(around, found.ground);
    return squared_distance(found.line, found.ground) > 10 * noise ? std::optional(found)
                                                                   : std::nullopt;
  }

  /// From −1 at the ground's colour to 1 at the line's.
  [[nodiscard]] float side_of(const Colour& colour) const {
    return (squared_distance(colour, ground) - squared_distance(colour, line)) /
           squared_distance(line, ground);
  }
};

/// Nothing unless the prompt is only long strokes on a thin line.
inline std::optional<Sighting> sight_thin_line(const Query& query, const Context& context) {
  const Seeds& seeds = query.constraints.seeds;
  Spans stroke = seeds.marked();
  std::erase_if(stroke, [](const Span& span) { return span.label == background; });
  const Rect bounds = bounds_of(stroke);
  const int length = larger(bounds.width, bounds.height);
  // The networks see a window of this length well enough, and a line as wide as `reach` in it.
  constexpr int least_length = 128;
  const int reach = length / 40;
  const Rect window = intersection(bounds.grown(2 * reach), Rect::of(seeds.size()));
  if (length < least_length || area_of(stroke) < length / 2 || seeds.region() ||
      !seeds.hint().empty() || hull(window, query.previous_bounds) != window) {
    return std::nullopt;
  }
  const std::optional<LineColours> colours = LineColours::along(stroke, reach, query.image);
  if (!colours) {
    return std::nullopt;
  }

  const Grid grid = Grid::with_cells(window, 1 << 17);
  const ColourPlanes rgb = read_colours(query.image, grid, Rect::of(grid.size), {}, context);
  BytePlane is_near(grid.size);
  for (const Span& span : stroke) {
    const Rect part = grid.cells_of(span.rect().grown(reach / 2));
    for (int y = part.y; y < part.bottom(); ++y) {
      std::fill_n(&is_near(part.x, y), part.width, 1);
    }
  }
  Sighting sighting{Box::of(window), Plane<float>(grid.size, Sighting::absent), window};
  for (std::ptrdiff_t i = 0; i < is_near.area(); ++i) {
    if (is_near[i] != 0) {
      sighting.logits[i] = -Sighting::absent * std::clamp(colours->side_of(rgb[i]), -1.0F, 1.0F);
    }
  }
  sighting.iou = expected_iou(logistic_of(sighting.logits, context.lanes), context.lanes);
  sighting.is_final = true;
  return sighting;
}

}  // namespace strokecut::detail::fusion
