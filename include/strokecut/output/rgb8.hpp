#pragma once

// A colour of eight bits a channel, and how users write one.

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "strokecut/core/error.hpp"
#include "strokecut/core/numeric.hpp"

namespace strokecut {

using Rgb8 = std::array<std::uint8_t, 3>;

namespace detail {

/// The basic colours of CSS, with orange and the other usual spellings.
inline std::optional<Rgb8> named_colour(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Rgb8>, 20> colours = {{
      {"white", {255, 255, 255}}, {"black", {0, 0, 0}},        {"grey", {128, 128, 128}},
      {"gray", {128, 128, 128}},  {"silver", {192, 192, 192}}, {"red", {255, 0, 0}},
      {"maroon", {128, 0, 0}},    {"orange", {255, 165, 0}},   {"yellow", {255, 255, 0}},
      {"olive", {128, 128, 0}},   {"lime", {0, 255, 0}},       {"green", {0, 128, 0}},
      {"cyan", {0, 255, 255}},    {"aqua", {0, 255, 255}},     {"teal", {0, 128, 128}},
      {"blue", {0, 0, 255}},      {"navy", {0, 0, 128}},       {"magenta", {255, 0, 255}},
      {"fuchsia", {255, 0, 255}}, {"purple", {128, 0, 128}},
  }};
  for (const auto& [known, colour] : colours) {
    if (name == known) {
      return colour;
    }
  }
  return std::nullopt;
}

/// None unless each of the three texts is wholly a number from 0 to 255.
inline std::optional<Rgb8> colour_of_levels(const std::array<std::string, 3>& levels, int base) {
  Rgb8 colour = {};
  for (int channel = 0; channel < 3; ++channel) {
    const std::string& level = at(levels, channel);
    const char* end = level.data() + level.size();
    const auto [stop, fault] = std::from_chars(level.data(), end, at(colour, channel), base);
    if (fault != std::errc() || stop != end) {
      return std::nullopt;
    }
  }
  return colour;
}

inline std::optional<Rgb8> decimal_colour(std::string text) {
  if (text.starts_with("rgb(") && text.ends_with(')')) {
    text = text.substr(4, text.size() - 5);
  }
  const std::size_t first = text.find(',');
  const std::size_t last = text.rfind(',');
  if (first == last) {
    return std::nullopt;
  }
  return colour_of_levels(
      {text.substr(0, first), text.substr(first + 1, last - first - 1), text.substr(last + 1)}, 10);
}

/// A shell takes `#` for a comment, so six digits may come without it. Three may not: 255 is more
/// likely meant as white than as #225555.
inline std::optional<Rgb8> hexadecimal_colour(const std::string& text) {
  if (text.size() == 4 && text[0] == '#') {
    return colour_of_levels(
        {std::string(2, text[1]), std::string(2, text[2]), std::string(2, text[3])}, 16);
  }
  const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
  if (digits.size() != 6) {
    return std::nullopt;
  }
  return colour_of_levels({digits.substr(0, 2), digits.substr(2, 2), digits.substr(4)}, 16);
}

}  // namespace detail

/// Reads `white` or another basic name of CSS, `#f80`, `#ff8800`, `ff8800`, `255,136,0` or
/// `rgb(255, 136, 0)`. Capitals and spaces make no difference.
inline Rgb8 parse_colour(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    if (letter != ' ') {
      plain += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
  }
  for (const std::optional<Rgb8>& colour :
       {detail::named_colour(plain), detail::decimal_colour(plain),
        detail::hexadecimal_colour(plain)}) {
    if (colour) {
      return *colour;
    }
  }
  throw Error("\"" + std::string(text) +
              "\" is not a colour: write a name such as white, or #ff8800, or 255,136,0");
}

}  // namespace strokecut
