#pragma once

// What decides the pixels of a superpixel that lies on a boundary: how each compares with the
// superpixels round it, of which some lean to one label ("own") and some to its rival.

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "strokecut/methods/fusion/features.hpp"
#include "strokecut/methods/fusion/node_features.hpp"
#include "strokecut/methods/fusion/prompt_features.hpp"
#include "strokecut/methods/fusion/scene.hpp"
#include "strokecut/runtime/colour_pack.hpp"

namespace strokecut::detail::fusion {

/// Makes the features of one superpixel's pixels at a time, in the order of its spans.
class PixelFeatures {
 public:
  /// `object_logits` may be empty.
  PixelFeatures(const Scene& scene, const nn::Matrix& node_features,
                const Plane<float>& object_logits, simd::Lanes lanes)
      : scene_(scene),
        node_features_(node_features),
        object_logits_(object_logits),
        lanes_(lanes),
        odds_(1, SoftClusters::count) {}

  /// `logit_of(node)` is the log odds of own against rival, and the outlines are those of their
  /// seeds. The matrix has a further row of ones for the bias, and is valid until the next call.
  template <class LogitOf>
  const nn::Matrix& of(int node, const LogitOf& logit_of, std::span<const Point> own_outline,
                       std::span<const Point> rival_outline) {
    gather(node);
    voters_.clear();
    add_voter(node, logit_of(node));
    for (const auto& neighbour : scene_.nodes.graph.neighbours(node)) {
      add_voter(neighbour.region, logit_of(neighbour.region));
    }
    const auto set = [&](int feature, float value) {
      std::fill_n(features_[feature], nn::padded(count_), value);
    };
    set(pixel_feature::logit, std::clamp(logit_of(node), -8.0F, 8.0F));
    set(pixel_feature::side, node_features_[node_feature::side][node]);
    set(pixel_feature::count, 1);
    vote();
    look_up_palette(node);
    measure_seeds(node, own_outline, features_[pixel_feature::own_distance]);
    measure_seeds(node, rival_outline, features_[pixel_feature::rival_distance]);
    finish_distances();
    return features_;
  }

  /// How many pixels the latest superpixel has.
  [[nodiscard]] int count() const { return count_; }

 private:
  enum : int { colour_row = 0, smooth_row = 3, x_row = 6, y_row, pixel_rows };
  /// Seeds more than this many superpixel sides away act only through the node's logit.
  static constexpr float seed_reach = 2.5F;

  struct Voter {
    int node;
    Colour colour;
    float variance, x, y, own;
  };

  void gather(int node) {
    const int room = static_cast<int>(scene_.nodes.area(node)) + 2 * simd::pack_size;
    if (features_.columns() < room) {
      features_ = nn::Matrix(pixel_feature::count + 1, 2 * room);
      pixels_ = nn::Matrix(pixel_rows, 2 * room);
    }
    count_ = simd::dispatch(
        lanes_, [&, rows = pixels_.view(),
                 objects = features_[pixel_feature::object_logit]]<int N>() STROKECUT_KERNEL {
          using Floats = simd::Floats<N>;
          int count = 0;
          for (const Span& span : scene_.nodes.spans(node)) {
            for (int x = span.begin; x < span.end; x += simd::pack_size) {
              for (int c = 0; c < 3; ++c) {
                Floats::load(&at(scene_.lab.channels, c)(x, span.y))
                    .store(rows[colour_row + c] + count);
                Floats::load(&at(scene_.smooth.channels, c)(x, span.y))
                    .store(rows[smooth_row + c] + count);
              }
              if (!object_logits_.empty()) {
                simd::clamp(Floats::load(&object_logits_(x, span.y)), -8, 8).store(objects + count);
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
    voters_.push_back({node, mean_colour(node_features_, node),
                       std::exp(node_features_[node_feature::lightness_variance][node]) / 10,
                       scene_.nodes.x[node], scene_.nodes.y[node],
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
    const float reach = 1 / square(0.6F * scene_.nodes.side);
    simd::dispatch(lanes_, [=, in = pixels_.view(), out = features_.view(), count = count_,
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
          const Floats nearness = 1.0F / square(distance * reach + 1.0F);
          const Floats unlike = sharp.squared_distance(voter.colour);
          place.add(nearness * nearness, voter.own);
          loose.add(nearness / (unlike + 0.003F), voter.own);
          tight.add(nearness * voter.variance / square(unlike + voter.variance), voter.own);
          soft.add(nearness / square(smooth.squared_distance(voter.colour) + 0.0005F), voter.own);
          l.add(nearness * nearness * voter.colour[0], voter.own);
          a.add(nearness * nearness * voter.colour[1], voter.own);
          b.add(nearness * nearness * voter.colour[2], voter.own);
        }
        place.odds().store(out[pixel_feature::place_vote] + i);
        loose.odds().store(out[pixel_feature::loose_vote] + i);
        tight.odds().store(out[pixel_feature::tight_vote] + i);
        soft.odds().store(out[pixel_feature::smooth_vote] + i);
        simd::log(tight.own + 1e-4F).store(out[pixel_feature::own_likeness] + i);
        simd::log(tight.rival + 1e-4F).store(out[pixel_feature::rival_likeness] + i);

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
        blend(sharp).store(out[pixel_feature::blend] + i);
        blend(smooth).store(out[pixel_feature::smooth_blend] + i);
        simd::log(contrast).store(out[pixel_feature::contrast] + i);
        simd::log(square(sharp.first - smooth.first) + 1e-5F)
            .store(out[pixel_feature::sharpness] + i);
      }
    });
  }

  void look_up_palette(int node) {
    simd::dispatch(lanes_, [&]<int N>() STROKECUT_KERNEL {
      for (int i = 0; i < SoftClusters::count; i += simd::pack_size) {
        Tally<N> tally{0.002F, 0.002F};
        for (const Voter& voter : voters_) {
          tally.add(simd::Floats<N>::load(scene_.colours.amounts(voter.node) + i), voter.own);
        }
        tally.odds().store(odds_[0] + i);
      }
    });
    float* next = features_[pixel_feature::palette_odds];
    for (const Span& span : scene_.nodes.spans(node)) {
      const std::uint8_t* colours = scene_.palette.nearest.row(span.y);
      next = std::transform(colours + span.begin, colours + span.end, next,
                            [odds = odds_[0]](std::uint8_t colour) { return odds[colour]; });
    }
  }

  void measure_seeds(int node, std::span<const Point> outline, float* squared) {
    const Nodes& nodes = scene_.nodes;
    const Point centre{static_cast<int>(nodes.x[node]), static_cast<int>(nodes.y[node])};
    const Rect around =
        Rect{centre.x, centre.y, 1, 1}.grown(static_cast<int>((seed_reach + 1) * nodes.side));
    near_.clear();
    auto next = std::partition_point(outline.begin(), outline.end(),
                                     [&](Point point) { return point.y < around.y; });
    for (; next != outline.end() && next->y < around.bottom(); ++next) {
      if (around.contains(*next)) {
        near_.push_back(*next);
      }
    }
    std::fill_n(squared, nn::padded(count_), square(seed_reach * nodes.side));
    constexpr int most_points = 48;
    lower_to_nearest(near_, most_points, pixels_[x_row], pixels_[y_row], count_, squared, lanes_);
  }

  void finish_distances() {
    simd::dispatch(lanes_, [out = features_.view(), count = count_,
                            unit = 1 / scene_.nodes.side]<int N>() STROKECUT_KERNEL {
      for (int i = 0; i < count; i += simd::pack_size) {
        const auto own =
            simd::sqrt(simd::Floats<N>::load(out[pixel_feature::own_distance] + i)) * unit;
        const auto rival =
            simd::sqrt(simd::Floats<N>::load(out[pixel_feature::rival_distance] + i)) * unit;
        simd::log(own + 0.1F).store(out[pixel_feature::own_distance] + i);
        simd::log(rival + 0.1F).store(out[pixel_feature::rival_distance] + i);
        ((own - rival) / (own + rival + 0.01F)).store(out[pixel_feature::balance] + i);
      }
    });
  }

  const Scene& scene_;
  const nn::Matrix& node_features_;
  const Plane<float>& object_logits_;
  simd::Lanes lanes_;
  nn::Matrix features_, pixels_, odds_;
  std::vector<Voter> voters_;
  std::vector<Point> near_;
  int count_ = 0;
};

}  // namespace strokecut::detail::fusion
