#pragma once

// Callers of cv::grabCut paint on the mask and hand it back, so one array may hold a finished mask
// with new strokes, or a rough guess. This is what tells them apart.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "strokecut/image/image.hpp"
#include "strokecut/opencv/mask.hpp"

namespace strokecut::detail::opencv {

/// The length of each of cv::grabCut's two model matrices.
inline constexpr std::size_t model_size = 65;
using Model = std::span<double, model_size>;

/// Pixels spread along an outline, as y * width + x. Each has another label than the one to its
/// left.
using Landmarks = std::array<std::uint32_t, 56>;

/// On the outline where two of the `spans` meet.
inline Landmarks landmarks_of(const Spans& spans, Size size) {
  std::vector<std::uint32_t> outline;
  for (std::size_t i = 1; i < spans.size(); ++i) {
    if (spans[i].y == spans[i - 1].y && spans[i].begin == spans[i - 1].end) {
      outline.push_back(static_cast<std::uint32_t>(spans[i].y * size.width + spans[i].begin));
    }
  }
  Landmarks landmarks{};
  for (std::size_t i = 0; i < landmarks.size() && !outline.empty(); ++i) {
    landmarks[i] =
        outline[static_cast<std::size_t>(std::uint64_t{i} * outline.size() / landmarks.size())];
  }
  return landmarks;
}

/// Whether the mask has the outline that the landmarks are from, but for local changes. A rough
/// mask of the same object meets it to the pixel only by chance.
inline bool keeps_outline(const MaskView& mask, const Landmarks& landmarks) {
  int visible = 0;
  int kept = 0;
  const auto width = static_cast<std::uint32_t>(mask.size.width);
  for (const std::uint32_t landmark : landmarks) {
    const Point pixel{static_cast<int>(landmark % width), static_cast<int>(landmark / width)};
    const int right = mask(pixel);
    const int left = mask(pixel - Point{1, 0});
    if (!is_sure(left) && !is_sure(right)) {
      ++visible;
      kept += static_cast<int>(left != right);
    }
  }
  return kept > 0 && 3 * kept >= visible;
}

/// What a call leaves in the two models about the mask that it finished. All zeros is nothing.
struct Memory {
  static constexpr std::size_t bands = 56;

  std::uint32_t image = 0;                  ///< A hash of the pixels.
  std::uint32_t probable = 0;               ///< A hash of the probable spans.
  std::array<std::uint32_t, bands> sure{};  ///< A hash of the sure spans in each band of rows.
  Landmarks outline{};

  static Memory of(std::uint32_t image_hash, const MaskContent& mask) {
    Memory memory{image_hash, 0, {}, landmarks_of(mask.probable, mask.size)};
    for (const Span& span : mask.probable) {
      mix(memory.probable, span);
    }
    for (const Span& span : mask.sure) {
      mix(memory.sure[band_of(span, mask.size)], span);
    }
    return memory;
  }

  /// Never 0. It may differ between builds, and then the models merely seem new.
  static std::uint32_t hash_of(const ImageView& image) {
    std::uint32_t hash = 0;
    image.visit([&]<class T>(T) {
      const auto samples = static_cast<std::size_t>(image.size().width * image.layout().channels);
      for (int y = 0; y < image.size().height; ++y) {
        const std::string_view row(reinterpret_cast<const char*>(image.row<T>(y)),
                                   samples * sizeof(T));
        mix(hash, std::hash<std::string_view>()(row));
      }
    });
    return hash | 1U;
  }

  /// The `strokes` that lie in bands whose sure pixels differ from `earlier`'s.
  [[nodiscard]] Spans new_since(const Memory& earlier, Spans strokes, Size size) const {
    std::erase_if(strokes, [&](const Span& span) {
      return sure[band_of(span, size)] == earlier.sure[band_of(span, size)];
    });
    return strokes;
  }

  /// Whatever else the models hold, such as OpenCV's mixtures, reads as another image's memory.
  static Memory read(Model first, Model second) {
    Memory memory;
    each_word(memory, first, second, [](std::uint32_t& word, double& entry) {
      word = entry >= 0 && entry <= UINT32_MAX ? static_cast<std::uint32_t>(entry) : 0;
    });
    return memory;
  }

  void write(Model first, Model second) const {
    std::fill(first.begin(), first.end(), 0);
    std::fill(second.begin(), second.end(), 0);
    each_word(*this, first, second, [](std::uint32_t word, double& entry) { entry = word; });
  }

 private:
  /// A model starts with the weights of OpenCV's five Gaussians. They stay 0, so that OpenCV never
  /// takes the rest for a covariance.
  template <class Self, class Visit>
  static void each_word(Self& memory, Model first, Model second, const Visit& visit) {
    constexpr std::size_t weights = 5;
    visit(memory.image, first[weights]);
    visit(memory.probable, second[weights]);
    for (std::size_t i = 0; i < bands; ++i) {
      visit(memory.sure[i], first[weights + 1 + i]);
    }
    for (std::size_t i = 0; i < memory.outline.size(); ++i) {
      visit(memory.outline[i], second[weights + 1 + i]);
    }
  }

  static std::size_t band_of(const Span& span, Size size) {
    return static_cast<std::size_t>(span.y) * bands / static_cast<std::size_t>(size.height);
  }

  /// Multiplicative hashing, by 2^64 over the golden ratio.
  static void mix(std::uint32_t& hash, std::uint64_t value) {
    hash = static_cast<std::uint32_t>(((hash ^ value) + 1) * 0x9E3779B97F4A7C15U >> 32U);
  }

  static void mix(std::uint32_t& hash, const Span& span) {
    for (const int value : {span.y, span.begin, span.end, int{span.label}}) {
      mix(hash, static_cast<std::uint64_t>(value));
    }
  }
};

}  // namespace strokecut::detail::opencv
