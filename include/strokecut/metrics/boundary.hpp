#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "strokecut/metrics/nearest_site.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut {
namespace detail {

/// In reading order, the pixels whose right or lower neighbour has another label.
inline std::vector<Point> boundary_pixels(const BytePlane& labels) {
  std::vector<Point> pixels;
  const int width = labels.width();
  for (int y = 0; y < labels.height(); ++y) {
    const std::uint8_t* row = labels.row(y);
    const std::uint8_t* below = labels.row(smaller(y + 1, labels.height() - 1));
    for (int x = 0; x < width; ++x) {
      while (x + 8 < width && std::memcmp(row + x, row + x + 1, 8) == 0 &&
             std::memcmp(row + x, below + x, 8) == 0) {
        x += 8;
      }
      if (row[x] != below[x] || row[x] != row[smaller(x + 1, width - 1)]) {
        pixels.push_back({x, y});
      }
    }
  }
  return pixels;
}

inline double mean_distance(const std::vector<Point>& from, const std::vector<Point>& to,
                            int width) {
  NearestSite nearest(to, width);
  double sum = 0;
  for (const Point pixel : from) {
    sum += nearest.distance(pixel);
  }
  return sum / count_of(from);
}

}  // namespace detail

/// BDE (Freixenet et al., 2002), in pixels: the mean distance from a boundary pixel of one mask to
/// the nearest of the other, averaged over both directions. A boundary pixel is one whose right or
/// lower neighbour has another label. If just one mask has no boundary, it is the image's diagonal.
inline double boundary_displacement_error(const LabelMap& found, const LabelMap& truth) {
  detail::check_same_size("the mask is", found.size(), "the truth is", truth.size());
  const std::vector<Point> a = detail::boundary_pixels(found.indices());
  const std::vector<Point> b = detail::boundary_pixels(truth.indices());
  const Size size = truth.size();
  if (a.empty() || b.empty()) {
    return a.size() == b.size() ? 0 : std::hypot(size.width, size.height);
  }
  return (detail::mean_distance(a, b, size.width) + detail::mean_distance(b, a, size.width)) / 2;
}

}  // namespace strokecut
