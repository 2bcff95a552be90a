#pragma once

// cv::grabCut's contract on plain memory, for opencv.hpp and the Python package.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "strokecut/methods/fusion.hpp"
#include "strokecut/opencv/mask.hpp"
#include "strokecut/opencv/memory.hpp"
#include "strokecut/pipeline/soft_seeds.hpp"

namespace strokecut::detail::opencv {

/// cv::GrabCutModes.
enum Mode { init_with_rect, init_with_mask, eval, eval_freeze_model };

/// One call that has a mask to solve.
class Call {
 public:
  /// The pixels outlive the call, so they need no copy.
  Call(const ImageView& image, const MaskView& mask, Executor executor, Progress progress)
      : segmenter_(Image(image, nullptr), {}, std::move(executor)),
        progress_(std::move(progress)),
        mask_(mask),
        content_(mask),
        object_(content_.object()) {}

  /// The labels for the probable pixels, or nothing if they are to stay.
  std::optional<LabelMap> solve(const Memory& earlier, std::uint32_t image_hash) {
    if (object_.empty() || content_.probable.empty()) {
      return std::nullopt;
    }
    const Spans strokes = content_.strokes(content_.possible);
    if (earlier.image == image_hash) {
      const Memory now = Memory::of(image_hash, content_);
      if (now.sure == earlier.sure && now.probable == earlier.probable) {
        return std::nullopt;
      }
      if (now.sure != earlier.sure && keeps_outline(mask_, earlier.outline)) {
        return correct(now.new_since(earlier, strokes, mask_.size));
      }
    } else if (has_both_probable_classes() && continues_a_box(strokes)) {
      return correct(strokes);
    }
    // A few probable strokes in a box do not make it a shape.
    const bool fills_box =
        10 * std::int64_t{area_of(object_)} > 9 * std::int64_t{content_.possible.size().area()};
    return has_both_probable_classes() && !fills_box ? from_rough_mask()
                                                     : run(content_.seeds(content_.possible));
  }

 private:
  LabelMap run(const Seeds& seeds) { return segmenter_.run(seeds, progress_).labels; }

  /// One probable class alone says no more than "unknown".
  [[nodiscard]] bool has_both_probable_classes() const {
    return !bounds_of(content_.probable, background).empty() &&
           !bounds_of(content_.probable, foreground).empty();
  }

  /// For callers that make new models for every call, as OpenCV's Python sample does: whether the
  /// mask is what its rectangle gives, but for the corrections that strokes have made since.
  bool continues_a_box(const Spans& strokes) {
    const Rect box = bounds_of(content_.probable);
    if (box == Rect::of(mask_.size) && strokes.empty()) {
      return false;
    }
    Seeds seeds(mask_.size);
    seeds.set_region(box);
    const LabelMap first = run(seeds);
    return strokes.empty() ? spans_of(first, background) == object_
                           : keeps_outline(mask_, landmarks_of(spans_of(first), mask_.size));
  }

  /// Changes only the patches that the `strokes` contradict.
  LabelMap correct(const Spans& strokes) {
    Result start = Result::from_mask(before_strokes(mask_, object_, strokes));
    return segmenter_.refine(content_.seeds(content_.possible), std::move(start), progress_).labels;
  }

  /// The object that a rough mask points at. The mask is a hint, unless strokes on its core show
  /// that it is only a dab on something larger.
  LabelMap from_rough_mask() {
    Seeds seeds = content_.seeds(content_.possible);
    if (content_.possible == Rect::of(mask_.size)) {
      seeds.clear_region();
    }
    Seeds marked = seeds;
    marked.add(core_of(object_));
    Result grown = segmenter_.run(marked, progress_);
    seeds.set_hint(object_);
    Result snapped = segmenter_.run(seeds, progress_);
    const bool is_dab = area_of(spans_of(grown.labels, background)) > 2 * area_of(object_) &&
                        grown.predicted_iou > snapped.predicted_iou;
    return std::move(is_dab ? grown.labels : snapped.labels);
  }

  Segmenter<Fusion> segmenter_;
  Progress progress_;
  MaskView mask_;
  MaskContent content_;
  Spans object_;
};

/// cv::grabCut. The mask has the image's size.
inline void grab_cut(const ImageView& image, const MaskView& mask, Rect rect,
                     Model background_model, Model object_model, int iterations, int mode,
                     Executor executor, Progress progress = {}) {
  if (mode < init_with_rect || mode > eval_freeze_model) {
    throw Error("the mode " + std::to_string(mode) +
                " is none of GC_INIT_WITH_RECT, GC_INIT_WITH_MASK, GC_EVAL and "
                "GC_EVAL_FREEZE_MODEL");
  }
  if (mode == init_with_rect) {
    Seeds seeds(image.size());
    seeds.set_region(rect);
    mask.fill(Rect::of(mask.size), sure_background);
    mask.fill(seeds.region()->box, probable_object);
  }
  Call call(image, mask, std::move(executor), std::move(progress));
  if (iterations <= 0) {
    return;
  }
  const std::uint32_t image_hash = Memory::hash_of(image);
  const Memory earlier =
      mode == init_with_rect ? Memory() : Memory::read(background_model, object_model);
  if (const auto labels = call.solve(earlier, image_hash)) {
    mask.write(*labels);
  }
  Memory::of(image_hash, MaskContent(mask)).write(background_model, object_model);
}

}  // namespace strokecut::detail::opencv
