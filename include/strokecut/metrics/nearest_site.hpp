#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "strokecut/core/error.hpp"
#include "strokecut/core/geometry.hpp"

namespace strokecut {

/// Exact distances to the nearest of some sites, for pixels asked for in reading order. It is the
/// lower envelope of Felzenszwalb and Huttenlocher (2012), built only for the rows that are asked
/// for and from the columns that have a site.
class NearestSite {
 public:
  /// The sites are in reading order, with x from 0 up to `width`.
  NearestSite(const std::vector<Point>& sites, int width)
      : columns_(static_cast<std::size_t>(width)) {
    require(!sites.empty(), "there is no site to be near");
    for (std::size_t left = sites.size(); left > 0; --left) {
      const Point site = sites[left - 1];
      require(site.x >= 0 && site.x < width, "a site lies outside the width");
      at(columns_, site.x).push_back(site.y);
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

}  // namespace strokecut
