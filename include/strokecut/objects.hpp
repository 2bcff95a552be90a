#pragma once

// Many objects of one picture, each from a prompt of its own.

#include <cstdint>
#include <vector>

#include "strokecut/any_segmenter.hpp"
#include "strokecut/core/compiled.hpp"

namespace strokecut {

/// The most objects that an image of ids can tell apart.
inline constexpr int max_object_ids = 65'535;

/// One object's mask, cropped so that thousands of them fit in memory.
struct Object {
  Rect bounds;    ///< Round its pixels; empty if it has none.
  LabelMap mask;  ///< Over `bounds`: foreground or background.
  /// Over `bounds`: the object's probability, from 0 to 254, or 255 on its own marks.
  BytePlane confidence;
  float predicted_iou = 0;

  /// All but the background of a result.
  static Object of(const Result& result);

  /// Its pixels in the image.
  [[nodiscard]] Spans spans() const;
};

/// An object for each prompt, in order. Their masks may overlap, as a table's includes its plates.
/// A prompt without neighbours gets the bounds() of the others, so that Fusion does not take one
/// object for another. A Segmenter gives the same mask for the same seeds and neighbours.
std::vector<Object> segment_objects(const Image& image, const std::vector<Seeds>& prompts,
                                    const AnyOptions& options = {},
                                    const Executor& executor = Executor::with_threads(0),
                                    const Progress& progress = {});

/// The same on a copy of the view's pixels.
inline std::vector<Object> segment_objects(const ImageView& view, const std::vector<Seeds>& prompts,
                                           const AnyOptions& options = {},
                                           const Executor& executor = Executor::with_threads(0),
                                           const Progress& progress = {}) {
  return segment_objects(Image(view), prompts, options, executor, progress);
}

/// For each pixel of the image, 1 plus the index of its object, or 0. Where masks overlap, a mark
/// wins; then an object of under half the other's area, as a plate on a table; then the surer one.
Plane<std::uint16_t> object_ids(const std::vector<Object>& objects, Size image_size);

}  // namespace strokecut

#if !defined(STROKECUT_COMPILED)
#include "strokecut/objects.cpp"
#endif
