#pragma once

// What a Method receives and returns. It sees working pixels, which may be coarser than the
// image's, and label indices 0, 1, ... in place of the user's ids. Segmenter does the rest.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "strokecut/core/grid.hpp"
#include "strokecut/core/plane.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/image/value_range.hpp"
#include "strokecut/prompt/labels.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {

/// Which part of the image a method sees, and how finely: the member `scale` of its Options.
struct Scale {
  /// The window is shrunk to about this many pixels. More keep finer shapes, and take longer.
  std::ptrdiff_t working_pixels = 65'536;
  /// The window is the region plus this share of its mean side all round; none is the whole image.
  /// More shows more of the background, and leaves fewer working pixels for the object.
  std::optional<double> margin = 0.25;
  /// Refines the boundary at full size, and follows parts too thin for the working pixels.
  bool polish = true;
  /// If the object's surroundings are less than this share of a shrunk window, they are solved
  /// again as a window of their own. It doubles the time for such objects. A method that locates
  /// its object goes straight to its surroundings, whatever the share. 0 turns both off.
  double zoom_below = 0.1;
  /// The samples that count as black and white; by default the window's robust_range().
  std::optional<ValueRange> range = {};

  /// The whole image, pixel for pixel, over its sample type's full scale.
  static Scale exact() { return {max_pixels, std::nullopt, false, 0, ValueRange{}}; }
};

/// The image as a method sees it.
struct Canvas {
  Grid grid;
  ColourPlanes rgb;  ///< For each working pixel; about 0..1, but not clipped to that.
};

/// The seeds as a method sees them. Indices follow the order of the ids, so the background, if it
/// is among the labels, is 0. A label can be without seeds: the object in a plain box is.
struct Prompt {
  int label_count = 2;
  /// Whether label 0 is the background. If not, the labels are all alike.
  bool has_background = true;
  /// Each working pixel's label, which it must keep, or `unmarked`. Outside the region it is 0.
  IndexPlane seeds;
  /// 1 where the seed comes from a stroke or a raster, not from the region or from transparency.
  BytePlane drawn;
  /// The working pixels round the box or polygon, if there is one.
  std::optional<Rect> region;
  bool has_tight_box = false;  ///< The object reaches each side of `region`.
  /// The background has few seeds or none: the grid's border is likely, not certain, to be it.
  bool border_is_hint = false;
  /// When correcting: each working pixel's label so far. Otherwise empty.
  IndexPlane previous;
  /// When correcting: the label of a new seed that contradicts `previous`, or `unmarked`.
  IndexPlane corrections;
  /// If the method has located the object, which is label 1: its log odds at each working pixel,
  /// and the IoU predicted for them. Otherwise empty.
  Plane<float> object_logits;
  float object_iou = 0;

  [[nodiscard]] Size size() const { return seeds.size(); }
};

/// A method's answer, for each working pixel.
struct Estimate {
  IndexPlane labels;
  /// A plane for each label, summing to 1; or none, if the method is only ever certain.
  std::vector<Plane<float>> probabilities = {};
  int iterations = 1;
  bool converged = true;
};

/// `prepare` does the work that depends on the image alone, and Segmenter caches it. `run` may keep
/// things in Prepared for speed, but its answer must not depend on them.
///
/// Optional: `refine`, with run's signature, which is called for corrections in its place; and
/// `static constexpr int max_labels`. Fusion also has `locate`, whose types are not public.
template <class M>
concept Method = requires(Canvas canvas, const typename M::Options& options,
                          typename M::Prepared& prepared, const Prompt& prompt,
                          const Context& context) {
  { M::prepare(std::move(canvas), options, context) } -> std::same_as<typename M::Prepared>;
  { M::run(prepared, prompt, options, context) } -> std::same_as<Estimate>;
};

namespace detail {

/// A method's estimate, and how the method saw the image.
struct Solution {
  Grid grid;
  ValueRange range = {};
  Estimate estimate = {{}, {}, 0};
  bool is_final = false;  ///< Its boundary is not to be refined.
  float predicted_iou = 1;
};

/// Throws if the estimate does not fit the prompt. A user's method may return such an estimate, and
/// the pipeline would read it out of bounds.
inline void check_estimate(const Estimate& estimate, const Prompt& prompt) {
  const auto fits = [&](const Plane<float>& plane) { return plane.size() == prompt.size(); };
  const auto& planes = estimate.probabilities;
  require(
      estimate.labels.size() == prompt.size() && std::all_of(planes.begin(), planes.end(), fits),
      "the method's estimate has another size than the prompt");
  require(planes.empty() || count_of(planes) == prompt.label_count,
          "the method's estimate needs probabilities for every label, or for none");
  for (const Run run :
       runs_of(estimate.labels.data(), 0, static_cast<int>(estimate.labels.area()))) {
    require(run.value < prompt.label_count, "the method's estimate holds an unknown label");
  }
}

}  // namespace detail
}  // namespace strokecut
