// The experiments of Wang, Yang, Ji and Sun (2018), for Options::paper() and the default.

#include "strokecut/methods/diffusion.hpp"

#include <array>
#include <cstdio>
#include <functional>
#include <initializer_list>
#include <vector>

#include "experiments.hpp"
#include "strokecut/core/random.hpp"
#include "strokecut/metrics/partition.hpp"

namespace strokecut::experiments {
namespace diffusion {

using Options = Diffusion::Options;

struct Variant {
  const char* name;
  Options options;
};

std::array<Variant, 2> variants() { return {{{"`paper()`", Options::paper()}, {"default", {}}}}; }

Result segment(const app::Case& given, const Seeds& seeds, const Options& options) {
  return Segmenter<Diffusion>(given.image, options).run(seeds);
}

struct Means {
  double error = 0;
  double iterations = 0;
};

Means means_over(const std::vector<app::Case>& cases, const Options& options) {
  Means means;
  for (const app::Case& given : cases) {
    const Result result = segment(given, given.seeds, options);
    means.error += app::score(given, result.labels).error / count_of(cases);
    means.iterations += static_cast<double>(result.summary.iterations) / count_of(cases);
  }
  return means;
}

void error_rate(const Data& data) {
  const auto cases = data.load("grabcut50-lasso");
  std::puts("| options | error | iterations |\n| --- | --- | --- |");
  for (const Variant& variant : variants()) {
    const Means means = means_over(cases, variant.options);
    std::printf("| %s | %.2f%% | %.0f |\n", variant.name, means.error, means.iterations);
  }
}

/// Keeps each marked pixel with the chance `share`.
Seeds thinned(const Seeds& seeds, float share) {
  Random random(1);
  Spans kept;
  for (const Span& span : seeds.marked()) {
    for (int x = span.begin; x < span.end; ++x) {
      if (random.uniform() < share) {
        kept.push_back({span.y, x, x + 1, span.label});
      }
    }
  }
  Seeds fewer(seeds.size());
  fewer.add(std::move(kept));
  return fewer;
}

void fewer_seeds(const Data& data) {
  const auto cases = data.load("grabcut50-lasso");
  std::puts("| options | seeds kept | error | overlap |\n| --- | --- | --- | --- |");
  for (const Variant& variant : variants()) {
    std::vector<LabelMap> with_all;
    with_all.reserve(cases.size());
    for (const app::Case& given : cases) {
      with_all.push_back(segment(given, given.seeds, variant.options).labels);
    }
    for (const float share : {0.5F, 0.3F, 0.1F, 0.01F}) {
      double error = 0;
      double overlap = 0;
      for (int i = 0; i < count_of(cases); ++i) {
        const app::Case& given = at(cases, i);
        const LabelMap mask = segment(given, thinned(given.seeds, share), variant.options).labels;
        error += app::score(given, mask).error / count_of(cases);
        overlap += iou(Overlap(mask, at(with_all, i))) / count_of(cases);
      }
      std::printf("| %s | %.0f%% | %.2f%% | %.3f |\n", variant.name, 100.0 * share, error, overlap);
    }
  }
}

/// The error on the lasso suite as one option takes each of `values`.
void sweep(const Data& data, const char* name, std::initializer_list<float> values,
           const std::function<void(Options&, float)>& set) {
  const auto cases = data.load("grabcut50-lasso");
  std::printf("| %s | `paper()` | default |\n| --- | --- | --- |\n", name);
  for (const float value : values) {
    std::printf("| %g |", static_cast<double>(value));
    for (Variant& variant : variants()) {
      set(variant.options, value);
      std::printf(" %.2f%% |", means_over(cases, variant.options).error);
    }
    std::puts("");
  }
}

void alpha(const Data& data) {
  sweep(data, "α", {0.001F, 0.01F, 0.1F, 0.2F, 0.3F, 0.5F, 0.9F},
        [](Options& options, float value) { options.diffusion.alpha = value; });
}

void clusters(const Data& data) {
  sweep(data, "K", {1, 2, 4, 7, 9, 16},
        [](Options& options, float value) { options.colour.clusters = static_cast<int>(value); });
}

void paired(const Data& data) {
  sweep(data, "paired", {0, 1}, [](Options& options, float value) { options.paired = value > 0; });
}

void gain(const Data& data) {
  sweep(data, "g", {1, 1e-2F, 1e-4F, 1e-6F, 1e-8F},
        [](Options& options, float value) { options.diffusion.prior_gain = value; });
}

void regions(const Data& data) {
  const auto cases = data.load("graz-multilabel");
  std::puts("| options | PRI | VoI |\n| --- | --- | --- |");
  for (const Variant& variant : variants()) {
    double rand = 0;
    double variation = 0;
    for (const app::Case& given : cases) {
      const Overlap overlap = given.overlap(segment(given, given.seeds, variant.options).labels);
      rand += rand_index(overlap) / count_of(cases);  // With one truth, the PRI is the RI.
      variation += variation_of_information(overlap) / count_of(cases);
    }
    std::printf("| %s | %.3f | %.3f |\n", variant.name, rand, variation);
  }
}

}  // namespace diffusion

std::vector<Experiment> diffusion_experiments() {
  return {{"diffusion-error", "Table II's error, and the mean iterations", diffusion::error_rate},
          {"diffusion-seeds", "Fig. 11 and 12: fewer seeds", diffusion::fewer_seeds},
          {"diffusion-alpha", "Fig. 14: the sweep of alpha", diffusion::alpha},
          {"diffusion-clusters", "Fig. 16: the sweep of K", diffusion::clusters},
          {"diffusion-paired", "The paired distances off and on", diffusion::paired},
          {"diffusion-gain", "The sweep of g, which the paper lacks", diffusion::gain},
          {"diffusion-regions", "Table I's PRI and VoI, on other strokes", diffusion::regions}};
}

}  // namespace strokecut::experiments
