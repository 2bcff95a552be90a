#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {

/// One piece of a label; pixels that touch at a corner are connected.
///
/// Its points are the corners of pixels: pixel (x, y) is the square from (x, y) to (x + 1, y + 1).
/// Each ring begins at the leftmost of its top corners and keeps the piece on its right, so on a
/// screen `outer` runs clockwise and the holes the other way.
struct Outline {
  Polygon outer;
  std::vector<Polygon> holes;
};

namespace detail {

/// Follows the edges between one label's pixels and the others.
class OutlineTracer {
 public:
  OutlineTracer(const BytePlane& indices, std::uint8_t index) : indices_(indices), index_(index) {
    for (int y = 0; y < indices.height(); ++y) {
      row_starts_.push_back(count_of(edges_));
      for (const Run run : runs_of(indices.row(y), 0, indices.width())) {
        if (run.value == index) {
          edges_.insert(edges_.end(), {run.begin, run.end});
        }
      }
    }
    row_starts_.push_back(count_of(edges_));
    pieces_.resize(edges_.size(), untraced);
  }

  /// In reading order, a left edge that no ring has passed begins a new piece. Such a right edge
  /// begins a hole, in the piece that owns the left edge before it.
  std::vector<Outline> trace(const Context& context) {
    std::vector<Outline> outlines;
    for (int y = 0; y < indices_.height(); ++y) {
      context.poll();
      for (int left = at(row_starts_, y); left < at(row_starts_, y + 1); left += 2) {
        if (at(pieces_, left) == untraced) {
          outlines.push_back({ring({at(edges_, left), y}, {1, 0}, count_of(outlines)), {}});
        }
        if (at(pieces_, left + 1) == untraced) {
          const int piece = at(pieces_, left);
          at(outlines, piece).holes.push_back(ring({at(edges_, left + 1), y}, {0, 1}, piece));
        }
      }
    }
    return outlines;
  }

 private:
  static constexpr int untraced = -1;

  Polygon ring(Point start, Point heading, int piece) {
    Polygon corners = {start};
    for (Point corner = start;;) {
      if (heading.y != 0) {
        claim(corner.x, smaller(corner.y, corner.y + heading.y), piece);
      }
      corner = corner + heading;
      const Point right{-heading.y, heading.x};
      const Point left = Point{} - right;
      Point next = left;
      if (!inside(corner, heading + left)) {
        next = inside(corner, heading + right) ? heading : right;
      }
      if (corner == start) {  // No ring passes its first corner twice.
        return corners;
      }
      if (next != heading) {
        corners.push_back(corner);
      }
      heading = next;
    }
  }

  /// Whether the pixel that lies diagonally from `corner` has the label.
  [[nodiscard]] bool inside(Point corner, Point diagonal) const {
    const Point pixel = corner + Point{smaller(diagonal.x, 0), smaller(diagonal.y, 0)};
    return Rect::of(indices_.size()).contains(pixel) && indices_(pixel) == index_;
  }

  void claim(int x, int y, int piece) {
    const auto first = edges_.begin();
    at(pieces_, std::lower_bound(first + at(row_starts_, y), first + at(row_starts_, y + 1), x) -
                    first) = piece;
  }

  const BytePlane& indices_;
  std::uint8_t index_;
  std::vector<int> edges_;  ///< Row after row, the x at which each run begins and ends.
  std::vector<int> row_starts_;
  std::vector<int> pieces_;  ///< For each edge.
};

inline double squared_distance_to_segment(Point p, Point a, Point b) {
  const double dx = b.x - a.x;
  const double dy = b.y - a.y;
  const double along =
      std::clamp(((p.x - a.x) * dx + (p.y - a.y) * dy) / larger(dx * dx + dy * dy, 1.0), 0.0, 1.0);
  return square(p.x - a.x - along * dx) + square(p.y - a.y - along * dy);
}

}  // namespace detail

/// Fewer of the ring's corners, with none of the others farther than `tolerance` from the result
/// (Douglas and Peucker). The first corner stays, and a ring that would lose its area stays whole.
inline Polygon simplified(const Polygon& ring, double tolerance) {
  if (!is_finite(static_cast<float>(tolerance)) || tolerance < 0) {
    throw Error("an outline's tolerance cannot be " + std::to_string(tolerance));
  }
  const int count = count_of(ring);
  Polygon kept;
  std::vector<int> ends = {count};
  for (int first = 0; first < count;) {
    const int last = ends.back();
    int split = first;
    double farthest = square(tolerance);
    for (int i = first + 1; i < last; ++i) {
      const double distance =
          detail::squared_distance_to_segment(at(ring, i), at(ring, first), at(ring, last % count));
      // A tie goes to the middle corner, or a comb-shaped ring would take quadratic time.
      if (distance > farthest || (distance == farthest && split > first && 2 * i <= first + last)) {
        farthest = distance;
        split = i;
      }
    }
    if (split > first) {
      ends.push_back(split);
    } else {
      kept.push_back(at(ring, first));
      first = last;
      ends.pop_back();
    }
  }
  return kept.size() < 3 ? ring : kept;
}

/// The pieces of `label`, in reading order. With a `tolerance` of 0 they enclose exactly its
/// pixels; with more, each ring is simplified() to within that many pixels.
inline std::vector<Outline> outlines(const LabelMap& labels, Label label = foreground,
                                     double tolerance = 0, const Context& context = {}) {
  std::vector<Outline> pieces =
      detail::OutlineTracer(labels.indices(), labels.index_of(label).value_or(unmarked))
          .trace(context);
  context.for_ranges(count_of(pieces), 64, [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      Outline& piece = at(pieces, i);
      piece.outer = simplified(piece.outer, tolerance);
      for (Polygon& hole : piece.holes) {
        hole = simplified(hole, tolerance);
      }
    }
  });
  return pieces;
}

namespace detail {

/// The index of the point before `from`, in reading order, that is nearest to it.
inline int nearest_before(const std::vector<std::pair<Point, int>>& sorted, int from) {
  const Point origin = at(sorted, from).first;
  const auto distance = [&](int i) {
    const Point step = at(sorted, i).first - origin;
    return square<std::int64_t>(step.x) + square<std::int64_t>(step.y);
  };
  constexpr int most_tried = 4096;  // Any point will do, so a noisy mask need not be slow.
  int nearest = from - 1;
  for (int i = from - 2; i >= larger(0, from - most_tried) &&
                         square<std::int64_t>(origin.y - at(sorted, i).first.y) < distance(nearest);
       --i) {
    nearest = distance(i) < distance(nearest) ? i : nearest;
  }
  return nearest;
}

}  // namespace detail

/// One polygon with the same inside, for formats that have no holes: each hole is joined to a
/// nearby corner by a slit of no width. `outline` is one that outlines() gave.
inline Polygon with_slits(const Outline& outline) {
  // All rings as linked lists, and their corners in reading order, the outer ring's first.
  Polygon points;
  std::vector<int> next;
  std::vector<std::pair<Point, int>> sorted;
  const auto add = [&](Point point, int following) {
    points.push_back(point);
    next.push_back(following);
    return count_of(points) - 1;
  };
  const auto add_ring = [&](const Polygon& ring) {
    require(ring.size() >= 3, "an outline's ring needs at least 3 corners");
    const int first = count_of(points);
    for (const Point point : ring) {
      sorted.emplace_back(point, add(point, count_of(points) + 1));
    }
    next.back() = first;
  };
  add_ring(outline.outer);
  std::vector<int> hole_starts;
  for (const Polygon& hole : outline.holes) {
    hole_starts.push_back(count_of(points));
    add_ring(hole);
  }
  const auto reads_before = [](const std::pair<Point, int>& a, const std::pair<Point, int>& b) {
    return std::tie(a.first.y, a.first.x, a.second) < std::tie(b.first.y, b.first.x, b.second);
  };
  std::sort(sorted.begin(), sorted.end(), reads_before);

  // A corner before a hole's first belongs to a ring that began earlier, so slits form no cycle.
  for (const int start : hole_starts) {
    const auto rank =
        static_cast<int>(std::lower_bound(sorted.begin(), sorted.end(),
                                          std::pair(at(points, start), start), reads_before) -
                         sorted.begin());
    require(rank > 0, "a hole begins before its outline does");
    const int anchor = at(sorted, detail::nearest_before(sorted, rank)).second;
    const int into_hole = add(at(points, start), at(next, start));
    const int back_out = add(at(points, anchor), at(next, anchor));
    at(next, anchor) = into_hole;
    at(next, start) = back_out;
  }
  Polygon joined = {points[0]};
  for (int i = next[0]; i != 0; i = at(next, i)) {
    joined.push_back(at(points, i));
  }
  return joined;
}

}  // namespace strokecut
