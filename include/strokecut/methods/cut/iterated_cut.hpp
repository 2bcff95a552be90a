#pragma once

// The loop that GrabCut and NcCut share: fit colour models to the labels, cut, and repeat.

#include <optional>
#include <string_view>
#include <utility>

#include "strokecut/methods/cut/cut_estimate.hpp"
#include "strokecut/methods/cut/initial_labels.hpp"
#include "strokecut/methods/cut/pixel_graph.hpp"
#include "strokecut/methods/cut/superpixel_cut.hpp"
#include "strokecut/methods/cut/trim_by_strokes.hpp"

namespace strokecut::detail {

/// The coarse iterations come first, and cut between superpixels. The fine ones cut between working
/// pixels. Each kind goes on until no label changes, or its number is used up.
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
    BytePlane marks = seeds_and_border(image.colours, prompt, options, context);
    marks_ = RegionMarks::count(image.superpixels, marks);
    InitialLabels start = initial_labels(image, std::move(marks), prompt, options, context);
    labels_ = std::move(start.labels);
    stroke_prior_ = std::move(start.stroke_prior);
  }

  [[nodiscard]] bool finished() const { return fine_left_ == 0; }
  [[nodiscard]] int iterations() const { return iterations_; }
  [[nodiscard]] bool has_strokes_alone() const { return stroke_prior_ && !prompt_.region; }
  [[nodiscard]] const RegionMarks& marks() const { return marks_; }
  [[nodiscard]] const BytePlane& labels() const { return labels_; }
  [[nodiscard]] const ColourModels& models() const { return models_; }
  [[nodiscard]] const Plane<float>& unary() const { return unary_; }

  void begin_stage(std::string_view name) const {
    context_.begin_stage(name, 0.3 + 0.4 * iterations_ / (iterations_ + coarse_left_ + fine_left_));
  }

  void fit_colour_models() {
    begin_stage("colour models");
    models_.fit(image_.colours, labels_, options_, context_);
    const auto box = prompt_.region || stroke_prior_ ? prompt_.region : Rect::of(image_.size());
    unary_ = pixel_unary(image_, models_, stroke_prior_, box, labels_, options_, context_);
  }

  void cut(const RegionTerms& terms) {
    const bool coarse = coarse_left_ > 0;
    converged_ = coarse ? cut_coarsely(terms) : cut_finely(terms);
    int& left = coarse ? coarse_left_ : fine_left_;
    left = converged_ ? 0 : left - 1;
    ++iterations_;
  }

  [[nodiscard]] Estimate estimate() && {
    Estimate estimate = cut_estimate(std::move(labels_), std::move(unary_), context_);
    estimate.iterations = iterations_;
    estimate.converged = converged_;
    return estimate;
  }

 private:
  static bool has_both(const BytePlane& labels) {
    return has_label(labels, 0) && has_label(labels, 1);
  }

  // Each of these three returns whether the level has converged.

  bool adopt(BytePlane labels) {
    const bool unchanged = labels == labels_;
    labels_ = std::move(labels);
    return unchanged;
  }

  bool cut_coarsely(const RegionTerms& terms) {
    begin_stage("coarse cut");
    coarse_ =
        cut_superpixels(image_, unary_, terms, prompt_.seeds, marks_, coarse_solver_, context_);
    BytePlane labels = pixel_labels(image_.superpixels, coarse_, prompt_.seeds);
    if (!has_both(labels)) {  // The fine level has to find the object without this help.
      coarse_.clear();
      return true;
    }
    return adopt(std::move(labels));
  }

  bool cut_finely(const RegionTerms& terms) {
    begin_stage("cut");
    CutGraph graph = pixel_graph(image_, std::move(unary_), terms, prompt_.seeds, context_);
    const bool trims = prompt_.region && options_.local_corrections;
    if (trims) {
      graph.fixed = without_background_strokes(prompt_);
    }
    if (!coarse_.empty()) {
      fix_settled_pixels(image_, coarse_, graph);
    }
    BytePlane labels = image_.solver.solve(graph.weights, graph.unary, graph.fixed, context_);
    if (trims) {
      labels = trim_by_strokes(image_, prompt_, std::move(labels), context_);
    }
    unary_ = std::move(graph.unary);
    if (!has_both(labels)) {  // A box holds an object, however faint, so drop the smoothness term.
      if (labels = favoured_labels(prompt_.seeds, unary_); has_both(labels)) {
        labels_ = std::move(labels);
      }
      return true;
    }
    return adopt(std::move(labels));
  }

  CutImage& image_;
  const Prompt& prompt_;
  const CutOptions& options_;
  const Context& context_;
  int coarse_left_;
  int fine_left_;
  int iterations_ = 0;
  bool converged_ = false;
  RegionMarks marks_;
  std::optional<Plane<float>> stroke_prior_;
  BytePlane labels_;
  ColourModels models_;
  Plane<float> unary_;
  GraphCut coarse_solver_;
  RegionLabels coarse_;  ///< Empty unless the latest coarse cut found both labels.
};

}  // namespace strokecut::detail
