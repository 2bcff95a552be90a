#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "strokecut/core/labels.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/metrics/overlap.hpp"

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

/// Exact distances to the nearest of some sites, for pixels asked for in reading order. It is the
/// lower envelope of Felzenszwalb and Huttenlocher (2012), built only for the rows that are asked
/// for and from the columns that have a site.
class NearestSite {
 public:
  /// There is at least one site, and they are in reading order.
  NearestSite(const std::vector<Point>& sites, int width)
      : columns_(static_cast<std::size_t>(width)) {
    for (auto site = sites.rbegin(); site != sites.rend(); ++site) {
      at(columns_, site->x).push_back(site->y);
    }
  }

  double distance(Point pixel) {
    if (pixel.y != row_) {
      start_row(pixel.y);
    }
    while (current_ + 1 < envelope_.size() && envelope_[current_ + 1].from <= pixel.x) {
      ++current_;
    }
    const Parabola& nearest = envelope_[current_];
    return std::sqrt(square(pixel.x - nearest.x) + nearest.height);
  }

 private:
  struct Parabola {
    double x;
    double height;
    double from;  ///< Where it becomes the lowest.
  };

  void start_row(int y) {
    row_ = y;
    current_ = 0;
    envelope_.clear();
    for (int x = 0; x < count_of(columns_); ++x) {
      std::vector<int>& rows = at(columns_, x);
      while (rows.size() > 1 && rows[rows.size() - 2] - y <= y - rows.back()) {
        rows.pop_back();
      }
      if (!rows.empty()) {
        add({static_cast<double>(x), square<double>(rows.back() - y), 0});
      }
    }
  }

  void add(Parabola next) {
    for (; !envelope_.empty(); envelope_.pop_back()) {
      const Parabola& last = envelope_.back();
      const double crossing =
          (next.x + last.x) / 2 + (next.height - last.height) / (2 * (next.x - last.x));
      if (crossing > last.from) {
        next.from = crossing;
        break;
      }
    }
    envelope_.push_back(next);
  }

  std::vector<std::vector<int>> columns_;  ///< Each column's sites, from the bottom up.
  std::vector<Parabola> envelope_;
  std::size_t current_ = 0;
  int row_ = -1;
};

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
  detail::check_comparable(found, truth);
  const std::vector<Point> a = detail::boundary_pixels(found.indices());
  const std::vector<Point> b = detail::boundary_pixels(truth.indices());
  const Size size = truth.size();
  if (a.empty() || b.empty()) {
    return a.size() == b.size() ? 0 : std::hypot(size.width, size.height);
  }
  return (detail::mean_distance(a, b, size.width) + detail::mean_distance(b, a, size.width)) / 2;
}

}  // namespace strokecut
