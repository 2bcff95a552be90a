#pragma once

// What a prompt says of each superpixel, for one label ("own") against all the others ("other").

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "strokecut/image/resize.hpp"
#include "strokecut/methods/fusion/features.hpp"
#include "strokecut/methods/fusion/seed_shares.hpp"

namespace strokecut::detail::fusion {

/// Lowers each of `squared` to the squared distance from (x, y) to the nearest of `points`, of
/// which no more than `most_points`, evenly spread, are tried.
inline void lower_to_nearest(std::span<const Point> points, int most_points, const float* x,
                             const float* y, int count, float* squared, simd::Lanes lanes) {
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

/// Makes the prompt features of each label in turn.
class PromptFeatures {
 public:
  PromptFeatures(const Scene& scene, const Prompt& prompt, const SeedShares& shares,
                 simd::Lanes lanes)
      : scene_(scene),
        prompt_(prompt),
        shares_(shares),
        lanes_(lanes),
        count_(scene.nodes.count()),
        distances_(prompt.label_count + 1, count_) {
    std::vector<Point> corrections;
    const std::vector<Point> places = scene.nodes.centres();
    for (int label = 0; label < prompt.label_count; ++label) {
      measure(at(shares.outlines, label), distances_[label]);
      for (int node = 0; node < count_; ++node) {
        distances_[label][node] *= shares.seeded[label][node] > 0.5F ? 0.0F : 1.0F;
        if (shares.corrected[label][node] > 0) {
          corrections.push_back(at(places, node));
        }
      }
    }
    measure(corrections, distances_[prompt.label_count]);
  }

  /// A row for each feature, and a column for each node.
  [[nodiscard]] nn::Matrix of(int label) const {
    nn::Matrix features(prompt_feature::count, count_);
    if (!prompt_.object_logits.empty()) {
      describe_object(features);
    }
    describe_seeds(label, features);
    describe_distances(label, features);
    describe_whole(features);
    if (prompt_.region) {
      describe_box(*prompt_.region, features);
    }
    describe_colours(features);
    nn::take_logs(features, prompt_feature::own_distance, 0.004F, lanes_);
    return features;
  }

 private:
  /// Each node's distance to the nearest point, in units of the image's extent and at most 1.
  void measure(std::span<const Point> points, float* out) const {
    const Nodes& nodes = scene_.nodes;
    const float extent = nodes.extent();
    std::fill_n(out, count_, square(extent));
    constexpr int most_points = 384;
    lower_to_nearest(points, most_points, nodes.x.data(), nodes.y.data(), count_, out, lanes_);
    std::for_each_n(out, count_, [&](float& distance) { distance = std::sqrt(distance) / extent; });
  }

  [[nodiscard]] float sum_of_others(const nn::Matrix& shares, int label, int node) const {
    float sum = 0;
    for (int other = 0; other < prompt_.label_count; ++other) {
      sum += other == label ? 0 : shares[other][node];
    }
    return sum;
  }

  [[nodiscard]] float mean(const float* values) const {
    float sum = 0;
    for (int node = 0; node < count_; ++node) {
      sum += values[node] * scene_.nodes.mass[node];
    }
    return sum / static_cast<float>(count_);
  }

  /// A thin stroke says nearly as much of a node as a thick one.
  static float presence(float share) { return share > 1e-4F ? 0.5F + share / 2 : 0.0F; }

  void describe_object(nn::Matrix& features) const {
    const Nodes& nodes = scene_.nodes;
    const Plane<float>& logits = prompt_.object_logits;
    for (int node = 0; node < count_; ++node) {
      const float logit = std::clamp(interpolate(logits, Between::at(nodes.x[node], logits.width()),
                                                 Between::at(nodes.y[node], logits.height())),
                                     -8.0F, 8.0F);
      const float side = logit / (1.5F + std::abs(logit));
      features[prompt_feature::has_object][node] = 1;
      features[prompt_feature::object_logit][node] = logit / 4;
      features[prompt_feature::object_lean][node] = side;
      features[prompt_feature::object_iou][node] = prompt_.object_iou;
      features[prompt_feature::object_trust][node] = side * square(prompt_.object_iou);
    }
  }

  void describe_seeds(int label, nn::Matrix& features) const {
    for (int node = 0; node < count_; ++node) {
      const float own = shares_.seeded[label][node];
      const float others = sum_of_others(shares_.seeded, label, node);
      const float outside = larger(0.0F, own + others - shares_.drawn[1][node]);
      features[prompt_feature::own][node] = presence(own);
      features[prompt_feature::other][node] = presence(others - outside);
      features[prompt_feature::outside][node] = outside;
      features[prompt_feature::unmarked_amount][node] = 1 - own - others;
      features[prompt_feature::previous][node] =
          prompt_.previous.empty() ? 0 : 2 * shares_.previous[label][node] - 1;
      features[prompt_feature::correction][node] =
          presence(shares_.corrected[label][node]) -
          presence(sum_of_others(shares_.corrected, label, node));
    }
  }

  void describe_distances(int label, nn::Matrix& features) const {
    for (int node = 0; node < count_; ++node) {
      const float own = distances_[label][node];
      float other = 1;
      for (int rival = 0; rival < prompt_.label_count; ++rival) {
        other = rival == label ? other : smaller(other, distances_[rival][node]);
      }
      features[prompt_feature::own_distance][node] = own;
      features[prompt_feature::other_distance][node] = other;
      features[prompt_feature::correction_distance][node] = distances_[prompt_.label_count][node];
      features[prompt_feature::seed_span][node] = own + other;
      features[prompt_feature::balance][node] = (own - other) / (own + other + 0.005F);
    }
  }

  /// The features that are the same for every node.
  void describe_whole(nn::Matrix& features) const {
    const auto set = [&](int feature, float value) {
      std::fill_n(features[feature], count_, value);
    };
    const auto flag = [&](int feature, bool value) { set(feature, value ? 1.0F : 0.0F); };
    const float own = mean(features[prompt_feature::own]);
    const float other = mean(features[prompt_feature::other]);
    const float correction = mean(features[prompt_feature::correction]);
    const float unmarked_share = mean(features[prompt_feature::unmarked_amount]);
    for (int node = 0; node < count_; ++node) {
      features[prompt_feature::mean_seed_span][node] =
          features[prompt_feature::seed_span][node] *
          features[prompt_feature::unmarked_amount][node];
    }
    set(prompt_feature::mean_seed_span,
        mean(features[prompt_feature::mean_seed_span]) / larger(unmarked_share, 1e-4F));
    set(prompt_feature::own_amount, 4 * own);
    set(prompt_feature::other_amount, 4 * other);
    set(prompt_feature::unmarked_amount, unmarked_share);
    set(prompt_feature::correction_sign, correction / (std::abs(correction) + 1e-6F));
    flag(prompt_feature::has_own, own > 0);
    flag(prompt_feature::has_other, other > 0);
    flag(prompt_feature::has_region, prompt_.region.has_value());
    flag(prompt_feature::has_tight_box, prompt_.has_tight_box);
    flag(prompt_feature::has_background, prompt_.has_background);
    flag(prompt_feature::has_previous, !prompt_.previous.empty());
    flag(prompt_feature::border_is_hint, prompt_.border_is_hint);
  }

  /// Each node's place in the box, from −1 to 1, and whether the image goes on past the box on
  /// the node's side: where it does not, the object may be cut off.
  void describe_box(Rect box, nn::Matrix& features) const {
    const Nodes& nodes = scene_.nodes;
    const auto place = [](float position, int start, int length) {
      const float share =
          (position + 0.5F - static_cast<float>(start)) / static_cast<float>(length);
      return std::clamp(2 * share - 1, -1.5F, 1.5F);
    };
    const auto room = [&](int pixels) {
      return smaller(1.0F, 10 * static_cast<float>(pixels) / nodes.extent());
    };
    for (int node = 0; node < count_; ++node) {
      const float u = place(nodes.x[node], box.x, box.width);
      const float v = place(nodes.y[node], box.y, box.height);
      features[prompt_feature::box_x][node] = std::abs(u);
      features[prompt_feature::box_y][node] = v;
      features[prompt_feature::box_edge][node] = larger(std::abs(u), std::abs(v));
      features[prompt_feature::box_radius][node] = u * u + v * v;
      features[prompt_feature::box_room_x][node] =
          u * u * (1 - room(u < 0 ? box.x : nodes.size().width - box.right()));
      features[prompt_feature::box_room_y][node] =
          v * v * (1 - room(v < 0 ? box.y : nodes.size().height - box.bottom()));
    }
  }

  void describe_colours(nn::Matrix& features) const {
    nn::Matrix alike(nn::padded(count_), simd::pack_size);
    for (int node = 0; node < count_; ++node) {
      alike[node][0] = features[prompt_feature::own][node];
      alike[node][1] =
          features[prompt_feature::other][node] + features[prompt_feature::outside][node];
      alike[node][2] = features[prompt_feature::previous][node];
      alike[node][3] = features[prompt_feature::object_lean][node];
    }
    scene_.colours.pool(alike, 0, {.lanes = lanes_});
    const float own = mean(features[prompt_feature::own]);
    const float other =
        mean(features[prompt_feature::other]) + mean(features[prompt_feature::outside]);
    constexpr float none = 1e-7F;  // Without seeds, every colour is average.
    for (int node = 0; node < count_; ++node) {
      features[prompt_feature::object_colour][node] = alike[node][3];
      features[prompt_feature::previous_colour][node] = alike[node][2];
      features[prompt_feature::own_colour][node] = (alike[node][0] + none) / (own + none) / 4;
      features[prompt_feature::other_colour][node] = (alike[node][1] + none) / (other + none) / 4;
    }
  }

  const Scene& scene_;
  const Prompt& prompt_;
  const SeedShares& shares_;
  simd::Lanes lanes_;
  int count_;
  nn::Matrix distances_;  ///< A row for each label's seeds, and one for the corrections.
};

}  // namespace strokecut::detail::fusion
