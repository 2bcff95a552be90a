#pragma once

// What a prompt says of each superpixel, for one label ("own") against all the others ("other").

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "strokecut/methods/fusion/seed_census.hpp"
#include "strokecut/nn/table.hpp"

namespace strokecut::fitted {

/// Rows of the table of prompt cues. Those from `own_distance` on are logarithms.
namespace prompt_cue {
enum : int {
  own,
  other,
  outside,  // Seeded by marks of either side, or by the region.
  previous,
  correction,       // From −1, other, to 1, own.
  previous_colour,  // The mean of `previous` over the node's colours.
  balance,          // From −1, on an own seed, to 1, on another.
  box_x,
  box_y,
  box_edge,
  box_radius,
  box_room_x,
  box_room_y,
  has_own,
  has_other,
  has_region,
  has_background,
  has_previous,
  correction_side,
  border_is_hint,
  own_distance,
  other_distance,
  correction_distance,
  gap,
  own_colour,
  other_colour,  // How much of the node's colours is seeded, over the picture's mean.
  own_amount,
  other_amount,
  unmarked_amount,
  mean_gap,
  count
};
}  // namespace prompt_cue

/// Lowers each of `squared` to the squared distance from (x, y) to the nearest of `points`, of
/// which no more than `most_points`, evenly spread, are tried.
inline void approach(std::span<const Point> points, int most_points, const float* x, const float* y,
                     int count, float* squared, simd::Lanes lanes) {
  const int step = divide_up(larger(count_of(points), 1), most_points);
  simd::dispatch(lanes, [=]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (int next = 0; next < count_of(points); next += step) {
      const Floats point_x = static_cast<float>(at(points, next).x);
      const Floats point_y = static_cast<float>(at(points, next).y);
      for (int i = 0; i < count; i += simd::pack_size) {
        const Floats distance =
            square(Floats::load(x + i) - point_x) + square(Floats::load(y + i) - point_y);
        smaller(distance, Floats::load(squared + i)).store(squared + i);
      }
    }
  });
}

/// Makes the prompt cues of each label in turn.
class PromptCues {
 public:
  PromptCues(const Scene& scene, const Prompt& prompt, const SeedCensus& census, simd::Lanes lanes)
      : scene_(scene),
        prompt_(prompt),
        census_(census),
        lanes_(lanes),
        count_(scene.mosaic.count()),
        distances_(prompt.label_count + 1, count_) {
    std::vector<Point> corrections;
    const std::vector<Point> places = scene.mosaic.places();
    for (int label = 0; label < prompt.label_count; ++label) {
      measure(at(census.outlines, label), distances_[label]);
      for (int node = 0; node < count_; ++node) {
        distances_[label][node] *= census.seeded[label][node] > 0.5F ? 0.0F : 1.0F;
        if (census.corrected[label][node] > 0) {
          corrections.push_back(at(places, node));
        }
      }
    }
    measure(corrections, distances_[prompt.label_count]);
  }

  /// A row for each cue, and a column for each node.
  [[nodiscard]] Table of(int label) const {
    Table cues(prompt_cue::count, count_);
    describe_seeds(label, cues);
    describe_distances(label, cues);
    describe_whole(cues);
    if (prompt_.region) {
      describe_box(*prompt_.region, cues);
    }
    describe_colours(cues);
    cues.take_logs(prompt_cue::own_distance, prompt_cue::count - 1, 0.004F, lanes_);
    return cues;
  }

 private:
  /// Distances over the picture's extent; 1 if farther, or if there is nothing to measure to.
  void measure(std::span<const Point> points, float* out) const {
    const Mosaic& mosaic = scene_.mosaic;
    const float extent = mosaic.extent();
    std::fill_n(out, count_, square(extent));
    constexpr int most_points = 384;
    approach(points, most_points, mosaic.x.data(), mosaic.y.data(), count_, out, lanes_);
    std::for_each_n(out, count_, [&](float& distance) { distance = std::sqrt(distance) / extent; });
  }

  [[nodiscard]] float sum_of_others(const Table& shares, int label, int node) const {
    float sum = 0;
    for (int other = 0; other < prompt_.label_count; ++other) {
      sum += other == label ? 0 : shares[other][node];
    }
    return sum;
  }

  [[nodiscard]] float mean(const float* values) const {
    float sum = 0;
    for (int node = 0; node < count_; ++node) {
      sum += values[node] * scene_.mosaic.mass[node];
    }
    return sum / static_cast<float>(count_);
  }

  /// A thin stroke says nearly as much of a node as a thick one.
  static float presence(float share) { return share > 1e-4F ? 0.5F + share / 2 : 0.0F; }

  void describe_seeds(int label, Table& cues) const {
    for (int node = 0; node < count_; ++node) {
      const float own = census_.seeded[label][node];
      const float others = sum_of_others(census_.seeded, label, node);
      const float outside = larger(0.0F, own + others - census_.drawn[1][node]);
      cues[prompt_cue::own][node] = presence(own);
      cues[prompt_cue::other][node] = presence(others - outside);
      cues[prompt_cue::outside][node] = outside;
      cues[prompt_cue::unmarked_amount][node] = 1 - own - others;
      cues[prompt_cue::previous][node] =
          prompt_.previous.empty() ? 0 : 2 * census_.previous[label][node] - 1;
      cues[prompt_cue::correction][node] = presence(census_.corrected[label][node]) -
                                           presence(sum_of_others(census_.corrected, label, node));
    }
  }

  void describe_distances(int label, Table& cues) const {
    for (int node = 0; node < count_; ++node) {
      const float own = distances_[label][node];
      float other = 1;
      for (int rival = 0; rival < prompt_.label_count; ++rival) {
        other = rival == label ? other : smaller(other, distances_[rival][node]);
      }
      cues[prompt_cue::own_distance][node] = own;
      cues[prompt_cue::other_distance][node] = other;
      cues[prompt_cue::correction_distance][node] = distances_[prompt_.label_count][node];
      cues[prompt_cue::gap][node] = own + other;
      cues[prompt_cue::balance][node] = (own - other) / (own + other + 0.005F);
    }
  }

  /// The cues that are the same for every node.
  void describe_whole(Table& cues) const {
    const auto set = [&](int cue, float value) { std::fill_n(cues[cue], count_, value); };
    const auto flag = [&](int cue, bool value) { set(cue, value ? 1.0F : 0.0F); };
    const float own = mean(cues[prompt_cue::own]);
    const float other = mean(cues[prompt_cue::other]);
    const float correction = mean(cues[prompt_cue::correction]);
    const float unmarked_share = mean(cues[prompt_cue::unmarked_amount]);
    for (int node = 0; node < count_; ++node) {
      cues[prompt_cue::mean_gap][node] =
          cues[prompt_cue::gap][node] * cues[prompt_cue::unmarked_amount][node];
    }
    set(prompt_cue::mean_gap, mean(cues[prompt_cue::mean_gap]) / larger(unmarked_share, 1e-4F));
    set(prompt_cue::own_amount, 4 * own);
    set(prompt_cue::other_amount, 4 * other);
    set(prompt_cue::unmarked_amount, unmarked_share);
    set(prompt_cue::correction_side, correction / (std::abs(correction) + 1e-6F));
    flag(prompt_cue::has_own, own > 0);
    flag(prompt_cue::has_other, other > 0);
    flag(prompt_cue::has_region, prompt_.region.has_value());
    flag(prompt_cue::has_background, prompt_.has_background);
    flag(prompt_cue::has_previous, !prompt_.previous.empty());
    flag(prompt_cue::border_is_hint, prompt_.border_is_hint);
  }

  /// Each node's place in the box, from −1 to 1, and whether the picture goes on past the box on
  /// the node's side: where it does not, the object may be cut off.
  void describe_box(Rect box, Table& cues) const {
    const Mosaic& mosaic = scene_.mosaic;
    const auto place = [](float position, int start, int length) {
      const float share =
          (position + 0.5F - static_cast<float>(start)) / static_cast<float>(length);
      return std::clamp(2 * share - 1, -1.5F, 1.5F);
    };
    const auto room = [&](int pixels) {
      return smaller(1.0F, 10 * static_cast<float>(pixels) / mosaic.extent());
    };
    for (int node = 0; node < count_; ++node) {
      const float u = place(mosaic.x[node], box.x, box.width);
      const float v = place(mosaic.y[node], box.y, box.height);
      cues[prompt_cue::box_x][node] = std::abs(u);
      cues[prompt_cue::box_y][node] = v;
      cues[prompt_cue::box_edge][node] = larger(std::abs(u), std::abs(v));
      cues[prompt_cue::box_radius][node] = u * u + v * v;
      cues[prompt_cue::box_room_x][node] =
          u * u * (1 - room(u < 0 ? box.x : mosaic.size().width - box.right()));
      cues[prompt_cue::box_room_y][node] =
          v * v * (1 - room(v < 0 ? box.y : mosaic.size().height - box.bottom()));
    }
  }

  void describe_colours(Table& cues) const {
    Table alike(padded(count_), simd::pack_size);
    for (int node = 0; node < count_; ++node) {
      alike[node][0] = cues[prompt_cue::own][node];
      alike[node][1] = cues[prompt_cue::other][node] + cues[prompt_cue::outside][node];
      alike[node][2] = cues[prompt_cue::previous][node];
    }
    scene_.colours.spread(alike.read(), alike.write(), 0, lanes_);
    const float own = mean(cues[prompt_cue::own]);
    const float other = mean(cues[prompt_cue::other]) + mean(cues[prompt_cue::outside]);
    constexpr float none = 1e-7F;  // Without seeds, every colour is average.
    for (int node = 0; node < count_; ++node) {
      cues[prompt_cue::previous_colour][node] = alike[node][2];
      cues[prompt_cue::own_colour][node] = (alike[node][0] + none) / (own + none) / 4;
      cues[prompt_cue::other_colour][node] = (alike[node][1] + none) / (other + none) / 4;
    }
  }

  const Scene& scene_;
  const Prompt& prompt_;
  const SeedCensus& census_;
  simd::Lanes lanes_;
  int count_;
  Table distances_;  ///< A row for each label's seeds, and one for the corrections.
};

}  // namespace strokecut::fitted
