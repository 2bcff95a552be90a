#pragma once

// Images whose pixels stand for labels.

#include <filesystem>

#include "strokecut/image/image.hpp"
#include "strokecut/io/scribbles.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut {

/// The id of pixels that are neither object nor background, in a trimap or a truth.
inline constexpr Label trimap_unknown = 128;

/// Reads ids: grey values, or the palette indices of a PNG or TIFF. Transparent pixels get the id
/// `transparent`. Colours, lossy files and anti-aliased edges are errors: they hold no exact ids.
LabelMap load_labels(const std::filesystem::path& path, Label transparent = 0);

/// Reads a trimap: greys below 85 are `background`, those above 170 `foreground`, and the rest and
/// transparent pixels `trimap_unknown`. Use it as `seeds.add_raster(trimap, trimap_unknown)`.
/// Colours and small ids are errors, since programs disagree on what they mean.
LabelMap load_trimap(const std::filesystem::path& path);

/// Reads one object's mask as other programs write it, into `foreground` and `background`. In a
/// cut-out, the object is what is opaque. In a map of classes or ids, it is all that is not 0 and
/// not a void border such as VOC's. Otherwise it is what is more than half as bright as the
/// brightest pixel.
LabelMap load_mask(const std::filesystem::path& path);

/// Reads one object's true mask. It is load_mask(), but for a void border and for greys from 85 to
/// 170, which are `trimap_unknown` and are not meant to be scored.
LabelMap load_truth(const std::filesystem::path& path);

/// Reads a file of scribbles on `photo`: see find_scribbles().
Scribbles load_scribbles(const std::filesystem::path& path, const ImageView& photo,
                         const ScribbleOptions& options = {});

}  // namespace strokecut
