#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "strokecut/core/error.hpp"
#include "strokecut/core/geometry.hpp"

namespace strokecut {

/// Exact distances to the nearest of some sites, for pixels asked for in reading order.
///
/// A row's first few pixels search the columns round them. Once that has cost as much as a pass
/// over the row, the rest use the lower envelope of Felzenszwalb and Huttenlocher (2012).
class NearestSite {
 public:
  /// The sites are in reading order, with x from 0 up to `width`.
  NearestSite(const std::vector<Point>& sites, int width)
      : columns_(static_cast<std::size_t>(width)) {
    require(!sites.empty(), "there is no site to be near");
    for (std::size_t left = sites.size(); left > 0; --left) {
      const Point site = sites[left - 1];
      require(site.x >= 0 && site.x < width, "a site lies outside the width");
      std::vector<int>& rows = at(columns_, site.x);
      require(rows.empty() || site.y <= rows.back(), "the sites are not in reading order");
      rows.push_back(site.y);
    }
  }

  double distance(Point pixel) {
    require(pixel.x >= 0 && pixel.x < count_of(columns_), "a pixel lies outside the width");
    if (!latest_ || pixel.y > latest_->y) {
      envelope_.clear();
      steps_left_ = count_of(columns_) / 2;
    } else {
      require(pixel.y == latest_->y && pixel.x >= latest_->x,
              "the pixels are not in reading order");
    }
    latest_ = pixel;
    if (envelope_.empty()) {
      if (const std::optional<double> squared = search_round(pixel)) {
        return std::sqrt(*squared);
      }
      build_envelope(pixel.y);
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

  [[nodiscard]] bool has_site(int x) const {
    return x >= 0 && x < count_of(columns_) && !at(columns_, x).empty();
  }

  /// The squared distance from (x, y) to its column's nearest site. It drops sites that are passed.
  double height_at(int x, int y) {
    std::vector<int>& rows = at(columns_, x);
    while (rows.size() > 1 && rows[rows.size() - 2] - y <= y - rows.back()) {
      rows.pop_back();
    }
    return square<double>(rows.back() - y);
  }

  /// The squared distance; none if the row's steps run out first.
  std::optional<double> search_round(Point pixel) {
    double least = 1e30;
    for (int reach = 0; square<double>(reach) < least; ++reach) {
      if (steps_left_-- == 0) {
        return std::nullopt;
      }
      for (const int x : {pixel.x - reach, pixel.x + reach}) {
        if (has_site(x)) {
          least = smaller(least, square<double>(reach) + height_at(x, pixel.y));
        }
      }
    }
    return least;
  }

  void build_envelope(int y) {
    current_ = 0;
    for (int x = 0; x < count_of(columns_); ++x) {
      if (has_site(x)) {
        add({static_cast<double>(x), height_at(x, y), 0});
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
  std::optional<Point> latest_;
  int steps_left_ = 0;
};

}  // namespace strokecut
