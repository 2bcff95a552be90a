#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/prompt/labels.hpp"

namespace strokecut {

/// One label's pixels as the COCO format holds them.
struct RunLengths {
  Size size;
  /// Down each column, from the left: a run of other pixels, which may be 0 long, a run of the
  /// label's, and so on in turn.
  std::vector<int> counts;
  std::ptrdiff_t area = 0;
  Rect box;  ///< `Rect{}` if the label has no pixel.

  /// COCO's compressed `counts`. From the fourth on, a count is taken relative to the one two
  /// before; each is then written five bits to a character, lowest first, as a signed number.
  [[nodiscard]] std::string compressed() const {
    constexpr int sign_bit = 0x10;
    constexpr int more_bit = 0x20;
    std::string text;
    for (int i = 0; i < count_of(counts); ++i) {
      int rest = at(counts, i) - (i > 2 ? at(counts, i - 2) : 0);
      for (bool more = true; more;) {
        const int bits = rest & (more_bit - 1);
        rest >>= 5;
        more = rest != ((bits & sign_bit) != 0 ? -1 : 0);
        text += static_cast<char>('0' + bits + (more ? more_bit : 0));
      }
    }
    return text;
  }
};

namespace detail {

/// Calls `visit(x, y)` where a run begins that is not the first. Reading by rows, and skipping what
/// equals the row above, is many times quicker than walking down the columns.
template <class Visit>
void for_each_run_start(const BytePlane& indices, std::uint8_t index, const Visit& visit) {
  constexpr int chunk = 32;
  const int width = indices.width();
  for (int x = 0; x < width; ++x) {
    if ((indices(x, 0) == index) != (x > 0 && indices(x - 1, indices.height() - 1) == index)) {
      visit(x, 0);
    }
  }
  for (int y = 1; y < indices.height(); ++y) {
    const std::uint8_t* above = indices.row(y - 1);
    const std::uint8_t* row = indices.row(y);
    for (int begin = 0; begin < width; begin += chunk) {
      if (begin + chunk <= width && std::memcmp(above + begin, row + begin, chunk) == 0) {
        continue;
      }
      for (int x = begin; x < smaller(begin + chunk, width); ++x) {
        if ((row[x] == index) != (above[x] == index)) {
          visit(x, y);
        }
      }
    }
  }
}

/// The rectangle round the pixels from `begin` up to `end`, counted down the columns.
constexpr Rect bounds_of_run(int begin, int end, int height) {
  const int left = begin / height;
  const int right = (end - 1) / height + 1;
  return right - left == 1 ? Rect{left, begin % height, 1, end - begin}
                           : Rect::from_edges(left, 0, right, height);
}

}  // namespace detail

/// The pixels that have `label`, with their area and bounding box.
inline RunLengths run_lengths(const LabelMap& labels, Label label = foreground) {
  const Size size = labels.size();
  check_image_size(size);
  const std::uint8_t index = labels.index_of(label).value_or(unmarked);

  // A counting sort by column puts the runs' starts in order.
  Buffer<int> next_in_column(size.width + 1);
  detail::for_each_run_start(labels.indices(), index, [&](int x, int) { ++next_in_column[x + 1]; });
  std::partial_sum(next_in_column.begin(), next_in_column.end(), next_in_column.begin());
  std::vector<int> ends(static_cast<std::size_t>(next_in_column[size.width]) + 1,
                        static_cast<int>(size.area()));
  detail::for_each_run_start(labels.indices(), index, [&](int x, int y) {
    at(ends, next_in_column[x]++) = x * size.height + y;
  });

  RunLengths runs{size, {}, 0, {}};
  for (std::size_t i = 1; i < ends.size(); i += 2) {
    runs.area += ends[i] - ends[i - 1];
    runs.box = hull(runs.box, detail::bounds_of_run(ends[i - 1], ends[i], size.height));
  }
  std::adjacent_difference(ends.begin(), ends.end(), ends.begin());
  runs.counts = std::move(ends);
  return runs;
}

}  // namespace strokecut
