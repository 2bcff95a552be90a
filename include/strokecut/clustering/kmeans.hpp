#pragma once

// k-means on colours: the seeding of Arthur and Vassilvitskii (k-means++), then Lloyd's steps.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/core/random.hpp"
#include "strokecut/core/runs.hpp"
#include "strokecut/runtime/colour_pack.hpp"
#include "strokecut/runtime/for_each_pack.hpp"
#include "strokecut/runtime/simd_math.hpp"

namespace strokecut {

/// A centre's index has to fit a byte.
inline constexpr int max_clusters = 256;

struct KMeansOptions {
  /// More centres follow the colours more closely, and cost in proportion.
  int clusters = 8;
  /// The most steps after seeding. The first few bring nearly all the gain.
  int iterations = 4;
  std::uint64_t seed = 1;
};

namespace detail {

inline void check_cluster_count(int count) {
  if (count < 1 || count > max_clusters) {
    throw Error("the number of clusters must be from 1 to " + std::to_string(max_clusters) +
                ", not " + std::to_string(count));
  }
}

inline ColourPlanes as_row(std::span<const Colour> colours) {
  ColourPlanes row({count_of(colours), 1});
  for (int i = 0; i < count_of(colours); ++i) {
    for (int c = 0; c < 3; ++c) {
      at(row.channels, c)[i] = at(at(colours, i), c);
    }
  }
  return row;
}

/// Draws one of `count` weights, `stride` apart, with a chance in proportion to it. `total` is
/// their positive sum.
inline int draw_weighted(const float* weights, int count, int stride, float total, Random& random) {
  float left = random.uniform() * total;
  int drawn = 0;
  for (int i = 0; i < count && left >= 0; ++i) {
    if (weights[i * stride] > 0) {
      drawn = i;
      left -= weights[i * stride];
    }
  }
  return drawn;
}

/// Each further centre is a colour drawn by its squared distance from the centres so far.
inline std::vector<Colour> seed_centres(const ColourPlanes& colours, const KMeansOptions& options,
                                        const Context& context) {
  const int count = colours.size().width;
  const int packs = divide_up(count, simd::pack_size);
  Buffer<float> distances(packs * simd::pack_size);  // The padding stays 0, and is never drawn.
  std::fill_n(distances.data(), count, 1e30F);
  Random random(options.seed);
  std::vector<Colour> centres = {colours[random.below(count)]};
  while (count_of(centres) < options.clusters) {
    context.poll();
    std::array<float, simd::pack_size> lane_sums = {};
    const float total = simd::dispatch(
        context.lanes,
        [&, newest = centres.back(), nearest = distances.data()]<int N>() STROKECUT_KERNEL {
          simd::Floats<N> sums;
          for (int i = 0; i < count; i += simd::pack_size) {
            const auto distance = smaller(ColourPack<N>::load(colours, i).squared_distance(newest),
                                          simd::Floats<N>::load(nearest + i));
            distance.store(nearest + i);
            sums += distance;
          }
          sums.store(lane_sums.data());
          return sums.sum();
        });
    if (total <= 0) {
      break;
    }
    // Drawing a lane, then a pack, reads a sixteenth of the distances.
    const int lane = draw_weighted(lane_sums.data(), simd::pack_size, 1, total, random);
    const int pack =
        draw_weighted(&distances[lane], packs, simd::pack_size, at(lane_sums, lane), random);
    centres.push_back(colours[pack * simd::pack_size + lane]);
  }
  return centres;
}

}  // namespace detail

/// For each pixel, the index of the nearest of 1 to 256 centres; the first, if several are as near.
inline BytePlane nearest_centres(const ColourPlanes& colours, std::span<const Colour> centres,
                                 const Context& context = {}) {
  detail::check_cluster_count(count_of(centres));
  BytePlane nearest(colours.size());
  for_each_pack(nearest.area(), context,
                [=, &colours, out = nearest.data()]<int N>(std::ptrdiff_t i) STROKECUT_KERNEL {
                  const auto pack = ColourPack<N>::load(colours, i);
                  const auto distance = [&](int k) STROKECUT_KERNEL {
                    return pack.squared_distance(at(centres, k));
                  };
                  simd::argmin<N>(count_of(centres), distance).store(out + i);
                });
  return nearest;
}

/// Centres that the colours lie close to; fewer than asked for if fewer colours differ.
inline std::vector<Colour> kmeans(std::span<const Colour> colours,
                                  const KMeansOptions& options = {}, const Context& context = {}) {
  detail::check_cluster_count(options.clusters);
  if (colours.empty()) {
    return {};
  }
  const ColourPlanes row = detail::as_row(colours);
  std::vector<Colour> centres = detail::seed_centres(row, options, context);
  for (int step = 0; step < options.iterations; ++step) {
    const BytePlane nearest = nearest_centres(row, centres, context);
    // Summing offsets from the centre, not colours, keeps a float precise enough.
    struct Shift {
      Colour offset = {};
      int count = 0;
    };
    std::vector<Shift> shifts(centres.size());
    for (int i = 0; i < count_of(colours); ++i) {
      const Colour& colour = at(colours, i);
      const Colour& centre = centres[nearest[i]];
      Shift& shift = shifts[nearest[i]];
      shift.offset[0] += colour[0] - centre[0];
      shift.offset[1] += colour[1] - centre[1];
      shift.offset[2] += colour[2] - centre[2];
      ++shift.count;
    }
    for (std::size_t k = 0; k < centres.size(); ++k) {
      for (std::size_t c = 0; c < 3; ++c) {
        centres[k][c] += shifts[k].offset[c] / static_cast<float>(larger(shifts[k].count, 1));
      }
    }
  }
  return centres;
}

/// The colours of the pixels that carry `label`: all of them, or `most` spread evenly over them.
inline std::vector<Colour> sample_colours(const ColourPlanes& colours,
                                          const PlaneRef<std::uint8_t>& labels, std::uint8_t label,
                                          int most) {
  require(colours.size() == labels->size(), "the colours and their labels differ in size");
  require(most > 0, "a sample must have room for a colour");
  std::vector<Run> runs;
  int total = 0;
  for (const Run run : runs_of(labels->data(), 0, static_cast<int>(labels->area()))) {
    if (run.value == label) {
      runs.push_back(run);
      total += run.length();
    }
  }

  // This is stratified sampling: one pixel from each of `count` equal shares, at a random place,
  // because a fixed step could match the period of stripes.
  const std::ptrdiff_t count = smaller<std::ptrdiff_t>(total, most);
  std::vector<Colour> sample;
  sample.reserve(static_cast<std::size_t>(count));
  Random random(label);
  auto run = runs.begin();
  std::ptrdiff_t before_run = 0;
  for (std::ptrdiff_t share = 0, begin = 0; share < count; ++share) {
    const std::ptrdiff_t end = static_cast<std::ptrdiff_t>(std::int64_t{share + 1} * total / count);
    const std::ptrdiff_t rank = begin + random.below(static_cast<int>(end - begin));
    for (; rank >= before_run + run->length(); ++run) {
      before_run += run->length();
    }
    sample.push_back(colours[run->begin + rank - before_run]);
    begin = end;
  }
  return sample;
}

}  // namespace strokecut
