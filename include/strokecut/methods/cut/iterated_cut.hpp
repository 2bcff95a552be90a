#pragma once

// The loop that GrabCut and NcCut share: fit colour models to the labels, cut, and repeat.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "strokecut/maxflow/graph_cut.hpp"
#include "strokecut/methods/cut/cut_estimate.hpp"
#include "strokecut/methods/cut/cut_image.hpp"
#include "strokecut/methods/cut/marks.hpp"
#include "strokecut/methods/cut/place_prior.hpp"

namespace strokecut {

/// The arguments of GridCut::solve.
struct CutGraph {
  GridEdges weights;
  Plane<float> preference;
  BytePlane fixed;
};

namespace detail {

/// A further energy that is the same for all the cells of a superpixel.
struct RegionTerms {
  std::vector<float> preference;  ///< For each cell of a superpixel.
  std::vector<float> links;       ///< For each pair of cells across an edge of the region graph.
  float link_within = 0;          ///< For each pair of cells in one superpixel.

  /// All zero.
  explicit RegionTerms(const RegionGraph& graph)
      : preference(static_cast<std::size_t>(graph.region_count())), links(graph.edges().size()) {}
};

/// The first iterations give whole superpixels one label, which is far quicker; the last ones cut
/// between cells. Each kind goes on until nothing changes, or its number is used up.
class IteratedCut {
 public:
  IteratedCut(CutImage& image, const Prompt& prompt, const CutOptions& options,
              const Context& context)
      : image_(image),
        prompt_(prompt),
        options_(options),
        context_(context),
        coarse_left_(options.coarse_iterations),
        fine_left_(options.iterations) {
    options.check();
    require(prompt.size() == image.size(), "the prompt and the image differ in size");
    image.solver.forget_flow();
    labels_ = seeds_and_border(image.colours, prompt, options, context);
    background_marks_ = count_in_regions(labels_, 0);
    if (has_label(labels_, 1)) {
      object_marks_ = count_in_regions(labels_, 1);
    }
    if (prompt.region || !has_label(labels_, 1)) {
      fill_unmarked(labels_, Rect::of(image.size()), 1);
    } else {
      start_from_strokes();
    }
    if (!prompt.previous.empty()) {
      brush_corrections();
    }
  }

  [[nodiscard]] bool finished() const { return fine_left_ == 0; }
  [[nodiscard]] bool has_cut() const { return iterations_ > 0; }
  [[nodiscard]] bool has_strokes_alone() const { return stroke_prior_.has_value(); }
  [[nodiscard]] const ColourModels& models() const { return models_; }
  /// The cells of each superpixel that are marked as the object or the background, or that are
  /// background now.
  [[nodiscard]] const Buffer<int>& object_marks() const { return object_marks_; }
  [[nodiscard]] const Buffer<int>& background_marks() const { return background_marks_; }
  [[nodiscard]] Buffer<int> background_cells() const { return count_in_regions(labels_, 0); }

  void fit_colour_models() {
    begin_stage("colour models");
    models_.fit(image_.colours, labels_, options_, context_);
    const Rect box = prompt_.region.value_or(Rect::of(image_.size()));
    preference_ = stroke_prior_ ? *stroke_prior_
                                : region_prior(labels_, box, options_.place_weight, context_);
    models_.add_preference(image_.colours, options_.colour_limit, preference_, context_);
  }

  void begin_stage(std::string_view name) const {
    context_.begin_stage(name, 0.3 + 0.4 * iterations_ / (iterations_ + coarse_left_ + fine_left_));
  }

  /// The whole energy on cells: Eq. 27 of the NC-Cut paper.
  [[nodiscard]] CutGraph graph(const RegionTerms& terms) const {
    CutGraph graph = {image_.contrast, preference_, prompt_.seeds};
    for (std::ptrdiff_t i = 0; i < graph.preference.area(); ++i) {
      graph.preference[i] += at(terms.preference, image_.superpixels.labels[i]);
    }
    for (int d = 0; d < graph.weights.directions() && terms.link_within > 0; ++d) {
      Plane<float>& weights = at(graph.weights.along, d);
      simd::dispatch(context_.lanes, [&]<int N>() STROKECUT_KERNEL {
        for (std::ptrdiff_t i = 0; i < weights.area(); i += simd::pack_size) {
          (simd::Floats<N>::load(&weights[i]) + terms.link_within)
              .store(&weights[i], weights.area() - i);
        }
      });
      graph.weights.clear_border(d);
      for (const auto& [cell, edge] : at(image_.crossings, d)) {
        weights[cell] = at(image_.contrast.along, d)[cell] + (edge < 0 ? 0 : at(terms.links, edge));
      }
    }
    return graph;
  }

  void cut(const RegionTerms& terms) {
    const bool coarse = coarse_left_ > 0;
    begin_stage(coarse ? "coarse cut" : "cut");
    BytePlane labels = coarse ? cut_superpixels(terms) : cut_cells(terms);
    const bool swallowed = !has_both(labels);
    if (swallowed && !coarse) {  // A box holds an object, however faint: do without smoothness.
      labels = preferred_labels(prompt_.seeds, preference_);
    }
    converged_ = swallowed || labels == labels_;
    if (has_both(labels)) {
      labels_ = std::move(labels);
    } else {
      sides_.clear();
    }
    int& left = coarse ? coarse_left_ : fine_left_;
    left = converged_ ? 0 : left - 1;
    ++iterations_;
  }

  [[nodiscard]] Estimate estimate() && {
    Estimate estimate = cut_estimate(std::move(labels_), std::move(preference_), context_);
    estimate.iterations = iterations_;
    estimate.converged = converged_;
    return estimate;
  }

 private:
  static bool has_both(const BytePlane& labels) {
    return has_label(labels, 0) && has_label(labels, 1);
  }

  [[nodiscard]] Buffer<int> count_in_regions(const BytePlane& labels, std::uint8_t label) const {
    return sum_over_regions<int>(image_.superpixels, [=, in = labels.data()](std::ptrdiff_t i) {
      return static_cast<int>(in[i] == label);
    });
  }

  /// The object starts as the cells that are nearer to its marks, and not clearly of the
  /// background's colour.
  void start_from_strokes() {
    Plane<float>& prior = stroke_prior_.emplace(stroke_prior(image_.colours, labels_, context_));
    ColourModels of_marks;
    of_marks.fit(image_.colours, labels_, options_, context_);
    constexpr float benefit_of_doubt = 3;
    Plane<float> start(labels_.size(), benefit_of_doubt);
    of_marks.add_preference(image_.colours, options_.colour_limit, start, context_);
    // The border is further from the object than a stroke would be, so it gets a head start.
    const float head_start = needs_border(prompt_) ? 3 : 0;
    for (std::ptrdiff_t i = 0; i < start.area(); ++i) {
      prior[i] -= head_start;
      start[i] = smaller(start[i], prior[i]);
      prior[i] *= options_.place_weight;
    }
    labels_ = preferred_labels(std::move(labels_), start);
  }

  /// Starts from the previous labels, with each corrected superpixel relabelled whole.
  void brush_corrections() {
    const Plane<std::int32_t>& regions = image_.superpixels.labels;
    Buffer<std::uint8_t> brushed(image_.superpixels.count, unmarked);
    for (std::ptrdiff_t i = 0; i < regions.area(); ++i) {
      if (prompt_.corrections[i] != unmarked) {
        brushed[regions[i]] = prompt_.corrections[i];
      }
    }
    for (std::ptrdiff_t i = 0; i < regions.area(); ++i) {
      const std::uint8_t mark =
          prompt_.seeds[i] == unmarked ? brushed[regions[i]] : prompt_.seeds[i];
      labels_[i] = mark == unmarked ? prompt_.previous[i] : mark;
    }
  }

  BytePlane cut_superpixels(const RegionTerms& terms) {
    // A superpixel can straddle the region's edge, so its cells outside only vote.
    constexpr float seed_vote = -14;
    auto preference = sum_over_regions<float>(
        image_.superpixels,
        [seeds = prompt_.seeds.data(), wishes = preference_.data()](std::ptrdiff_t i) {
          return seeds[i] == 0 ? seed_vote : wishes[i];
        });
    Buffer<std::uint8_t> fixed(preference.size(), unmarked);
    for (int r = 0; r < image_.superpixels.count; ++r) {
      preference[r] += at(terms.preference, r) * static_cast<float>(image_.areas[r]);
      if (object_marks_[r] > 0 || background_marks_[r] == image_.areas[r]) {
        fixed[r] = static_cast<std::uint8_t>(object_marks_[r] > 0);
      }
    }
    constexpr float pairs_per_length = 3;  // One straight and two diagonal.
    std::vector<CutEdge> edges(terms.links.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const auto [first, second, length] = image_.graph.edges()[i];
      const float links = terms.links[i] * pairs_per_length * static_cast<float>(length);
      edges[i] = {first, second, image_.border_contrast[i] + links};
    }
    sides_ = coarse_solver_.solve(edges, preference, fixed, context_);
    BytePlane labels = prompt_.seeds;
    std::transform(labels.begin(), labels.end(), image_.superpixels.labels.begin(), labels.begin(),
                   [sides = sides_.data()](std::uint8_t seed, std::int32_t region) {
                     const std::uint8_t side = sides[region];
                     return seed == unmarked ? side : seed;
                   });
    return labels;
  }

  BytePlane cut_cells(const RegionTerms& terms) {
    CutGraph cells = graph(terms);
    preference_ = std::move(cells.preference);
    if (!sides_.empty()) {
      fix_settled_cells(cells.fixed);
    }
    return image_.solver.solve(cells.weights, preference_, cells.fixed, context_);
  }

  /// Fixes the cells that agree well enough with their superpixel's side. What is left is a band
  /// round the boundary, and the thin parts and holes that the superpixels missed.
  void fix_settled_cells(BytePlane& fixed) const {
    std::vector<std::uint8_t> settled = sides_;
    for (const RegionGraph::Edge& edge : image_.graph.edges()) {
      if (at(sides_, edge.first) != at(sides_, edge.second)) {
        at(settled, edge.first) = at(settled, edge.second) = unmarked;
      }
    }
    constexpr float least_inside = -1;
    constexpr float least_near_boundary = 5;
    for (std::ptrdiff_t i = 0; i < fixed.area(); ++i) {
      const int region = image_.superpixels.labels[i];
      const std::uint8_t side = at(sides_, region);
      const float agreement = preference_[i] * static_cast<float>(2 * side - 1);
      const bool stays =
          agreement > (at(settled, region) == unmarked ? least_near_boundary : least_inside);
      fixed[i] = fixed[i] == unmarked && stays ? side : fixed[i];
    }
  }

  CutImage& image_;
  const Prompt& prompt_;
  const CutOptions& options_;
  const Context& context_;
  int coarse_left_;
  int fine_left_;
  int iterations_ = 0;
  bool converged_ = false;
  BytePlane labels_;
  Buffer<int> object_marks_ = Buffer<int>(image_.superpixels.count);
  Buffer<int> background_marks_;
  std::optional<Plane<float>> stroke_prior_;
  ColourModels models_;
  Plane<float> preference_;
  GraphCut coarse_solver_;
  std::vector<std::uint8_t> sides_;  ///< Each superpixel's label, if the coarse cuts found any.
};

}  // namespace detail
}  // namespace strokecut
