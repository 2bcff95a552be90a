#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "strokecut/io/input.hpp"
#include "strokecut/io/orientation.hpp"

namespace strokecut::detail {

enum JpegMarker { huffman_tables = 0xC4, end_of_image = 0xD9, start_of_scan = 0xDA, app1 = 0xE1 };

inline std::size_t byte_at(std::string_view bytes, std::size_t index) {
  return static_cast<unsigned char>(bytes[index]);
}

/// Moves past the next marker that has a segment or ends the image. Stuffed zeros, fill bytes and
/// restart markers are skipped with the coded data.
inline std::size_t next_jpeg_marker(Input& input) {
  for (std::string_view ahead = input.peek(2); ahead.size() == 2; ahead = input.peek(2)) {
    const std::size_t code = byte_at(ahead, 1);
    if (ahead[0] == '\xFF' && code >= 0xC0 && code != 0xFF && (code < 0xD0 || code > 0xD8)) {
      input.take(2);
      return code;
    }
    ahead = input.peek(1 << 10);
    input.take(smaller(ahead.find('\xFF', 1), ahead.size()));
  }
  return end_of_image;
}

/// stb_image 2.27 writes past its arrays if a table claims more than 256 codes.
inline void check_huffman_tables(std::string_view segment) {
  constexpr std::size_t head = 17;  // The table's name, and the number of codes of each length.
  while (!segment.empty()) {
    std::size_t codes = 0;
    for (std::size_t i = 1; i < smaller(head, segment.size()); ++i) {
      codes += byte_at(segment, i);
    }
    require(codes <= 256 && head + codes <= segment.size(), "a Huffman table is damaged");
    segment.remove_prefix(head + codes);
  }
}

/// Checks the segments before the marker `last`, and gives the orientation that they state.
inline Orientation survey_jpeg(Input& input, JpegMarker last) {
  std::string exif;
  for (std::size_t marker = next_jpeg_marker(input); marker != last && marker != end_of_image;
       marker = next_jpeg_marker(input)) {
    const std::string_view head = input.take(2);
    require(head.size() == 2, cut_short);
    const std::size_t length =
        larger<std::size_t>(byte_at(head, 0) * 256 + byte_at(head, 1), 2) - 2;
    const std::string_view segment = input.take(length);
    require(segment.size() == length, cut_short);
    if (marker == huffman_tables) {
      check_huffman_tables(segment);
    } else if (marker == app1 && exif.empty() && segment.starts_with(exif_signature)) {
      exif = segment.substr(exif_signature.size());
    }
  }
  input.rewind();
  return Orientation::from_exif(exif);
}

}  // namespace strokecut::detail
