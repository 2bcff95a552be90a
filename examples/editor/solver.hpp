#pragma once

// The editor's calls of the library. They run on a worker's thread.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/methods.hpp"
#include "common/recipe.hpp"
#include "editor/photo.hpp"
#include "editor/regions.hpp"

namespace strokecut::editor {

/// One object's Result, with its mask as spans. It costs what the outline does, so a long history
/// of a huge photo is small, and the window's thread never touches a full-size plane.
struct Solution {
  explicit Solution(Size image, app::SharedSpans pixels = std::make_shared<const Spans>(),
                    std::optional<float> prediction = {});
  explicit Solution(const Result& result);

  [[nodiscard]] Result result() const;
  [[nodiscard]] bool contains(Point pixel) const;

  Size size;
  app::SharedSpans spans;
  Rect bounds;
  std::ptrdiff_t area;
  std::optional<float> predicted_iou;
  std::shared_ptr<const Provenance> provenance;  ///< Null if the mask came from elsewhere.
};

using SharedSolution = std::shared_ptr<const Solution>;

/// The pixels that are in any of the masks. One mask alone keeps its probabilities.
Solution union_of(const std::vector<SharedSolution>& masks, Size size);

enum class View { overlay, outline, on_light, on_dark, probability, superpixels, forest };

constexpr bool shows_cut_out(View view) { return view == View::on_light || view == View::on_dark; }

inline constexpr Rgb8 light_ground = {255, 255, 255};
inline constexpr Rgb8 dark_ground = {0, 0, 0};

/// What a view shows besides the photo and the masks.
struct Layer {
  std::optional<Photo> on_light = {};  ///< The cut-out, with its matte.
  std::optional<Photo> on_dark = {};
  std::optional<Image> probability = {};
  std::optional<Regions> regions = {};
  std::string remark = {};
};

/// Keeps a segmenter for each method, and so what each has prepared.
class Solver {
 public:
  explicit Solver(Image image) : image_(std::move(image)) {}

  /// `previous` is what the recipe gives without its last mark. If it is null, all is solved.
  Solution solve(const app::Recipe& recipe, const Solution* previous, const Progress& progress);
  /// Many objects side by side. Their masks come without probabilities.
  [[nodiscard]] std::vector<SharedSolution> solve_all(const std::string& method,
                                                      const std::vector<Seeds>& prompts,
                                                      const Progress& progress) const;

  [[nodiscard]] Layer cut_out(const Solution& solution, const Progress& progress) const;
  [[nodiscard]] Layer probability(const Solution& solution, const Progress& progress) const;
  /// The method's superpixels or forest; NC-Cut's if the method has none.
  Layer regions(const app::Recipe& recipe, const Solution& solution, bool with_forest,
                const Progress& progress);

 private:
  AnySegmenter& segmenter(const std::string& method);

  Image image_;
  Executor executor_ = Executor::with_threads(0);
  std::map<std::string, AnySegmenter> segmenters_;
  /// The result that the latest segmenter's prepared() belongs to, if any.
  std::shared_ptr<const Provenance> prepared_for_;
};

}  // namespace strokecut::editor
