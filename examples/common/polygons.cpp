#include "common/polygons.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "strokecut/output/outline.hpp"

namespace strokecut::app {
namespace {

// A Polygon here counts in half pixels, so that the centres of pixels and of their sides are whole.

std::int64_t cross(Point a, Point b) { return std::int64_t{a.x} * b.y - std::int64_t{a.y} * b.x; }
std::int64_t dot(Point a, Point b) { return std::int64_t{a.x} * b.x + std::int64_t{a.y} * b.y; }

/// The points that a polygon must pass: the middles of the outline's unit steps, or the centres of
/// the pixels within them. Of a straight stretch, only the first and the last are needed.
Polygon waypoints(const Polygon& corners, Filling filling) {
  Polygon points;
  const int count = count_of(corners);
  for (int i = 0; i < count; ++i) {
    const Point from = at(corners, i);
    const Point to = at(corners, (i + 1) % count);
    const bool is_tread = from.y == to.y && (at(corners, (i + count - 1) % count).y < from.y) ==
                                                (to.y < at(corners, (i + 2) % count).y);
    if (filling == Filling::by_rows && is_tread) {
      continue;  // The ends of the rows above and below say all.
    }
    const Point step{std::clamp(to.x - from.x, -1, 1), std::clamp(to.y - from.y, -1, 1)};
    const Point inwards = filling == Filling::centres ? Point{} : Point{-step.y, step.x};
    points.insert(points.end(), {from + from + step + inwards, to + to - step + inwards});
  }
  points.push_back(points.front());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

/// Whether a side from `first` to `last` passes each point between them within half a pixel. That
/// is measured along the rows, or else along the axis that the side moves least in, as for
/// Bresenham's line.
bool passes_all(const Polygon& points, int first, int last, Filling filling) {
  // pycocotools rounds to fifths of a pixel, and so needs a wider margin.
  const double slack = filling == Filling::centres ? 0.7 : 0.9;
  const Point side = at(points, last) - at(points, first);
  const int across = filling == Filling::by_rows ? 0 : std::abs(side.x);
  const double limit = slack * larger(larger(across, std::abs(side.y)), side == Point{} ? 0 : 1);
  for (int i = first + 1; i < last; ++i) {
    const Point offset = at(points, i) - at(points, first);
    if (static_cast<double>(std::abs(cross(side, offset))) >= limit || dot(side, offset) < 0 ||
        dot(side, offset) > dot(side, side)) {
      return false;
    }
  }
  return true;
}

/// Each side reaches as far as it can without changing a pixel.
Polygon fitted_ring(const Polygon& corners, Filling filling) {
  constexpr int farthest = 48;
  const Polygon points = waypoints(corners, filling);
  Polygon ring;
  for (int first = 0; first + 1 < count_of(points);) {
    ring.push_back(at(points, first));
    int last = smaller(first + farthest, count_of(points) - 1);
    while (!passes_all(points, first, last, filling)) {
      --last;
    }
    first = last;
  }
  ring.resize(larger<std::size_t>(ring.size(), 3), points.front());  // Formats ask for three.
  const auto reads_before = [](Point a, Point b) {
    return std::tie(a.y, a.x) < std::tie(b.y, b.x);
  };
  std::rotate(ring.begin(), std::min_element(ring.begin(), ring.end(), reads_before), ring.end());
  return ring;
}

struct Piece {
  Polygon polygon;
  std::int64_t area;  ///< With its holes.
};

std::vector<Piece> pieces_of(const Spans& mask, Filling filling) {
  std::vector<Piece> pieces;
  if (mask.empty()) {
    return pieces;
  }
  const Rect bounds = bounds_of(mask);
  for (Outline& outline : outlines(cropped(mask, bounds))) {
    std::int64_t twice_area = 0;
    for (int i = 0; i < count_of(outline.outer); ++i) {
      twice_area +=
          cross(at(outline.outer, i), at(outline.outer, (i + 1) % count_of(outline.outer)));
    }
    outline.outer = fitted_ring(outline.outer, filling);
    for (Polygon& hole : outline.holes) {
      hole = fitted_ring(hole, filling);
    }
    pieces.push_back({with_slits(outline), twice_area / 2});
    for (Point& point : pieces.back().polygon) {
      point = point + bounds.corner() + bounds.corner();
    }
  }
  return pieces;
}

Ring in_pixels(const Polygon& polygon) {
  Ring ring;
  for (const Point point : polygon) {
    ring.insert(ring.end(), {point.x / 2.0, point.y / 2.0});
  }
  return ring;
}

/// The indices of two corners that are near each other. Long polygons are sampled.
std::pair<int, int> near_corners(const Polygon& a, const Polygon& b) {
  constexpr int most_tried = 500;
  std::pair<int, int> nearest;
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (int i = 0; i < count_of(a); i += 1 + count_of(a) / most_tried) {
    for (int j = 0; j < count_of(b); j += 1 + count_of(b) / most_tried) {
      if (const Point gap = at(a, i) - at(b, j); dot(gap, gap) < least) {
        least = dot(gap, gap);
        nearest = {i, j};
      }
    }
  }
  return nearest;
}

/// The first pixel whose centre is not before `coordinate`, from 0 to `limit`.
int first_centre(double coordinate, int limit) {
  return static_cast<int>(std::clamp<double>(std::ceil(coordinate - 0.5), 0, limit));
}

void add_inside(const Ring& ring, Size size, std::vector<Span>& spans) {
  std::vector<std::pair<int, int>> crossings;
  for (std::size_t i = 0; i + 1 < ring.size(); i += 2) {
    // From its top, so that both sides of a slit round alike.
    const auto [top, bottom] =
        std::minmax({std::pair{ring[i + 1], ring[i]},
                     std::pair{ring[(i + 3) % ring.size()], ring[(i + 2) % ring.size()]}});
    const int end = first_centre(bottom.first, size.height);
    for (int y = first_centre(top.first, size.height); y < end; ++y) {
      const double along = (y + 0.5 - top.first) / (bottom.first - top.first);
      crossings.emplace_back(
          y, first_centre(top.second + along * (bottom.second - top.second), size.width));
    }
  }
  std::sort(crossings.begin(), crossings.end());
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
    if (const auto [y, begin] = crossings[i]; begin < crossings[i + 1].second) {
      spans.push_back({y, begin, crossings[i + 1].second, foreground});
    }
  }
}

void add_sides(const Ring& ring, Size size, std::vector<Span>& spans) {
  for (std::size_t i = 0; i + 1 < ring.size(); i += 2) {
    const double dx = ring[(i + 2) % ring.size()] - ring[i];
    const double dy = ring[(i + 3) % ring.size()] - ring[i + 1];
    const int steps = static_cast<int>(larger(larger(std::abs(dx), std::abs(dy)), 1.0));
    for (int step = 0; step < steps; ++step) {
      const Point pixel{static_cast<int>(std::floor(ring[i] + dx * step / steps)),
                        static_cast<int>(std::floor(ring[i + 1] + dy * step / steps))};
      if (Rect::of(size).contains(pixel)) {
        spans.push_back({pixel.y, pixel.x, pixel.x + 1, foreground});
      }
    }
  }
}

}  // namespace

LabelMap cropped(const Spans& mask, Rect bounds) {
  BytePlane indices(bounds.size());
  for_each_span(mask, bounds, [&](const Span& span) {
    std::fill_n(&indices(span.begin - bounds.x, span.y - bounds.y), span.end - span.begin, 1);
  });
  return {std::move(indices), {background, foreground}};
}

std::vector<Ring> polygons_of(const Spans& mask, Filling filling) {
  std::vector<Ring> rings;
  for (const Piece& piece : pieces_of(mask, filling)) {
    rings.push_back(in_pixels(piece.polygon));
  }
  return rings;
}

Ring joined_polygon_of(const Spans& mask) {
  std::multimap<std::int64_t, Polygon, std::greater<>> by_area;
  for (Piece& piece : pieces_of(mask, Filling::with_sides)) {
    by_area.emplace(piece.area, std::move(piece.polygon));
  }
  Polygon joined;
  for (auto& [area, polygon] : by_area) {
    if (joined.empty()) {
      joined = std::move(polygon);
      continue;
    }
    const auto [from, to] = near_corners(joined, polygon);
    const Point gap = at(joined, from) - at(polygon, to);
    if (larger(std::abs(gap.x), std::abs(gap.y)) / 2 - 1 < area) {
      std::rotate(polygon.begin(), polygon.begin() + to, polygon.end());
      polygon.insert(polygon.end(), {polygon.front(), at(joined, from)});
      joined.insert(joined.begin() + from + 1, polygon.begin(), polygon.end());
    }
  }
  return in_pixels(joined);
}

Spans filled(const std::vector<Ring>& polygons, Size size) {
  std::vector<Span> spans;
  for (const Ring& ring : polygons) {
    add_inside(ring, size, spans);
  }
  return united(std::move(spans));
}

Spans filled_with_sides(Ring polygon, Size size) {
  for (double& coordinate : polygon) {
    coordinate = std::floor(coordinate) + 0.5;
  }
  std::vector<Span> spans;
  add_sides(polygon, size, spans);
  add_inside(polygon, size, spans);
  return united(std::move(spans));
}

}  // namespace strokecut::app
