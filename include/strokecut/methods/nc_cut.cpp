#include "strokecut/methods/nc_cut.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "strokecut/methods/cut/correct_locally.hpp"
#include "strokecut/methods/cut/iterated_cut.hpp"
#include "strokecut/superpixel/region_statistics.hpp"

namespace strokecut {

/// Steps 2 to 5 of Algorithm 2, and what they keep between iterations.
class NcCut::Connections {
 public:
  Connections(const Prepared& prepared, const detail::IteratedCut& loop, const Options& options,
              const Context& context)
      : prepared_(prepared),
        image_(prepared.image),
        loop_(loop),
        options_(options),
        context_(context),
        is_seed_(image_.superpixels.count) {}

  /// A superpixel that is four fifths background becomes a seed for good, unless an object stroke
  /// touches it. With strokes alone, or if that gives no seed, a background mark in it is enough.
  void update_seed_regions() {
    loop_.begin_stage("forest");
    const Buffer<int>& marked = loop_.marks().background;
    const Buffer<int> background_area =
        loop_.iterations() > 0 ? detail::count_in_regions(image_.superpixels, loop_.labels(), 0)
                               : marked;
    for (int r = 0; r < marked.size(); ++r) {
      if (5.0 * background_area[r] > 4.0 * image_.areas[r] ||
          (loop_.has_strokes_alone() && marked[r] > 0)) {
        add_seed(r);
      }
    }
    const bool none = seeds_.empty();
    for (int r = 0; r < marked.size() && none; ++r) {
      if (marked[r] > 0) {
        add_seed(r);
      }
    }
  }

  void grow_forest() {
    now_.forest =
        connectedness_forest(image_.graph, prepared_.truths, prepared_.inhomogeneity, seeds_);
    plain_truths_.clear();
    for (const ForestNode& node : now_.forest) {
      plain_truths_.push_back(node.strength.truth);
    }
    if (options_.relative_truth) {
      exponent_ = loop_.iterations() > 0 ? exponent_ : relative_exponent();
      for (ForestNode& node : now_.forest) {
        node.strength.truth = std::pow(node.strength.truth, exponent_);
      }
    }
  }

  void prune_and_link() {
    now_.iteration = loop_.iterations();
    now_.candidates.assign(now_.forest.size(), Candidate::none);
    if (!seeds_.empty()) {
      const Plane<float> costs =
          loop_.models().background()->costs(prepared_.mean_colours, context_);
      now_.candidates = find_candidates(now_.forest, costs, options_.background_tolerance);
      now_.gamma = forest_trust(now_.forest, options_.indeterminacy_deviation);
    }
    if (options_.linking) {
      now_.links = link(image_.graph, now_.forest, now_.candidates);
    }
    if (options_.on_forest) {
      options_.on_forest(now_);
    }
    if (options_.pruning) {
      if (options_.hole_share) {
        open_holes();
      }
      prune(now_.forest, now_.candidates);
    }
  }

  /// γ times Eq. 20 and 21. They are all 0 while the forest has no seed.
  [[nodiscard]] detail::RegionTerms terms() const {
    detail::RegionTerms terms(image_.graph);
    if (seeds_.empty()) {
      return terms;
    }
    // Without a region, most of what is cut off from the background's strokes is background too.
    const float most = loop_.has_strokes_alone() ? 0 : forest_link_weight;
    const float continuity = loop_.has_strokes_alone() ? 0 : options_.continuity_weight;
    for (std::size_t r = 0; r < now_.forest.size(); ++r) {
      const Connectedness& path = now_.forest[r].strength;
      const float term = std::clamp(forest_unary(path.truth), -options_.leak_limit, most);
      const float gamma = options_.local_trust
                              ? path_trust(path.indeterminacy, options_.indeterminacy_deviation)
                              : now_.gamma;
      const float continuous =
          static_cast<float>(plain_truths_[r]) * (options_.local_trust ? square(gamma) : 1);
      terms.unary[r] = gamma * term - continuity * continuous;
    }
    terms.links = forest_edge_weights(image_.graph, now_.forest, now_.links);
    for (float& weight : terms.links) {
      weight *= now_.gamma * options_.link_weight;
    }
    terms.link_within = now_.gamma * options_.link_weight * forest_link_weight;
    return terms;
  }

 private:
  void add_seed(int region) {
    if (!is_seed_[region] && loop_.marks().object[region] == 0) {
      is_seed_[region] = true;
      seeds_.push_back(region);
    }
  }

  /// Makes seeds of the background candidates that have the very colour of many seeds.
  void open_holes() {
    const std::size_t known = seeds_.size();
    const auto is_hole = [&](const Colour& colour) {
      const auto alike = std::count_if(seeds_.data(), seeds_.data() + known, [&](int seed) {
        return squared_distance(colour, prepared_.mean_colours[seed]) <
               square(options_.colour_deviation);
      });
      return static_cast<double>(alike) >= *options_.hole_share * static_cast<double>(known);
    };
    for (int r = 0; r < count_of(now_.candidates); ++r) {
      if (at(now_.candidates, r) == Candidate::background && is_hole(prepared_.mean_colours[r])) {
        add_seed(r);
      }
    }
    if (seeds_.size() > known) {
      grow_forest();
    }
  }

  /// The power of T that gives the unmarked pixels a geometric mean of 0.6. A power keeps the order
  /// of the paths, and so the forest.
  [[nodiscard]] double relative_exponent() const {
    double steps = 0;
    double area = 1e-9;
    for (int r = 0; r < image_.superpixels.count; ++r) {
      const int unmarked_area = image_.areas[r] - loop_.marks().background[r];
      steps -= unmarked_area * std::log(at(plain_truths_, r) + 1e-300);
      area += unmarked_area;
    }
    constexpr double wanted_step = 0.5;
    constexpr double least_step = 0.7;  // Below this, the steps are noise.
    return wanted_step / larger(steps / area, least_step);
  }

  const Prepared& prepared_;
  const CutImage& image_;
  const detail::IteratedCut& loop_;
  const Options& options_;
  const Context& context_;
  Buffer<bool> is_seed_;
  std::vector<int> seeds_;
  BackgroundForest now_;
  std::vector<double> plain_truths_;
  double exponent_ = 1;
};

STROKECUT_DEFINE NcCut::Prepared NcCut::prepare(Canvas canvas, const Options& options,
                                                const Context& context) {
  options.check();
  const Plane<float> uneven =
      options.indeterminacy ? inhomogeneity(canvas.rgb, context) : Plane<float>(canvas.rgb.size());
  CutImage image(std::move(canvas.rgb), options, context);
  auto colours = mean_colours(image.superpixels, image.areas, image.colours, context);
  auto mean_uneven = region_means(image.superpixels, image.areas, uneven);
  auto truths = edge_truths(image.graph, colours, options.colour_deviation);
  return {std::move(image), std::move(colours), std::move(mean_uneven), std::move(truths)};
}

STROKECUT_DEFINE Estimate NcCut::run(Prepared& prepared, const Prompt& prompt,
                                     const Options& options, const Context& context) {
  detail::IteratedCut loop(prepared.image, prompt, options, context);
  Connections connections(prepared, loop, options, context);
  while (!loop.finished()) {
    loop.fit_colour_models();           // Step 1
    connections.update_seed_regions();  // Step 2
    connections.grow_forest();          // Step 3
    connections.prune_and_link();       // Step 4
    loop.cut(connections.terms());      // Steps 5 and 6
  }
  return std::move(loop).estimate();
}

STROKECUT_DEFINE Estimate NcCut::refine(Prepared& prepared, const Prompt& prompt,
                                        const Options& options, const Context& context) {
  return options.local_corrections ? detail::correct_locally(prepared.image, prompt, context)
                                   : run(prepared, prompt, options, context);
}

STROKECUT_DEFINE CutGraph NcCut::first_graph(Prepared& prepared, const Prompt& prompt,
                                             const Options& options, const Context& context) {
  detail::IteratedCut loop(prepared.image, prompt, options, context);
  Connections connections(prepared, loop, options, context);
  loop.fit_colour_models();
  connections.update_seed_regions();
  connections.grow_forest();
  connections.prune_and_link();
  return detail::pixel_graph(prepared.image, loop.unary(), connections.terms(), prompt.seeds,
                             context);
}

}  // namespace strokecut
