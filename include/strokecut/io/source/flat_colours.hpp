#pragma once

// A picture of few colours, and what their places say about it. Files of labels carry no word on
// what their values mean, so these tests tell the usual kinds apart.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/core/runs.hpp"
#include "strokecut/io/source/stored_pixels.hpp"

namespace strokecut::detail {

/// Whether a pixel lies between a darker and a brighter one, along its row or its column.
inline bool is_step(const BytePlane& indices, const std::vector<int>& levels, Point p) {
  const auto level = [&](int x, int y) {
    return levels[indices(std::clamp(x, 0, indices.width() - 1),
                          std::clamp(y, 0, indices.height() - 1))];
  };
  const int own = level(p.x, p.y);
  for (const Point reach : {Point{1, 0}, {0, 1}, {2, 0}, {0, 2}}) {
    const int before = level(p.x - reach.x, p.y - reach.y);
    const int after = level(p.x + reach.x, p.y + reach.y);
    if ((before < own && own < after) || (before > own && own > after)) {
      return true;
    }
  }
  return false;
}

/// Whether at least half of the levels are mostly such steps, as at anti-aliased or resampled
/// edges.
inline bool is_shaded(const BytePlane& indices, const std::vector<int>& levels) {
  if (levels.size() < 4) {
    return false;
  }
  // A long run is judged from a few of its pixels, so that flat areas cost little.
  constexpr int looked_at = 16;
  std::vector<std::int64_t> votes(levels.size());
  for (int y = 0; y < indices.height(); ++y) {
    for (const Run run : runs_of(indices.row(y), 0, indices.width())) {
      const int seen = smaller(run.length(), looked_at);
      int steps = 0;
      for (int i = 0; i < seen; ++i) {
        const int x = run.begin + (2 * i + 1) * run.length() / (2 * seen);
        steps += static_cast<int>(is_step(indices, levels, {x, y}));
      }
      votes[run.value] += (2 * steps - seen) * run.length() / seen;
    }
  }
  const auto blends = std::count_if(votes.begin(), votes.end(), [](auto sum) { return sum > 0; });
  return 2 * blends >= count_of(levels);
}

class FlatColours {
 public:
  /// None if there are more colours than a LabelMap has ids.
  static std::optional<FlatColours> of(const Image& image) {
    FlatColours flat;
    flat.indices_ = BytePlane(image.size());
    std::vector<StoredPixel>& colours = flat.colours_;
    for_each_stretch(image, [&](Rect stretch, const StoredPixel& pixel) {
      if (colours.size() <= max_labels) {
        const auto index = std::find(colours.begin(), colours.end(), pixel) - colours.begin();
        std::fill_n(&flat.indices_(stretch.corner()), stretch.width, index);
        if (index == count_of(colours)) {
          colours.push_back(pixel);
        }
      }
    });
    return colours.size() <= max_labels ? std::optional(std::move(flat)) : std::nullopt;
  }

  [[nodiscard]] const std::vector<StoredPixel>& colours() const { return colours_; }

  template <class Holds>
  [[nodiscard]] std::optional<int> find(const Holds& holds) const {
    const auto found = std::find_if(colours_.begin(), colours_.end(), holds);
    return found != colours_.end() ? std::optional(static_cast<int>(found - colours_.begin()))
                                   : std::nullopt;
  }

  [[nodiscard]] bool is_shaded() const {
    std::vector<int> levels(colours_.size());
    std::transform(colours_.begin(), colours_.end(), levels.begin(),
                   [](const StoredPixel& colour) { return colour.brightest(); });
    return detail::is_shaded(indices_, levels);
  }

  /// The colour of a border that is drawn round the objects and belongs to none, as in PASCAL VOC.
  /// In colour it has VOC's own. As a grey or an id it is the brightest, and is known by its place.
  [[nodiscard]] std::optional<int> void_colour() const {
    if (colours_.size() < 3) {
      return std::nullopt;
    }
    if (const auto cream = find([](const StoredPixel& pixel) {
          return pixel == StoredPixel{224, 224, 192, 255, 255};
        })) {
      return cream;
    }
    const auto black = find([](const StoredPixel& pixel) { return pixel.brightest() == 0; });
    const StoredPixel& brightest =
        *std::max_element(colours_.begin(), colours_.end(),
                          [](const auto& a, const auto& b) { return a.luma() < b.luma(); });
    const auto border = static_cast<int>(&brightest - colours_.data());
    const bool is_candidate = black && brightest.is_grey() && brightest.luma() > 200;
    return is_candidate && separates(border, *black) ? std::optional(border) : std::nullopt;
  }

 private:
  /// Whether `border` is a thin band between `ground` and solid areas of the other colours.
  [[nodiscard]] bool separates(int border, int ground) const {
    enum Role { outside, band, inside };
    const auto role = [&](int index) -> std::size_t {
      return index == ground ? outside : (index == border ? band : inside);
    };
    std::array<std::int64_t, 3> area = {};
    std::array<std::array<std::int64_t, 3>, 3> contacts = {};  // Of unlike neighbours.
    for (int y = 0; y < indices_.height(); ++y) {
      for (int x = 0; x < indices_.width(); ++x) {
        const int own = indices_(x, y);
        ++area[role(own)];
        for (const int other : {indices_(larger(x - 1, 0), y), indices_(x, larger(y - 1, 0))}) {
          if (other != own) {
            ++contacts[role(own)][role(other)];
            ++contacts[role(other)][role(own)];
          }
        }
      }
    }
    const auto thickness = [&](Role of) {
      return 2 * area[of] /
             larger<std::int64_t>(contacts[of][outside] + contacts[of][band] + contacts[of][inside],
                                  1);
    };
    const std::int64_t bare = contacts[inside][outside];
    return contacts[band][outside] > bare && contacts[band][inside] > bare &&
           thickness(inside) >= 2 && (thickness(band) <= 12 || area[band] < area[inside]);
  }

  BytePlane indices_;
  std::vector<StoredPixel> colours_;
};

}  // namespace strokecut::detail
