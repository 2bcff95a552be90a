#pragma once

// A prompt as the object network sees it: planes at half a window's resolution.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "strokecut/methods/fusion/window_colours.hpp"
#include "strokecut/pipeline/window.hpp"

namespace strokecut::detail::fusion {

inline constexpr int prompt_side = window_side / 2;
inline constexpr Size prompt_size = {prompt_side, prompt_side};

/// The share of each of `side` × `side` parts of the window that the spans cover. A tall part is
/// judged by four of its rows.
inline Plane<float> coverage(const Spans& spans, const Box& window, Size image, int side) {
  Plane<float> shares({side, side});
  const Rect pixels = window.pixels(image);
  const auto add_row = [&](int y, double weight, float* row) {
    for_each_span(
        spans, intersection({pixels.x, y, pixels.width, 1}, pixels), [&](const Span& span) {
          const double left = larger(window.x.steps_to(span.begin, side), 0.0);
          const double right = smaller<double>(window.x.steps_to(span.end, side), side);
          for (int x = static_cast<int>(left); x < right; ++x) {
            row[x] +=
                static_cast<float>(weight * (smaller(right, x + 1.0) - larger<double>(left, x)));
          }
        });
  };
  for (int row = 0; row < side; ++row) {
    const Extent part{window.y.at(row, side), window.y.at(row + 1, side)};
    constexpr int most_rows = 4;
    if (part.length() > most_rows) {
      for (int i = 0; i < most_rows; ++i) {
        add_row(static_cast<int>(std::floor(part.at(i + 0.5, most_rows))), 1.0 / most_rows,
                shares.row(row));
      }
      continue;
    }
    for (int y = static_cast<int>(std::floor(part.begin)); y < part.end; ++y) {
      const double overlap = smaller(part.end, y + 1.0) - larger<double>(part.begin, y);
      add_row(y, overlap / part.length(), shares.row(row));
    }
  }
  return shares;
}

/// The parts of the window that the object's marks, or the background's, touch. Empty if none.
inline BytePlane marked_parts(const Spans& marks, bool of_object, const Box& window, Size image) {
  // The parts whose centres the pixels cover, and those that hold the pixels' centres.
  const auto parts = [](Extent axis, int begin, int end) {
    const auto steps = [&](double point) { return axis.steps_to(point, prompt_side); };
    const double first = smaller(std::round(steps(begin)), std::floor(steps(begin + 0.5)));
    const double last = larger(std::round(steps(end)), std::floor(steps(end - 0.5)) + 1);
    return std::pair{static_cast<int>(std::clamp<double>(first, 0, prompt_side)),
                     static_cast<int>(std::clamp<double>(last, 0, prompt_side))};
  };
  BytePlane touched;
  for_each_span(marks, window.pixels(image), [&](const Span& span) {
    if ((span.label != background) != of_object) {
      return;
    }
    const auto [left, right] = parts(window.x, span.begin, span.end);
    const auto [top, bottom] = parts(window.y, span.y, span.y + 1);
    for (int y = top; y < bottom && left < right; ++y) {
      if (touched.empty()) {
        touched = BytePlane(prompt_size);
      }
      std::fill(touched.row(y) + left, touched.row(y) + right, 1);
    }
  });
  return touched;
}

/// 12 / (3 + the distance to the nearest marked part): a sharp peak with a long tail.
inline Plane<float> nearness(const BytePlane& marked, simd::Lanes lanes) {
  if (marked.empty()) {
    return {};
  }
  // The distance within each row, and then the least over all rows.
  constexpr float beyond = 4 * prompt_side;
  Plane<float> across(prompt_size);
  for (int y = 0; y < prompt_side; ++y) {
    float distance = beyond;
    for (int x = 0; x < prompt_side; ++x) {
      across(x, y) = distance = marked(x, y) != 0 ? 0 : distance + 1;
    }
    for (int x = prompt_side - 1; x >= 0; --x) {
      across(x, y) = distance = smaller(across(x, y), distance + 1);
    }
  }
  Plane<float> result(prompt_size);
  simd::dispatch(lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = simd::Floats<N>;
    for (int y = 0; y < prompt_side; ++y) {
      for (int x = 0; x < prompt_side; x += simd::pack_size) {
        Floats least = square(beyond);
        for (int row = 0; row < prompt_side; ++row) {
          least = smaller(
              least, square(Floats::load(&across(x, row))) + static_cast<float>(square(row - y)));
        }
        (12.0F / (simd::sqrt(least) + 3.0F)).store(&result(x, y));
      }
    }
  });
  return result;
}

/// How like each colour is to the mean of the marked ones.
inline Plane<float> likeness(const BytePlane& marked, const ColourPlanes& colours) {
  if (marked.empty()) {
    return {};
  }
  Colour mean = {};
  float count = 0;
  for (int i = 0; i < marked.area(); ++i) {
    if (marked[i] != 0) {
      mean = {mean[0] + colours[i][0], mean[1] + colours[i][1], mean[2] + colours[i][2]};
      ++count;
    }
  }
  mean = {mean[0] / count, mean[1] / count, mean[2] / count};
  Plane<float> result(prompt_size);
  for (int i = 0; i < result.area(); ++i) {
    result[i] = 2 / (1 + 2 * squared_distance(colours[i], mean));
  }
  return result;
}

/// The share of each part of the window that is object in a mask, judged by four points.
inline Plane<float> object_shares(const LabelMap& mask, const Box& window) {
  const auto pixels_along = [](Extent axis) {
    std::array<int, window_side> pixels = {};
    for (int i = 0; i < window_side; ++i) {
      at(pixels, i) = static_cast<int>(std::floor(axis.at(i + 0.5, window_side)));
    }
    return pixels;
  };
  const auto columns = pixels_along(window.x);
  const auto rows = pixels_along(window.y);
  const Rect image = Rect::of(mask.size());
  Plane<float> object(window_size);
  for (int y = 0; y < window_side; ++y) {
    for (int x = 0; x < window_side; ++x) {
      const Point pixel{at(columns, x), at(rows, y)};
      object(x, y) = image.contains(pixel) && mask(pixel.x, pixel.y) != background ? 1 : 0;
    }
  }
  return halved(object);
}

/// The dome over a dot, or over a tiny box, is this share of the window wide.
inline constexpr double least_dome = 0.1;

/// The other objects' boxes whose domes may reach into the window.
inline std::vector<Rect> neighbours_near(const Seeds& seeds, const Box& window) {
  const Size size = seeds.size();
  std::vector<Rect> boxes = seeds.neighbours().touching(window.scaled(1 + least_dome).pixels(size));
  std::erase_if(boxes, [own = boxes.empty() ? Rect() : seeds.bounds(), size](Rect given) {
    const Rect box = intersection(given, Rect::of(size));
    return area_share(intersection(box, own), hull(box, own)) >= 0.9;
  });
  return boxes;
}

/// A dome of height 1 over each box: (1 − u²)(1 − v²), with u and v from −1 to 1 across it. Where
/// domes overlap, the highest counts.
inline Plane<float> domes(const std::vector<Rect>& boxes, const Box& window) {
  const auto arch = [](Extent own, Extent axis) {
    const double reach = larger(own.length(), least_dome * axis.length()) / 2;
    std::array<float, prompt_side> heights = {};
    for (int i = 0; i < prompt_side; ++i) {
      const double offset = (axis.at(i + 0.5, prompt_side) - own.centre()) / reach;
      at(heights, i) = static_cast<float>(larger(1 - square(offset), 0.0));
    }
    return heights;
  };
  Plane<float> highest = boxes.empty() ? Plane<float>() : Plane<float>(prompt_size);
  for (const Rect& box : boxes) {
    const auto across = arch(Box::of(box).x, window.x);
    const auto down = arch(Box::of(box).y, window.y);
    for (int y = 0; y < prompt_side; ++y) {
      for (int x = 0; x < prompt_side && at(down, y) > 0; ++x) {
        highest(x, y) = larger(highest(x, y), at(across, x) * at(down, y));
      }
    }
  }
  return highest;
}

/// A plane is empty where the prompt has no such part.
struct WindowPrompt {
  Plane<float> region, previous, hint, neighbours;  ///< From 0 to 1.
  BytePlane object_marks, background_marks;
  bool is_tight = false;
  float aspect = 1;  ///< The window's width over its height.
};

/// The network's input. The trainer's object_input.py makes the same.
inline nn::FixedMap object_input(const WindowColours& seen, const WindowPrompt& prompt,
                                 simd::Lanes lanes) {
  // Each pixel begins with the colours of the window's 2×2 samples.
  enum : int {
    region = 12,
    tight,
    outside,
    near_object,
    near_background,
    previous,
    hint,
    like_object,
    neighbours,
    vertical,    // From −1 at the top to 1 at the bottom.
    centrality,  // From −1 on the border to 1 in the middle.
    aspect
  };
  static_assert(aspect + 1 == object_input_count);
  const Plane<float> to_object = nearness(prompt.object_marks, lanes);
  const Plane<float> to_background = nearness(prompt.background_marks, lanes);
  const Plane<float> alike = likeness(prompt.object_marks, seen.half);
  const float log_aspect = std::clamp(std::log(prompt.aspect), -2.0F, 2.0F);
  const auto place = [](int i) { return (2 * static_cast<float>(i) + 1) / prompt_side - 1; };

  nn::FixedMap input(prompt_size, object_input_count);
  Buffer<float> line(prompt_side * object_input_count);
  for (int y = 0; y < prompt_side; ++y) {
    const auto set = [&](int channel, const auto& value_at) {
      for (int x = 0; x < prompt_side; ++x) {
        line[x * object_input_count + channel] = value_at(x);
      }
    };
    const auto copy = [&](int channel, const Plane<float>& plane, float gain, float offset) {
      if (!plane.empty()) {
        set(channel, [=, row = plane.row(y)](int x) { return gain * row[x] + offset; });
      }
    };
    for (int i = 0; i < region; ++i) {
      const float* samples = at(seen.colours.channels, i % 3).row(2 * y + i / 6) + i / 3 % 2;
      set(i, [samples](int x) { return samples[2 * x]; });
    }
    copy(region, prompt.region, 2, 0);
    copy(tight, prompt.region, prompt.is_tight ? 1 : 0, 0);
    set(outside, [&](int x) { return seen.inside.contains({2 * x, 2 * y}) ? 0.0F : 1.0F; });
    copy(near_object, to_object, 1, 0);
    copy(near_background, to_background, 1, 0);
    copy(previous, prompt.previous, 2, -1);
    copy(hint, prompt.hint, 2, -1);
    copy(like_object, alike, 1, 0);
    copy(neighbours, prompt.neighbours, 2, 0);
    set(vertical, [&](int) { return place(y); });
    set(centrality, [&](int x) { return 1 - 2 * larger(std::abs(place(x)), std::abs(place(y))); });
    set(aspect, [&](int) { return log_aspect; });
    simd::dispatch(lanes, [&, out = input(0, y)]<int N>() STROKECUT_KERNEL {
      for (int i = 0; i < line.size(); i += simd::pack_size) {
        nn::to_fixed(simd::Floats<N>::load(&line[i]) * nn::fixed_one).store(out + i);
      }
    });
  }
  return input;
}

}  // namespace strokecut::detail::fusion
