#include "strokecut/io/scribbles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "strokecut/image/survey.hpp"
#include "strokecut/io/source/brush_colours.hpp"
#include "strokecut/io/source/paint.hpp"

namespace strokecut {
namespace detail {

inline BrushColour rounded(const Colour& colour) {
  const auto level = [](float value) { return static_cast<std::uint8_t>(std::lrint(value)); };
  return {level(colour[0]), level(colour[1]), level(colour[2])};
}

/// In degrees from red, through green at 120 and blue at 240; none for greys and near-greys.
inline std::optional<float> hue_of(const Colour& colour) {
  const float x = colour[0] - (colour[1] + colour[2]) / 2;
  const float y = (colour[1] - colour[2]) * std::sqrt(0.75F);
  if (std::hypot(x, y) < 64) {
    return std::nullopt;
  }
  constexpr float degrees = 180 / std::numbers::pi_v<float>;
  return std::atan2(-y, -x) * degrees + 180;
}

/// Red is the object, green and blue the background. The ranges hold the usual editors' palettes.
inline std::optional<Label> conventional_label(const Colour& colour) {
  const float hue = hue_of(colour).value_or(60);
  if (hue < 15 || hue > 340) {
    return foreground;
  }
  return (hue > 80 && hue < 165) || (hue > 195 && hue < 260) ? std::optional(background)
                                                             : std::nullopt;
}

/// The brush that a user means by a colour: their "red" need not be the editor's.
inline std::optional<int> brush_named(const std::optional<BrushColour>& name,
                                      const std::vector<Colour>& colours) {
  if (!name) {
    return std::nullopt;
  }
  Colour wanted;
  std::copy(name->begin(), name->end(), wanted.begin());
  const auto nearest = nearest_colour(colours, wanted, 140);
  if (!nearest) {
    std::string found;
    for (const Colour& colour : colours) {
      found += " " + to_hex(rounded(colour));
    }
    throw Error("no stroke has the colour " + to_hex(*name) + "; the colours are" + found);
  }
  return nearest;
}

inline std::vector<Brush> label_brushes(const std::vector<Colour>& colours,
                                        const ScribbleOptions& options) {
  const auto object = brush_named(options.object_colour, colours);
  const auto backdrop = brush_named(options.background_colour, colours);
  require(!object || object != backdrop, "the object's and the background's colour are one brush");
  const bool conventional = std::all_of(colours.begin(), colours.end(), conventional_label);
  std::vector<Brush> brushes;
  Label numbered = 0;
  for (int i = 0; i < count_of(colours); ++i) {
    const auto label = [&]() -> Label {
      if (i == object || i == backdrop) {
        return i == object ? foreground : background;
      }
      if (object.has_value() != backdrop.has_value()) {
        return object ? background : foreground;
      }
      return conventional && !object ? *conventional_label(at(colours, i)) : ++numbered;
    };
    brushes.push_back({rounded(at(colours, i)), label()});
  }
  return brushes;
}

}  // namespace detail

Scribbles find_scribbles(const ImageView& scribbles, const ImageView& photo,
                         const ScribbleOptions& options) {
  if (scribbles.size() != photo.size()) {
    throw Error("the scribbles are " + to_string(scribbles.size()) + " but the image is " +
                to_string(photo.size()));
  }
  check_finite(scribbles);
  const detail::Paint paint(scribbles, photo);
  std::vector<Colour> colours = detail::brush_colours(paint);
  require(!colours.empty(), "no stroke was found in the scribbles");
  const auto rank = [](const Colour& colour) {
    const auto hue = detail::hue_of(colour);
    return hue ? std::fmod(*hue + 20, 360.0F) : 360 + colour[1];
  };
  std::stable_sort(colours.begin(), colours.end(),
                   [&](const Colour& a, const Colour& b) { return rank(a) < rank(b); });

  Scribbles found{{}, detail::label_brushes(colours, options)};
  paint.for_each_pixel([&](Point p) {
    if (const auto brush = detail::nearest_colour(colours, paint.colour(p), paint.tolerance())) {
      const Label label = at(found.brushes, *brush).label;
      Span* last = found.marks.empty() ? nullptr : &found.marks.back();
      if (last != nullptr && last->y == p.y && last->end == p.x && last->label == label) {
        ++last->end;
      } else {
        found.marks.push_back({p.y, p.x, p.x + 1, label});
      }
    }
  });
  return found;
}

}  // namespace strokecut
