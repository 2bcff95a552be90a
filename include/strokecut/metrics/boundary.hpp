#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <set>
#include <string>
#include <utility>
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

inline Spans common_pixels(const Spans& a, const Spans& b) { return without(a, without(a, b)); }

inline Spans moved_down(Spans spans, int rows) {
  for (Span& span : spans) {
    span.y += rows;
  }
  return spans;
}

/// The pixels of a label that have another label, or the image's border, within `width` pixels
/// across and down.
inline Spans inner_rim(const LabelMap& labels, Label label, int width) {
  Spans whole = spans_of(labels);
  std::erase_if(whole, [&](const Span& span) { return span.label != label; });
  Spans core;
  for (const Span& span : whole) {
    if (span.end - span.begin > 2 * width) {
      core.push_back({span.y, span.begin + width, span.end - width, label});
    }
  }
  // Each pass nearly doubles the number of rows that are known to hold, from a pixel upwards.
  for (int rows = 1, step = 1; step > 0; rows += step, step = smaller(rows, 2 * width + 1 - rows)) {
    core = common_pixels(core, moved_down(core, step));
  }
  return without(whole, moved_down(std::move(core), -width));
}

}  // namespace detail

/// Boundary IoU (Cheng et al., 2021): the IoU of those pixels of each mask that lie within `width`
/// of its outline, or of the image's border. By default that is 2% of the image's diagonal. It is
/// the mean over the labels that either mask has, but for the background; 1 if there are none.
inline double boundary_iou(const LabelMap& found, const LabelMap& truth,
                           std::optional<int> width = {}) {
  const Size size = truth.size();
  detail::check_same_size("the mask is", found.size(), "the truth is", size);
  const int reach = width.value_or(
      larger(1, static_cast<int>(std::lround(0.02 * std::hypot(size.width, size.height)))));
  if (reach < 1 || reach > max_coordinate) {
    throw Error("a boundary's width cannot be " + std::to_string(reach) + " pixels");
  }
  std::set<Label> labels(truth.ids().begin(), truth.ids().end());
  labels.insert(found.ids().begin(), found.ids().end());
  labels.erase(background);
  double sum = 0;
  int count = 0;
  for (const Label label : labels) {
    const Spans a = detail::inner_rim(found, label, reach);
    const Spans b = detail::inner_rim(truth, label, reach);
    const std::ptrdiff_t both = area_of(detail::common_pixels(a, b));
    if (const std::ptrdiff_t either = area_of(a) + area_of(b) - both; either > 0) {
      sum += static_cast<double>(both) / static_cast<double>(either);
      ++count;
    }
  }
  return count > 0 ? sum / count : 1;
}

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
