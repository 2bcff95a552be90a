#pragma once

// Boxes and points as people type them, and as spreadsheets and detectors save them. Text that can
// be read in two ways is an error that quotes it.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "strokecut/core/geometry.hpp"

namespace strokecut::app {

/// None unless the word is a finite number.
std::optional<double> number_in(std::string_view word);

/// The pixels that a box of x, y, width and height touches. Throws if the numbers are shares of the
/// picture, not pixels. `subject` begins each message.
Rect pixel_box(const std::array<double, 4>& box, const std::string& subject);

enum class BoxForm { corner_and_size, two_corners };

/// Four numbers, which may have fractions and stand in brackets.
Rect parse_box(std::string_view text, BoxForm form = BoxForm::corner_and_size,
               const std::string& subject = "the box");

/// The pixel that X,Y lies in.
Point parse_point(std::string_view text);

/// The corners, as a flat list or in pairs.
Polygon parse_polygon(std::string_view text);

/// Clicks and strokes with bars between them. Each is a flat list X,Y,X,Y,...
std::vector<std::vector<Point>> parse_strokes(std::string_view text);

/// How many numbers the text holds if it holds nothing else, and otherwise 0.
int count_numbers(std::string_view text);

}  // namespace strokecut::app
