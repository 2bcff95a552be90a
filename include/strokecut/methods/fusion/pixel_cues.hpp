#pragma once

// What decides the pixels of a superpixel that lies on a boundary: how each compares with the
// superpixels round it, of which some lean to one label ("own") and some to its rival.

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "strokecut/methods/fusion/node_cues.hpp"
#include "strokecut/methods/fusion/prompt_cues.hpp"
#include "strokecut/methods/fusion/scene.hpp"
#include "strokecut/runtime/colour_pack.hpp"

namespace strokecut::fitted {

/// Rows of the table of pixel cues.
namespace pixel_cue {
enum : int {
  logit,  // The superpixel's own.
  place_vote,
  loose_vote,
  tight_vote,   // Of the superpixels near it, and also like it in colour.
  smooth_vote,  // The same for its blurred colour.
  own_likeness,
  rival_likeness,  // Log of each side's weight in the tight vote.
  blend,
  smooth_blend,  // Where its colour lies between the two sides' means,
  contrast,      // and how far apart those are.
  palette_odds,  // Of its palette colour, in the superpixels round it.
  own_distance,
  rival_distance,
  balance,  // To each side's seeds, if they are near.
  sharpness,
  side,
  count
};
}  // namespace pixel_cue

/// Makes the cues of one superpixel's pixels at a time, in the order of its spans.
class PixelCues {
 public:
  PixelCues(const Scene& scene, const Table& node_cues, simd::Lanes lanes)
      : scene_(scene), node_cues_(node_cues), lanes_(lanes), odds_(1, Groups::count) {}

  /// `logit_of(node)` is own against rival; the outlines are those of their seeds. The table has a
  /// further row of ones, and is good until the next call.
  template <class LogitOf>
  const Table& of(int node, const LogitOf& logit_of, std::span<const Point> own_outline,
                  std::span<const Point> rival_outline) {
    gather(node);
    voters_.clear();
    add_voter(node, logit_of(node));
    for (const auto& neighbour : scene_.mosaic.graph.neighbours(node)) {
      add_voter(neighbour.region, logit_of(neighbour.region));
    }
    const auto set = [&](int cue, float value) { std::fill_n(cues_[cue], padded(count_), value); };
    set(pixel_cue::logit, std::clamp(logit_of(node), -8.0F, 8.0F));
    set(pixel_cue::side, node_cues_[node_cue::side][node]);
    set(pixel_cue::count, 1);
    vote();
    look_up_palette(node);
    measure_seeds(node, own_outline, cues_[pixel_cue::own_distance]);
    measure_seeds(node, rival_outline, cues_[pixel_cue::rival_distance]);
    finish_distances();
    return cues_;
  }

  /// The pixels of the latest superpixel.
  [[nodiscard]] int count() const { return count_; }

 private:
  enum : int { colour_row = 0, smooth_row = 3, x_row = 6, y_row, pixel_rows };
  /// Seeds farther than this many superpixel sides tell a pixel nothing that its node has not
  /// heard.
  static constexpr float seed_reach = 2.5F;

  struct Voter {
    int node;
    Colour colour;
    float variance, x, y, own;
  };

  void gather(int node) {
    const int room = static_cast<int>(scene_.mosaic.area(node)) + 2 * simd::pack_size;
    if (cues_.columns() < room) {
      cues_ = Table(pixel_cue::count + 1, 2 * room);
      pixels_ = Table(pixel_rows, 2 * room);
    }
    count_ = simd::dispatch(lanes_, [&, rows = pixels_.write()]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      int count = 0;
      for (const Span& span : scene_.mosaic.spans(node)) {
        for (int x = span.begin; x < span.end; x += simd::pack_size) {
          for (int c = 0; c < 3; ++c) {
            Floats::load(&at(scene_.lab.channels, c)(x, span.y))
                .store(rows[colour_row + c] + count);
            Floats::load(&at(scene_.smooth.channels, c)(x, span.y))
                .store(rows[smooth_row + c] + count);
          }
          (Floats::iota() + static_cast<float>(x)).store(rows[x_row] + count);
          Floats(static_cast<float>(span.y)).store(rows[y_row] + count);
          count += smaller(simd::pack_size, span.end - x);
        }
      }
      return count;
    });
  }

  void add_voter(int node, float logit) {
    voters_.push_back({node, mean_colour(node_cues_, node),
                       std::exp(node_cues_[node_cue::lightness_variance][node]) / 10,
                       scene_.mosaic.x[node], scene_.mosaic.y[node],
                       1 / (1 + std::exp(-std::clamp(logit, -20.0F, 20.0F)))});
  }

  /// A weighted count of voters for each side.
  template <int N>
  struct Tally {
    simd::Floats<N> own = 1e-12F;
    simd::Floats<N> rival = 1e-12F;

    STROKECUT_INLINE void add(const simd::Floats<N>& weight, float own_share) {
      own += weight * own_share;
      rival += weight * (1 - own_share);
    }
    [[nodiscard]] STROKECUT_INLINE simd::Floats<N> odds() const {
      return simd::clamp(simd::log(own / rival), -8, 8);
    }
  };

  void vote() {
    const float reach = 1 / square(0.6F * scene_.mosaic.side);
    simd::dispatch(lanes_, [=, in = pixels_.write(), out = cues_.write(), count = count_,
                            voters = std::span(voters_)]<int N>() STROKECUT_KERNEL {
      using Floats = simd::Floats<N>;
      for (int i = 0; i < count; i += simd::pack_size) {
        const auto colours = [&](int row) STROKECUT_KERNEL {
          return ColourPack<N>{Floats::load(in[row] + i), Floats::load(in[row + 1] + i),
                               Floats::load(in[row + 2] + i)};
        };
        const ColourPack<N> sharp = colours(colour_row);
        const ColourPack<N> smooth = colours(smooth_row);
        Tally<N> place, loose, tight, soft, l, a, b;  // NOLINT(*-isolate-declaration)
        for (const Voter& voter : voters) {
          const Floats distance = square(Floats::load(in[x_row] + i) - voter.x) +
                                  square(Floats::load(in[y_row] + i) - voter.y);
          const Floats near = 1.0F / square(distance * reach + 1.0F);
          const Floats unlike = sharp.squared_distance(voter.colour);
          place.add(near * near, voter.own);
          loose.add(near / (unlike + 0.003F), voter.own);
          tight.add(near * voter.variance / square(unlike + voter.variance), voter.own);
          soft.add(near / square(smooth.squared_distance(voter.colour) + 0.0005F), voter.own);
          l.add(near * near * voter.colour[0], voter.own);
          a.add(near * near * voter.colour[1], voter.own);
          b.add(near * near * voter.colour[2], voter.own);
        }
        place.odds().store(out[pixel_cue::place_vote] + i);
        loose.odds().store(out[pixel_cue::loose_vote] + i);
        tight.odds().store(out[pixel_cue::tight_vote] + i);
        soft.odds().store(out[pixel_cue::smooth_vote] + i);
        simd::log(tight.own + 1e-4F).store(out[pixel_cue::own_likeness] + i);
        simd::log(tight.rival + 1e-4F).store(out[pixel_cue::rival_likeness] + i);

        const ColourPack<N> rival{l.rival / place.rival, a.rival / place.rival,
                                  b.rival / place.rival};
        const ColourPack<N> axis{l.own / place.own - rival.first, a.own / place.own - rival.second,
                                 b.own / place.own - rival.third};
        const Floats contrast = axis.squared_distance(Colour{}) + 1e-4F;
        const auto blend = [&](const ColourPack<N>& colour) STROKECUT_KERNEL {
          const Floats along = (colour.first - rival.first) * axis.first +
                               (colour.second - rival.second) * axis.second +
                               (colour.third - rival.third) * axis.third;
          return simd::clamp(along / contrast - 0.5F, -1.5F, 1.5F);
        };
        blend(sharp).store(out[pixel_cue::blend] + i);
        blend(smooth).store(out[pixel_cue::smooth_blend] + i);
        simd::log(contrast).store(out[pixel_cue::contrast] + i);
        simd::log(square(sharp.first - smooth.first) + 1e-5F).store(out[pixel_cue::sharpness] + i);
      }
    });
  }

  void look_up_palette(int node) {
    simd::dispatch(lanes_, [&]<int N>() STROKECUT_KERNEL {
      for (int i = 0; i < Groups::count; i += simd::pack_size) {
        Tally<N> tally{0.002F, 0.002F};
        for (const Voter& voter : voters_) {
          tally.add(simd::Floats<N>::load(scene_.colours.amounts(voter.node) + i), voter.own);
        }
        tally.odds().store(odds_[0] + i);
      }
    });
    float* next = cues_[pixel_cue::palette_odds];
    for (const Span& span : scene_.mosaic.spans(node)) {
      const std::uint8_t* colours = scene_.palette.nearest.row(span.y);
      next = std::transform(colours + span.begin, colours + span.end, next,
                            [odds = odds_[0]](std::uint8_t colour) { return odds[colour]; });
    }
  }

  void measure_seeds(int node, std::span<const Point> outline, float* squared) {
    const Mosaic& mosaic = scene_.mosaic;
    const Point centre{static_cast<int>(mosaic.x[node]), static_cast<int>(mosaic.y[node])};
    const Rect around =
        Rect{centre.x, centre.y, 1, 1}.grown(static_cast<int>((seed_reach + 1) * mosaic.side));
    near_.clear();
    auto next = std::partition_point(outline.begin(), outline.end(),
                                     [&](Point point) { return point.y < around.y; });
    for (; next != outline.end() && next->y < around.bottom(); ++next) {
      if (around.contains(*next)) {
        near_.push_back(*next);
      }
    }
    std::fill_n(squared, padded(count_), square(seed_reach * mosaic.side));
    constexpr int most_points = 48;
    approach(near_, most_points, pixels_[x_row], pixels_[y_row], count_, squared, lanes_);
  }

  void finish_distances() {
    simd::dispatch(lanes_, [out = cues_.write(), count = count_,
                            unit = 1 / scene_.mosaic.side]<int N>() STROKECUT_KERNEL {
      for (int i = 0; i < count; i += simd::pack_size) {
        const auto own = simd::sqrt(simd::Floats<N>::load(out[pixel_cue::own_distance] + i)) * unit;
        const auto rival =
            simd::sqrt(simd::Floats<N>::load(out[pixel_cue::rival_distance] + i)) * unit;
        simd::log(own + 0.1F).store(out[pixel_cue::own_distance] + i);
        simd::log(rival + 0.1F).store(out[pixel_cue::rival_distance] + i);
        ((own - rival) / (own + rival + 0.01F)).store(out[pixel_cue::balance] + i);
      }
    });
  }

  const Scene& scene_;
  const Table& node_cues_;
  simd::Lanes lanes_;
  Table cues_, pixels_, odds_;
  std::vector<Voter> voters_;
  std::vector<Point> near_;
  int count_ = 0;
};

}  // namespace strokecut::fitted
