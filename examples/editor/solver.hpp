#pragma once

// The editor's calls of the library. They run on a worker's thread.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/methods.hpp"
#include "editor/regions.hpp"

namespace strokecut::editor {

/// A Result with its mask as spans. It costs what the outline does, so a long history of a huge
/// photo is small, and the window's thread never touches a full-size plane.
struct Solution {
  Size size;
  Spans spans;  ///< All but the background.
  std::vector<Label> ids = {background};
  std::shared_ptr<const Provenance> provenance = {};
  float predicted_iou = 1;

  static Solution of(const Result& result);
  [[nodiscard]] Result result() const;
  [[nodiscard]] bool is_certain() const { return !provenance || provenance->probabilities.empty(); }
  /// Nothing has been cut out, nor even been tried.
  [[nodiscard]] bool is_blank() const { return spans.empty() && !provenance; }
};

enum class View { overlay, outline, cut_out, probability, superpixels, forest };

/// What a view shows besides the photo and the mask.
struct Layer {
  std::optional<Image> image = {};  ///< In 8 bits: the cut-out, or a label's probability.
  std::optional<Regions> regions = {};
  std::string remark = {};
};

/// Keeps a segmenter for each method, and so what each has prepared.
class Solver {
 public:
  explicit Solver(Image image) : image_(std::move(image)) {}

  /// Corrects `previous`, or starts afresh if it is null.
  Solution solve(const std::string& method, const Seeds& seeds, const Solution* previous,
                 const Progress& progress);

  [[nodiscard]] Layer cut_out(const Solution& solution, const Progress& progress) const;
  [[nodiscard]] Layer probability(const Solution& solution, Label label,
                                  const Progress& progress) const;
  /// The method's superpixels or forest; NC-Cut's if the method has none.
  Layer regions(const std::string& method, const Seeds& seeds, const Solution& solution,
                bool with_forest, const Progress& progress);

 private:
  AnySegmenter& segmenter(const std::string& method);

  Image image_;
  Executor executor_ = Executor::with_threads(0);
  std::map<std::string, AnySegmenter> segmenters_;
  /// The result that the latest segmenter's prepared() belongs to, if any.
  std::shared_ptr<const Provenance> prepared_for_;
};

}  // namespace strokecut::editor
