#pragma once

// Masks as the polygons of annotation files, and back. Pixel (x, y) is the square from (x, y) to
// (x + 1, y + 1).

#include <vector>

#include "strokecut/core/spans.hpp"
#include "strokecut/prompt/labels.hpp"

namespace strokecut::app {

/// A polygon's corners in pixels: x, y, x, y and so on.
using Ring = std::vector<double>;

/// Which pixels a program gives a polygon. A polygon made for one rule is a pixel too wide or too
/// narrow under the other, which is a large share of a thin shape.
enum class Filling {
  centres,     ///< Those whose centres are inside, as pycocotools does.
  with_sides,  ///< Also those on lines between its corners' pixels, as OpenCV does.
  by_rows,     ///< In each row, from the pixel that one side crosses to the next's, as Pillow does.
};

/// The part `bounds` of a mask, in which its pixels are `foreground`.
LabelMap cropped(const Spans& mask, Rect bounds);

/// A polygon for each piece, which under that rule has the piece's pixels. Each hole is joined to
/// it by a slit.
std::vector<Ring> polygons_of(const Spans& mask, Filling filling);

/// The same as one polygon, `with_sides`. A line joins each piece to the larger ones, unless it
/// would add more pixels than the piece has; such a speck is left out.
Ring joined_polygon_of(const Spans& mask);

/// The pixels of a picture whose `centres` any of the polygons has, by the even-odd rule.
Spans filled(const std::vector<Ring>& polygons, Size size);
/// The same for one polygon, `with_sides`.
Spans filled_with_sides(Ring polygon, Size size);

}  // namespace strokecut::app
