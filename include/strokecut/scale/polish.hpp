#pragma once

// From cells to pixels. The labels are enlarged a few times over, and after each step the boundary
// is cut again, in a narrow band, by the colours at that step's size.

#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "strokecut/core/read_colours.hpp"
#include "strokecut/scale/band.hpp"
#include "strokecut/scale/constraints.hpp"
#include "strokecut/scale/enlarge.hpp"
#include "strokecut/scale/shrink_seeds.hpp"

namespace strokecut {

/// The pixels within `radius` of another label may take it.
inline Band band_round_boundaries(const BytePlane& labels, int radius, simd::Lanes lanes) {
  const Size size = labels.size();
  Band band{BytePlane(size), BytePlane(size)};
  Buffer<std::uint8_t> lows(size.width);
  Buffer<std::uint8_t> highs(size.width);
  simd::dispatch(lanes, [&, size, radius]<int N>() STROKECUT_KERNEL {
    using Bytes = simd::Pack<std::uint8_t, N>;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; x += simd::pack_size) {
        Bytes low = Bytes::load(&labels(x, y));
        Bytes high = low;
        for (int row = larger(y - radius, 0); row <= smaller(y + radius, size.height - 1); ++row) {
          low = smaller(low, Bytes::load(&labels(x, row)));
          high = larger(high, Bytes::load(&labels(x, row)));
        }
        low.store(&lows[x]);
        high.store(&highs[x]);
      }
      for (int step = 1; step <= radius; ++step) {
        lows[-step] = lows[size.width - 1 + step] = unmarked;
        highs[-step] = highs[size.width - 1 + step] = 0;
      }
      for (int x = 0; x < size.width; x += simd::pack_size) {
        const Bytes own = Bytes::load(&labels(x, y));
        Bytes low = own;
        Bytes high = own;
        for (int column = x - radius; column <= x + radius; ++column) {
          low = smaller(low, Bytes::load(&lows[column]));
          high = larger(high, Bytes::load(&highs[column]));
        }
        // Where three labels meet, a pixel's own stays one of its two.
        if_equal(high, own, low, if_equal(low, own, low, own)).store(&band.low(x, y));
        high.store(&band.high(x, y));
      }
    }
  });
  return band;
}

namespace detail {

/// Where a pixel looks for others of its colour: a near ring and a far one.
inline constexpr std::array<Point, 16> probes = {{{2, 0},
                                                  {-2, 0},
                                                  {0, 2},
                                                  {0, -2},
                                                  {3, 3},
                                                  {-3, 3},
                                                  {3, -3},
                                                  {-3, -3},
                                                  {5, 2},
                                                  {-5, -2},
                                                  {-2, 5},
                                                  {2, -5},
                                                  {5, -2},
                                                  {-5, 2},
                                                  {2, 5},
                                                  {-2, -5}}};
inline constexpr int probe_reach = 5;

/// How much each of a band's pixels prefers its high label: for having it already, and for the
/// colours round it that have it. Those that have no choice themselves count most.
inline Plane<float> local_preference(const BytePlane& labels, const Band& band,
                                     const ColourPlanes& colours, simd::Lanes lanes) {
  constexpr float doubtful_voice = 0.2F;
  constexpr float noise = 0.002F;  // Squared colour distances below this are all alike.
  constexpr float own_gain = 0.3F;
  const Size size = labels.size();
  Plane<float> preference(size);
  Plane<float> names(size);
  Plane<float> voices(size);
  simd::dispatch(lanes, [&, size]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (std::ptrdiff_t i = 0; i < size.area(); i += simd::pack_size) {
      simd::load_floats<N>(&labels[i]).store(&names[i]);
      if_equal(simd::load_floats<N>(&band.low[i]), simd::load_floats<N>(&band.high[i]), 1.0F,
               doubtful_voice)
          .store(&voices[i]);
    }
    for (int y = 0; y < size.height; ++y) {
      const std::ptrdiff_t row = std::ptrdiff_t{y} * size.width;
      for (int x = 0; x < size.width; x += simd::pack_size) {
        while (x < size.width && band.low[row + x] == band.high[row + x]) {
          ++x;
        }
        if (x == size.width) {
          break;
        }
        const Floats low = simd::load_floats<N>(&band.low[row + x]);
        const Floats high = simd::load_floats<N>(&band.high[row + x]);
        const auto channel = [&](int c, std::ptrdiff_t i) STROKECUT_KERNEL {
          return Floats::load(&at(colours.channels, c)[i]);
        };
        Floats for_low = 0.1F;
        Floats for_high = 0.1F;
        Floats majority;
        for (const Point probe : probes) {
          const std::ptrdiff_t i =
              std::ptrdiff_t{std::clamp(y + probe.y, 0, size.height - 1)} * size.width + x +
              probe.x;
          // A probe past the side of the tile would come round from the next row: it has no name.
          const Floats column = Floats::iota() + static_cast<float>(x + probe.x) -
                                static_cast<float>(size.width - 1) / 2;
          const Floats name = if_less(simd::abs(column), static_cast<float>(size.width) / 2,
                                      Floats::load(&names[i]), -1.0F);
          const Floats unlike = square(channel(0, i) - channel(0, row + x)) +
                                square(channel(1, i) - channel(1, row + x)) +
                                square(channel(2, i) - channel(2, row + x));
          const Floats vote = Floats::load(&voices[i]) / (unlike + noise);
          for_low += if_equal(name, low, vote, 0.0F);
          for_high += if_equal(name, high, vote, 0.0F);
          majority += if_equal(name, high, 1.0F, if_equal(name, low, -1.0F, Floats()));
        }
        const Floats own = if_equal(Floats::load(&names[row + x]), high, own_gain, -own_gain);
        (simd::log(for_high / for_low) + majority * (1.0F / probes.size()) + own)
            .store(&preference[row + x]);
      }
    }
  });
  return preference;
}

}  // namespace detail

struct Polisher {
  const ImageView& image;
  ValueRange range;
  const Constraints& constraints;
  const Context& context;

  /// The pixels of `part`, into `out`, which starts as zeros and whose corner is pixel `origin`.
  void to_pixels(const Patch& cells, Rect part, BytePlane& out, Point origin) const {
    const Grid& coarse = cells.grid;
    constexpr double most_growth = 3;
    const double steps = std::ceil(std::log(coarse.pitch()) / std::log(most_growth));
    if (steps <= 1) {
      const Grid pixels = Grid::of(coarse.window);
      step(cells, pixels, pixels.cells_of(part), out, origin - coarse.window.corner());
      return;
    }
    const double growth = std::pow(coarse.pitch(), 1 / steps);
    const auto grown = [&](int count, int most) {
      return smaller(larger(count + 1, static_cast<int>(count * growth)), most);
    };
    const Grid fine{coarse.window,
                    {grown(coarse.size.width, coarse.window.width),
                     grown(coarse.size.height, coarse.window.height)}};
    const Rect wanted = intersection(fine.cells_of(part).grown(halo), Rect::of(fine.size));
    BytePlane labels(wanted.size());
    step(cells, fine, wanted, labels, wanted.corner());
    to_pixels({fine, wanted.corner(), labels}, part, out, origin);
  }

 private:
  /// How far beyond its own pixels a tile looks.
  static constexpr int halo = detail::probe_reach + 1;

  void step(const Patch& coarse, const Grid& fine, Rect cells, BytePlane& out, Point origin) const {
    const Rect all = Rect::of(fine.size);
    const Rect have =
        Rect{coarse.origin.x, coarse.origin.y, coarse.labels.width(), coarse.labels.height()};
    // The fine cells that lie wholly on coarse cells whose labels are known.
    const Rect known = have == Rect::of(coarse.grid.size)
                           ? all
                           : hull(cells, fine.cells_of(coarse.grid.pixels_of(have)).grown(-1));
    // The boundary may be out by a coarse cell.
    const int radius = static_cast<int>(0.8 + coarse.grid.pitch() / fine.pitch());
    const Context serial = context.serial();
    context.for_ranges(cells.height, 4 * tile_side, [&](int begin, int end) {
      enlarge(coarse, fine, {cells.x, cells.y + begin, cells.width, end - begin}, out, origin);
    });
    for_each_tile(cells, context, [&](Rect tile, GridCut& solver) {
      const Rect seen = intersection(tile.grown(halo), known);
      if (coarse.is_plain(fine.pixels_of(intersection(tile.grown(radius), known)))) {
        return;
      }
      serial.poll();
      BytePlane labels(seen.size());
      enlarge(coarse, fine, seen, labels, seen.corner());
      paint_fixed(constraints, fine, seen, labels);
      Band band = band_round_boundaries(labels, radius, serial.lanes);
      paint_fixed(constraints, fine, seen, band.low);
      paint_fixed(constraints, fine, seen, band.high);
      const Rect open = band.open_bounds(tile.relative_to(seen.corner()));
      if (open.empty()) {
        return;
      }
      const Rect near = intersection(open.grown(halo), Rect::of(seen.size()));
      band = band.crop(near);
      const Point corner = seen.corner() + near.corner();
      const ColourPlanes colours =
          read_colours(image, fine, {corner.x, corner.y, near.width, near.height}, range, serial);
      const Plane<float> preference =
          detail::local_preference(labels.crop(near), band, colours, serial.lanes);
      out.paste(cut_band(band, preference, colours, solver, serial),
                open.relative_to(near.corner()), seen.corner() + open.corner() - origin);
    });
  }
};

}  // namespace strokecut
